#include "suites/regression/baseline.hpp"

#include <fmt/chrono.h>

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <regex>

#include "base/errors.hpp"
#include "base/io/pending_file.hpp"
#include "suites/analysis/statistics.hpp"
#include "suites/harness/not_applicable.hpp"
#include "suites/harness/results_json.hpp"
#include "suites/launch/text_file.hpp"

namespace parallax::suites::regression {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr double kShareOfLimit = 0.01;
constexpr std::string_view kBaselineCheck = "baseline.";

Json read_versioned(const fs::path& file, const char* content) {
  const Json json = Json::parse(std::ifstream(file), nullptr, false);
  if (!json.is_object() || json.value("format_version", Json()) != 1 || !json.contains(content))
    throw InputError("{} is missing, or holds no {} of format version 1", file.string(), content);
  return json;
}

std::string key_of(const std::string& code, const std::string& suite, const std::string& size,
                   std::uint32_t seed, int ranks) {
  return fmt::format("{}{}, {}, seed {}, ranks {}", code.empty() ? "" : code + ": ", suite, size,
                     seed, ranks);
}

void mark_steady_checks(SuiteResult& result) {
  static const std::regex steady(
      R"([cg]pu\.(?!pancake)(initial_|linear_growth|plane_wave|force_.*_z63|parcels|population|accretion|)"
      R"(multiphase\.(energy|rate|wind_speed)|.*\.(l1_|plateaus|convergence|shock_radius|growth_rate|worst_energy|kennicutt)).*)");
  for (const Check& check : result.checks) {
    if (!std::isfinite(check.value) || !std::regex_match(check.name, steady)) continue;
    result.landmarks[check.name] = {
        {check.value},
        {kShareOfLimit * check.limit.value},
        "Measured: 1% of that check's limit, which is over ten times the "
        "most that rounding moves any such check between the builds."};
  }
}

/// The landmark that has moved most beside what it may, among those of one build or of the
/// ensemble.
void check_landmarks(const Json& stored, const std::string& owner, SuiteResult& result) {
  std::vector<double> moves, allowed;
  std::vector<std::string> names;
  for (const auto& [name, landmark] : result.landmarks) {
    if (!name.starts_with(owner) || !stored.at("values").contains(name)) continue;
    const auto before = stored.at("values").at(name).get<std::vector<double>>();
    for (std::size_t k = 0; k < landmark.values.size(); ++k) {
      moves.push_back(
          before.size() == landmark.values.size() ? std::abs(landmark.values[k] - before[k]) : NAN);
      allowed.push_back(landmark.allowed[k]);
      names.push_back(name);
    }
  }
  if (moves.empty()) return;
  const std::size_t worst = worst_beside_limit(moves, allowed);
  result.add_check(fmt::format("{}{}", kBaselineCheck, owner),
                   fmt::format("Change of {}, the worst of {} values, since the baseline of {} "
                               "({}). If it is meant, use parallax baseline",
                               names[worst], moves.size(), stored.at("date").get<std::string>(),
                               stored.at("reason").get<std::string>()),
                   moves[worst], {allowed[worst], result.landmarks.at(names[worst]).basis});
}

}  // namespace

fs::path shipped_baselines() {
  return program_folder().parent_path() / "share/parallax/baselines/baselines.json";
}

void require_baselines(const fs::path& file) { read_versioned(file, "baselines"); }

bool check_baseline(const fs::path& file, const SuiteOptions& options, SuiteResult& result) {
  mark_steady_checks(result);
  if (file.empty()) return false;
  const Json all = read_versioned(file, "baselines").at("baselines");
  const std::string key = key_of(options.code ? options.code->name : "", result.name, options.size,
                                 options.seed, options.ranks.value_or(1));
  if (!all.contains(key)) return false;
  for (const char* owner : {"cpu", "gpu"}) check_landmarks(all.at(key), owner, result);
  result.attempt("baseline.ensemble", [&] {
    const auto own = result.landmarks.find(kParticlesLandmark);
    if (own != result.landmarks.end() &&
        all.at(key).at("values").value(kParticlesLandmark, Json()) != own->second.values)
      throw NotApplicable(
          "rounding in the parent's run has given the zoom other particles than the baseline's");
    check_landmarks(all.at(key), "ensemble", result);
  });
  return true;
}

void accept_baseline(const fs::path& folder, const std::string& reason, const fs::path& file) {
  if (reason.find_first_not_of(" \t\r\n") == std::string::npos)
    throw InputError("--reason must say why the results have changed");
  const Json results = read_versioned(folder / kResultsFile, "suites");
  Json stored = fs::exists(file) ? read_versioned(file, "baselines")
                                 : Json{{"format_version", 1}, {"baselines", Json::object()}};
  int taken = 0;
  try {
    for (const Json& check : results.at("checks")) {
      const std::string name = check.at("name");
      if (check.at("status") == "fail" && !name.starts_with(kBaselineCheck) &&
          !name.ends_with(".slowdown"))
        throw InputError("{} failed in {}, so these results are no baseline", name,
                         check.at("suite").get<std::string>());
    }
    for (const Json& suite : results.at("suites")) {
      if (suite.value("landmarks", Json()).empty()) continue;
      const std::string key = key_of(suite.at("setup").value("Code", ""), suite.at("name"),
                                     results.at("size"), results.at("seed"), results.at("ranks"));
      Json& entry = stored["baselines"][key];
      entry["values"].update(suite.at("landmarks"));
      entry.update(
          {{"reason", reason}, {"date", fmt::format("{:%F}", fmt::gmtime(std::time(nullptr)))}});
      fmt::print("accepted {}\n", key);
      ++taken;
    }
  } catch (const Json::exception& error) {
    throw InputError("{}: {}", (folder / kResultsFile).string(), error.what());
  }
  if (taken == 0)
    throw InputError("the results in {} have nothing that a baseline keeps", folder.string());
  const io::PendingFile pending(file);
  write_text_file(pending.partial(),
                  stored.dump(1, ' ', false, Json::error_handler_t::replace) + "\n");
  pending.commit();
}

}  // namespace parallax::suites::regression
