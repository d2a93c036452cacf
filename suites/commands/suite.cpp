#include <fmt/ranges.h>
#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/errors.hpp"
#include "suites/commands/doctor.hpp"
#include "suites/commands/forecast/forecast.hpp"
#include "suites/commands/support.hpp"
#include "suites/harness/driver.hpp"
#include "suites/harness/memory/spill.hpp"
#include "suites/harness/results/banner.hpp"
#include "suites/harness/results/resumable_folder.hpp"
#include "suites/harness/runner/files/own_files.hpp"
#include "suites/harness/runner/files/temporary_folder.hpp"
#include "suites/harness/runner/launch/site_launcher.hpp"
#include "suites/harness/runner/not_applicable.hpp"
#include "suites/harness/runner/outside/run.hpp"
#include "suites/harness/verdicts/regression.hpp"
#include "suites/harness/verdicts/stated_limits.hpp"
#include "suites/problems/scaling/campaign.hpp"

namespace parallax::suites {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCacheFolder = "ensembles";

/// Refuses a cache or history inside the results, because a later --overwrite would remove it.
void require_apart(const fs::path& kept, const char* option, const fs::path& out,
                   const std::vector<std::string>& entries) {
  if (kept.empty()) return;
  const fs::path within = fs::weakly_canonical(fs::absolute(kept))
                              .lexically_relative(fs::weakly_canonical(fs::absolute(out)));
  if ((within == "." || std::ranges::count(entries, within.begin()->string()) > 0))
    throw InputError("{} {} lies in --out: choose a place outside it", option, kept.string());
}

void require_writable_folder(const fs::path& folder, const char* option) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK | X_OK) != 0)
    error.assign(errno, std::generic_category());
  if (error)
    throw InputError("{}: cannot write in {}: {}", option, folder.string(), error.message());
}

SuiteOptions options_of(const SuiteRequest& request) {
  SuiteOptions options = request.options;
  options.site = read_site(request.launch.site);
  options.ranks = request.launch.ranks;
  options.threads = request.launch.threads;
  if (!request.code.empty()) options.code = outside::CodeFile::read(request.code);
  return options;
}

std::vector<Suite> suites_of_size(const std::vector<std::string>& names, const std::string& size) {
  std::vector<Suite> suites = select_suites(names);
  for (const Suite& suite : suites) {
    if (size == "medium" && !suite.has_medium_size)
      throw InputError("{} has no size 'medium', which is that of dmo-box alone", suite.name);
  }
  return suites;
}

std::vector<Suite> validated_suites(const SuiteRequest& request, const SuiteOptions& options,
                                    const Code& code) {
  if (options.code && request.names.empty())
    throw InputError("with --code, name the suites that fit its physics");
  std::vector<Suite> suites = suites_of_size(request.names, options.size);
  require_known_cases(suites, options.cases);
  for (const Suite& suite : suites) {
    if (suite.needs_engine_models && !code.supports(Feature::kEngineModels))
      throw InputError("{} needs the engine's own models, so it takes no --code", suite.name);
    if (suite.validate) suite.validate(options, code);
  }
  return suites;
}

/// Another code's device is known only once it has run.
void require_gpu_of_code(const SuiteResult& result) {
  const auto record = result.records.find(name_of(Build::kGpu));
  if (record == result.records.end())
    throw RunError("a real GPU is required, but no run shows one");
  if (const auto objection = objection_to_gpu(hardware_in(record->second)))
    throw RunError("a real GPU is required. {}", *objection);
}

}  // namespace

int suite_command(const SuiteRequest& request) {
  const SuiteOptions options = options_of(request);
  if (request.dry_run) {
    for (const Suite& suite : suites_of_size(request.names, options.size))
      fmt::print("{}\n", forecast::describe(suite.name, options));
    return kExitPassed;
  }
  const std::map<std::string, double> limits = stated_limits(options);
  const Layout layout = layout_of(request.launch, options.site, false);
  std::optional<outside::OutsideCode> outside_code;
  const Code& code = options.code ? outside_code.emplace(*options.code) : engine_code();
  const std::vector<Suite> suites = validated_suites(request, options, code);
  forecast::require_disk(suites, options, request.out);
  std::vector<std::string> entries = result_files();
  for (const Suite& suite : suites) entries.push_back(suite.name);

  const SiteLauncher launcher(options.site);
  Runner runner{&launcher,    request.programs,
                {},           layout.threads,
                layout.ranks, request.cache.empty() ? request.out / kCacheFolder : request.cache};
  runner.code = &code;
  if (options.code) runner.programs.gpu = runner.programs.cpu;
  require_launcher(options.site);
  for (const Build build : kBuilds) {
    require_program(runner.programs[build]);
    if (!std::ranges::all_of(suites, &Suite::has_own_layouts))
      require_ranks(options.site, runner.programs[build], layout.ranks);
  }
  const fs::path baselines = request.baselines.empty() && !options.code
                                 ? regression::shipped_baselines()
                                 : request.baselines;
  if (!baselines.empty()) regression::require_baselines(baselines);

  require_apart(request.cache, "--cache", request.out, entries);
  require_apart(request.history, "--history", request.out, entries);
  const ResumableFolder folder(
      request.out, {.entries = entries,
                    .inputs = {request.cache, request.history, baselines, request.code,
                               request.launch.site.file, runner.programs.cpu, runner.programs.gpu},
                    .fingerprint = fmt::format(
                        "{}\n{}", std::tuple(entries, options.size, options.seed, options.cases),
                        fingerprint_of(runner, request.launch.site.file)),
                    .limits = limits,
                    .overwrite = request.overwrite});
  if (!request.cache.empty()) require_writable_folder(request.cache, "--cache");
  if (!request.history.empty()) regression::require_history(request.history);
  if (request.require_gpu && !options.code) {
    const TemporaryFolder trial(request.out);
    runner.folder = trial.path();
    require_real_gpu(runner);
  }
  runner.resumes = folder.resumes();
  if (!runner.resumes) scaling::require_no_queued_jobs(request.out / scaling::kSuiteName);
  folder.begin();
  memory::spill_into(request.out);

  omp_set_num_threads(
      static_cast<int>(std::min<std::int64_t>(layout.cores(), omp_get_num_procs())));
  std::vector<SuiteResult> results;
  for (const Suite& suite : suites) {
    SuiteResult& result = results.emplace_back();
    result.name = suite.name;
    result.stated_limits = limits;
    result.notes = folder.notes();
    runner.folder = request.out / result.name / "runs";
    runner.warnings = &result.warnings;
    if (!options.code) note_same_engine(runner, result);
    make_own_folder(runner.folder);
    result.attempt("suite", [&] { run_suite(suite, options, runner, result); });
    if (options.code) result.setup.emplace(result.setup.begin(), "Code", options.code->name);
    if (options.code && request.require_gpu)
      result.attempt("device", [&] { require_gpu_of_code(result); });
    if (&suite == &suites.back()) report_unused_limits(options, results);
    result.attempt("baseline", [&] {
      if (!regression::check_baseline(baselines, options, result) && !request.baselines.empty())
        throw NotApplicable("{} has none for this suite, size, seed and number of ranks",
                            baselines.string());
    });
    if (!request.history.empty())
      result.attempt("history",
                     [&] { regression::check_history(request.history, options, result); });
    conclude(result, request.out);
  }
  const int status = publish(results, options, request.out);
  folder.end();
  return status;
}

}  // namespace parallax::suites
