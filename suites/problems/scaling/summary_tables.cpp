#include "suites/problems/scaling/summary.hpp"

#include <fmt/format.h>

#include <cmath>

#include "suites/harness/runner/table.hpp"

namespace parallax::suites::scaling {
namespace {

using Names = std::vector<std::string>;

std::string csv_cell(const Summary& value) {
  if (value.is_null() || (value.is_number() && !std::isfinite(value.get<double>()))) return "";
  if (value.is_number_float()) return fmt::format("{:.10g}", value.get<double>());
  if (!value.is_string()) return value.dump();
  std::string text = "\"";
  for (const char c : value.get<std::string>()) text.append(c == '"' ? 2 : 1, c);
  return text + '"';
}

void write_rows(const std::filesystem::path& file, const std::vector<Names>& column_groups,
                const std::vector<Summary>& rows) {
  Names columns;
  for (const Names& group : column_groups)
    columns.insert(columns.end(), group.begin(), group.end());
  std::vector<Names> lines;
  for (const Summary& row : rows) {
    Names& cells = lines.emplace_back();
    for (const std::string& column : columns)
      cells.push_back(csv_cell(row.value(column, Summary())));
  }
  write_csv(file, columns, lines);
}

/// Adds a cost to a row. An interval X becomes X, X_low and X_high.
Summary with_cost(Summary row, const Summary& cost) {
  row["stage"] = cost.at("name");
  for (const auto& [key, value] : cost.items()) {
    row[key] = value.is_object() ? value.at("value") : value;
    if (!value.is_object()) continue;
    row[key + "_low"] = value.at("low");
    row[key + "_high"] = value.at("high");
  }
  return row;
}

std::string shown(const Summary& interval) {
  if (interval.is_null()) return "";
  if (interval.at("low") == interval.at("high")) {
    return fmt::format("{:.3g}", interval.at("value").get<double>());
  }
  return fmt::format("{:.3g} ({:.3g} to {:.3g})", interval.at("value").get<double>(),
                     interval.at("low").get<double>(), interval.at("high").get<double>());
}

}  // namespace

void write_summary_tables(const std::filesystem::path& folder, const Summary& summary) {
  std::vector<Summary> points, stages, estimates;
  for (const Summary& study : summary.at("studies")) {
    for (Summary row : study.at("points")) {
      row["study"] = study.at("name");
      const Summary measured = row.at("measured");
      row.erase("measured");
      if (measured.is_null()) {
        points.push_back(row);
        continue;
      }
      for (const Summary& stage : measured.at("stages")) stages.push_back(with_cost(row, stage));
      row.update(measured);
      points.push_back(with_cost(row, measured.at("total")));
    }
  }
  for (Summary row : summary.at("estimates")) {
    for (const auto& [key, value] : summary.at("target").items()) row["target_" + key] = value;
    estimates.push_back(row);
  }
  const Names place{"study", "build", "ranks", "threads", "nodes"};
  Names cost;
  for (const std::string name : {"seconds", "efficiency", "rate", "speedup"}) {
    cost.insert(cost.end(), {name, name + "_low", name + "_high"});
  }
  cost.insert(cost.end(), {"time_imbalance", "wait_seconds", "bytes_sent"});
  write_rows(folder / "points.csv",
             {place,
              {"status", "oversubscribed", "device_kind", "resource", "resources", "particles",
               "steps", "updates"},
              cost,
              {"work_imbalance", "peak_memory_bytes", "peak_device_bytes", "reason"}},
             points);
  write_rows(folder / "stages.csv", {place, {"stage"}, cost}, stages);
  write_rows(folder / "estimates.csv",
             {{"study", "build", "target_side", "target_updates", "target_ranks",
               "estimated_memory_bytes", "estimated_node_hours", "basis"}},
             estimates);
}

std::string overview_of(const Summary& summary) {
  std::string text;
  for (const Summary& study : summary.at("studies")) {
    text += fmt::format("\n{:28}{:28}{:26}{}\n", study.at("name").get<std::string>(), "seconds",
                        "efficiency", "GPU speedup");
    for (const Summary& point : study.at("points")) {
      text += fmt::format("  {:26}", point.at("name").get<std::string>());
      if (const std::string reason = point.at("reason"); !reason.empty()) {
        text += (point.at("status") == "fail" ? "FAILED" : reason) + "\n";
        continue;
      }
      const Summary& measured = point.at("measured");
      const Summary& total = measured.at("total");
      text +=
          fmt::format("{:28}{:26}{}\n", shown(total.at("seconds")), shown(total.at("efficiency")),
                      measured.at("device_kind") == "virtual" ? "none: virtual device"
                                                              : shown(total.at("speedup")));
    }
  }
  return text;
}

}  // namespace parallax::suites::scaling
