#include "suites/bisect/finding.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "base/errors.hpp"
#include "engine/io/sha256.hpp"
#include "suites/analyse/inputs.hpp"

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

std::optional<Finding> Finding::between(const compare::Specimen& a, const compare::Specimen& b,
                                        double tolerance) {
  Finding finding{.time = a.time, .files = {a.name, b.name}};
  if (!compare::same_epoch(a, b)) {
    finding.cause = fmt::format("A is at the time {}, and B at {}", a.time, b.time);
    return finding;
  }
  const compare::Differences& found = finding.differences =
      compare::find_differences(a, b, tolerance);
  if (!compare::same_box(a, b)) {
    finding.cause = "the boxes differ";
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
        field->name, field->beyond_tolerance, field->compared, worst.id, worst.error,
        compare::to_text(worst.a), compare::to_text(worst.b));
  }
  return words;
}

std::string to_json(const std::optional<Finding>& finding, double tolerance) {
  using Json = nlohmann::ordered_json;
  Json json{{"format_version", 1}, {"tolerance", tolerance}, {"differs", finding.has_value()}};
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
    const compare::Specimen specimen = compare::read_dumps(files, tolerance == 0);
    std::optional<Finding> finding =
        first.contains(stage) && second.contains(stage)
            ? Finding::between(specimen, compare::read_dumps(second.at(stage), tolerance == 0),
                               tolerance)
            : Finding{.time = specimen.time,
                      .cause = fmt::format("only {} got through this stage",
                                           first.contains(stage) ? "A" : "B")};
    if (!finding) continue;
    std::tie(finding->step, std::ignore, finding->stage) = stage;
    return finding;
  }
  return tolerance == 0 ? first_among_outputs(a, b, std::get<0>(either.begin()->first))
                        : std::nullopt;
}

std::optional<Finding> first_in_series(const fs::path& a, const fs::path& b, double tolerance) {
  if (!dumps_in(a).empty() || !dumps_in(b).empty()) return first_among_dumps(a, b, tolerance);
  const std::vector<fs::path> first = analyse::find_snapshots({a}),
                              second = analyse::find_snapshots({b});
  double time = 0;
  for (std::size_t k = 0; k < std::min(first.size(), second.size()); ++k) {
    const compare::Specimen specimen = compare::read_specimen(first[k]);
    if (auto finding = Finding::between(specimen, compare::read_specimen(second[k], specimen.units),
                                        tolerance))
      return finding;
    time = specimen.time;
  }
  if (first.size() == second.size()) return {};
  return Finding{.time = time,
                 .cause = fmt::format("they agree so far, but A has {} snapshots and B {}",
                                      first.size(), second.size()),
                 .files = {a.string(), b.string()}};
}

}  // namespace parallax::suites::bisect
