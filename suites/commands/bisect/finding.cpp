#include "suites/commands/bisect/finding.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "base/errors.hpp"
#include "base/io/sha256.hpp"
#include "suites/commands/compare/runs.hpp"
#include "suites/harness/measures/compare/dumps.hpp"
#include "suites/harness/runner/snapshot_list.hpp"

namespace parallax::suites::bisect {
namespace {

namespace fs = std::filesystem;

/// The files of all ranks, by step, number of the stage, and its name.
using Dumps = std::map<std::tuple<std::int64_t, int, std::string>, std::vector<fs::path>>;

Dumps dumps_in(const fs::path& folder) {
  static const std::regex dump(R"(trace_([0-9]{9,15})_([0-9]{2})_([a-z_]+)\.[0-9]+\.hdf5)");
  Dumps dumps;
  if (!fs::is_directory(folder)) return dumps;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (std::smatch parts; std::regex_match(name, parts, dump))
      dumps[{std::stoll(parts.str(1)), std::stoi(parts.str(2)), parts.str(3)}].push_back(
          entry.path());
  }
  for (auto& stage : dumps) std::ranges::sort(stage.second);
  return dumps;
}

std::vector<const compare::FieldDifference*> differing_fields(
    const compare::Differences& differences) {
  std::vector<const compare::FieldDifference*> fields;
  for (const compare::FieldDifference& field : differences.fields) {
    if (field.beyond_tolerance > 0) fields.push_back(&field);
  }
  std::ranges::sort(fields, {},
                    [](const auto* field) { return std::pair(-field->largest(), field->name); });
  return fields;
}

}  // namespace

std::optional<Finding> Finding::between(const snapshot::Snapshot& a, const snapshot::Snapshot& b,
                                        const compare::Criteria& criteria,
                                        std::set<std::string>& left_out) {
  Finding finding{.time = a.header.time, .files = {a.name(), b.name()}};
  const compare::Differences& found = finding.differences =
      compare::find_differences(a, b, criteria);
  left_out.insert(found.left_out.begin(), found.left_out.end());
  if (found.header.contains("epoch")) {
    finding.cause = fmt::format("A is at the time {}, and B at {}", a.header.time, b.header.time);
    finding.differences = {};
  } else if (!found.header.empty()) {
    finding.cause = "in the headers, " + compare::describe(found.header);
  } else if (!found.missing_particles.empty()) {
    finding.cause = fmt::format("{} particles are in only one, first {}", found.count_missing(),
                                found.missing_particles.begin()->second.front());
  } else if (!found.missing_fields.empty()) {
    finding.cause = fmt::format("only one has {}", fmt::join(found.missing_fields, ", "));
  } else if (found.agree()) {
    return {};
  }
  return finding;
}

std::string Finding::text() const {
  std::string words =
      step ? fmt::format("First difference: step {}, stage {}{}\n", *step, stage,
                         std::isnan(time) ? "" : fmt::format(", at the time {}", time))
           : fmt::format("First difference: at the time {}, in {} and {}\n", time, files[0],
                         files[1]);
  if (!cause.empty()) words += fmt::format("  {}\n", cause);
  for (const compare::FieldDifference* field : differing_fields(differences)) {
    const compare::Offender& worst = field->worst.front();
    words += fmt::format(
        "  field {}: {} of {} particles; the worst is {}, by {:.3g}\n    A: {}\n    B: {}\n",
        field->name, field->beyond_tolerance, field->compared, worst.id, worst.error, worst.text_a,
        worst.text_b);
  }
  return words;
}

std::string to_json(const std::optional<Finding>& finding, double tolerance,
                    const std::set<std::string>& left_out) {
  using Json = nlohmann::ordered_json;
  Json json{{"format_version", 1},
            {"tolerance", tolerance},
            {"differs", finding.has_value()},
            {"left_out", left_out}};
  if (finding) {
    json.update({{"time", finding->time}, {"cause", finding->cause}, {"fields", Json::array()}});
    json.update(finding->step ? Json{{"step", *finding->step}, {"stage", finding->stage}}
                              : Json{{"files", finding->files}});
    for (const compare::FieldDifference* field : differing_fields(finding->differences)) {
      const compare::Offender& worst = field->worst.front();
      json["fields"].push_back({{"name", field->name},
                                {"particles", field->beyond_tolerance},
                                {"id", worst.id},
                                {"error", worst.error},
                                {"a", worst.a},
                                {"b", worst.b}});
    }
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::optional<Finding> first_among_outputs(const fs::path& a, const fs::path& b,
                                           std::int64_t step) {
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(a))
    names.insert(entry.path().filename());
  for (const std::string& name : names) {
    if (!name.starts_with("snapshot_") && name != "energy.csv" && name != "subgrid.csv") continue;
    if (!fs::exists(b / name) || io::sha256(a / name) != io::sha256(b / name))
      return Finding{step, kOutputStage, NAN,
                     fmt::format("the particles agree, but {} does not", name)};
  }
  return {};
}

std::optional<Finding> first_among_dumps(const fs::path& a, const fs::path& b, double tolerance) {
  const Dumps first = dumps_in(a), second = dumps_in(b);
  Dumps either = first;
  either.insert(second.begin(), second.end());
  if (either.empty()) return Finding{.cause = "neither has a dump"};
  for (const auto& [stage, files] : either) {
    const snapshot::Snapshot dump = compare::open_dumps(files, tolerance == 0);
    std::set<std::string> left_out;
    std::optional<Finding> finding =
        first.contains(stage) && second.contains(stage)
            ? Finding::between(dump, compare::open_dumps(second.at(stage), tolerance == 0),
                               {tolerance}, left_out)
            : Finding{.time = dump.header.time,
                      .cause = fmt::format("only {} got through this stage",
                                           first.contains(stage) ? "A" : "B")};
    if (!finding) continue;
    std::tie(finding->step, std::ignore, finding->stage) = stage;
    return finding;
  }
  return tolerance == 0 ? first_among_outputs(a, b, std::get<0>(either.begin()->first))
                        : std::nullopt;
}

std::optional<Finding> first_in_series(const fs::path& a, const fs::path& b,
                                       const compare::Criteria& criteria,
                                       std::set<std::string>& left_out) {
  // A traced run that has finished has its snapshots too.
  if (!dumps_in(a).empty() || !dumps_in(b).empty()) {
    std::optional<Finding> finding = first_among_dumps(a, b, criteria.tolerance);
    if (finding || recorded_status(a) != "completed") {
      left_out.insert("all but the steps that were dumped");
      return finding;
    }
  }
  const compare::Run first = compare::Run::at(a, criteria), second = compare::Run::at(b, criteria);
  for (const compare::Run* run : {&first, &second}) {
    if (const std::string others = run->other_files(); !others.empty()) left_out.insert(others);
  }
  const std::size_t pairs = std::min(first.snapshots.size(), second.snapshots.size());
  double time = 0;
  for (std::size_t k = 0; k < pairs; ++k) {
    snapshot::Snapshot one = compare::open_for_comparison(first.snapshots[k], criteria);
    snapshot::Snapshot other = compare::open_for_comparison(second.snapshots[k], criteria);
    compare::align(one.header, other.header);
    if (k + 1 == pairs) criteria.require_matches(one, other);
    std::optional<Finding> finding = Finding::between(one, other, criteria, left_out);
    // What was selected may be missing from the early snapshots.
    if (finding &&
        (k + 1 == pairs || !finding->cause.empty() || !finding->differences.fields.empty()))
      return finding;
    time = one.header.time;
  }
  const std::string rest = first.snapshots.size() != second.snapshots.size()
                               ? fmt::format("A has {} snapshots and B {}", first.snapshots.size(),
                                             second.snapshots.size())
                           : first.unfinished.empty() ? second.unfinished
                                                      : first.unfinished;
  if (rest.empty()) return {};
  return Finding{
      .time = time, .cause = "they agree so far, but " + rest, .files = {a.string(), b.string()}};
}

}  // namespace parallax::suites::bisect
