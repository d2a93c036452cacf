#include "suites/harness/verdicts/regression.hpp"

#include <fmt/chrono.h>

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/io/pending_file.hpp"
#include "suites/harness/measures/statistics.hpp"
#include "suites/harness/runner/files/text_file.hpp"
#include "suites/harness/runner/not_applicable.hpp"

namespace parallax::suites::regression {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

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

/// Checks the value that has moved most in proportion to its allowance, among those of one build or
/// of the ensemble.
void check_stored_values(const Json& stored, const std::string& owner, SuiteResult& result) {
  std::vector<double> moves, allowed;
  std::vector<std::string> names;
  for (const auto& [name, kept] : result.baseline_values) {
    if (!name.starts_with(owner) || !stored.at("values").contains(name)) continue;
    const auto before = stored.at("values").at(name).get<std::vector<double>>();
    for (std::size_t k = 0; k < kept.values.size(); ++k) {
      moves.push_back(before.size() == kept.values.size() ? std::abs(kept.values[k] - before[k])
                                                          : NAN);
      allowed.push_back(kept.allowed[k]);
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
                   moves[worst], {allowed[worst], result.baseline_values.at(names[worst]).basis});
}

}  // namespace

fs::path shipped_baselines() {
  return program_folder().parent_path() / "share/parallax/baselines/baselines.json";
}

void require_baselines(const fs::path& file) { read_versioned(file, "baselines"); }

bool check_baseline(const fs::path& file, const SuiteOptions& options, SuiteResult& result) {
  if (file.empty()) return false;
  const Json all = read_versioned(file, "baselines").at("baselines");
  const std::string key = key_of(options.code ? options.code->name : "", result.name, options.size,
                                 options.seed, options.ranks.value_or(1));
  if (!all.contains(key)) return false;
  for (const char* owner : {"cpu", "gpu"}) check_stored_values(all.at(key), owner, result);
  result.attempt("baseline.ensemble", [&] {
    const auto own = result.baseline_values.find(kParticlesInBaseline);
    if (own != result.baseline_values.end() &&
        all.at(key).at("values").value(kParticlesInBaseline, Json()) != own->second.values)
      throw NotApplicable(
          "rounding in the parent's run has given the zoom other particles than the baseline's");
    check_stored_values(all.at(key), "ensemble", result);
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
