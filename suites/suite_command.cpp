#include <fmt/ranges.h>
#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>

#include "base/errors.hpp"
#include "base/io/sha256.hpp"
#include "suites/command_support.hpp"
#include "suites/doctor.hpp"
#include "suites/harness/banner.hpp"
#include "suites/harness/folder_lock.hpp"
#include "suites/harness/not_applicable.hpp"
#include "suites/harness/output_folder.hpp"
#include "suites/harness/unfinished.hpp"
#include "suites/launch/own_files.hpp"
#include "suites/launch/site_launcher.hpp"
#include "suites/launch/temporary_folder.hpp"
#include "suites/launch/text_file.hpp"
#include "suites/registry.hpp"
#include "suites/regression/baseline.hpp"
#include "suites/regression/history.hpp"
#include "suites/scaling/campaign.hpp"

namespace parallax::suites {
namespace {

namespace fs = std::filesystem;
using Suites = std::vector<std::unique_ptr<Suite>>;

constexpr const char* kCacheFolder = "ensembles";

/// Within the results, a later --overwrite would remove it with them.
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
  if (!request.code.empty()) options.code = outside::Code::read(request.code);
  for (const auto& [name, value] : options.limits) {
    if (!(value > 0 && std::isfinite(value)))
      throw InputError("--limit {} must be positive and finite, not {}", name, value);
  }
  return options;
}

Suites validated_suites(const SuiteRequest& request, const SuiteOptions& options) {
  if (options.code && request.names.empty())
    throw InputError("with --code, name the suites that fit its physics");
  Suites suites = select_suites(request.names);
  if (!options.cases.empty() && std::ranges::none_of(suites, &Suite::has_cases)) {
    throw InputError("--case does not apply: {} no cases to choose from",
                     suites.size() == 1 ? suites[0]->name() + " has" : "these suites have");
  }
  for (const auto& suite : suites) {
    if (options.code && !suite->drives_outside_codes())
      throw InputError("{} needs the engine's own models, so it takes no --code", suite->name());
    suite->validate(options);
  }
  return suites;
}

/// All that the runs depend on.
std::string fingerprint_of(const SuiteRequest& request, const SuiteOptions& options,
                           const Engines& engines, const std::vector<std::string>& entries) {
  return fmt::format(
      "{}\n",
      std::tuple(entries, options.size, options.seed, options.cases, engines.ranks, engines.threads,
                 io::sha256("/proc/self/exe"), hashes_of_program(engines.programs.cpu),
                 hashes_of_program(engines.programs.gpu),
                 options.code ? options.code->fingerprint : "",
                 read_text_file(request.launch.site.file)));
}

/// A mistyped name would leave a check at a limit that the user does not know of.
void fail_unused_limits(const SuiteOptions& options, std::vector<SuiteResult>& results) {
  results.back().attempt("limits", [&] {
    for (const auto& stated : options.limits) {
      if (std::ranges::none_of(results, [&](const SuiteResult& result) {
            return result.used_limits.contains(stated.first);
          }))
        throw RunError("--limit {} names no check that was made", stated.first);
    }
  });
}

}  // namespace

int suite_command(const SuiteRequest& request) {
  const SuiteOptions options = options_of(request);
  const Layout layout = layout_of(request.launch, options.site, false);
  const Suites suites = validated_suites(request, options);
  std::vector<std::string> entries = result_files();
  for (const auto& suite : suites) entries.push_back(suite->name());

  const SiteLauncher launcher(options.site);
  Engines engines{&launcher,    request.programs,
                  {},           layout.threads,
                  layout.ranks, request.cache.empty() ? request.out / kCacheFolder : request.cache};
  if (options.code) {
    engines.code = &*options.code;
    engines.programs.gpu = engines.programs.cpu;
  }
  require_launcher(options.site);
  for (const Build build : kBuilds) {
    require_program(engines.programs[build]);
    if (!std::ranges::all_of(suites, &Suite::skips_what_cannot_start))
      require_ranks(options.site, engines.programs[build], layout.ranks);
  }
  const fs::path baselines = request.baselines.empty() && !options.code
                                 ? regression::shipped_baselines()
                                 : request.baselines;
  if (!baselines.empty()) regression::require_baselines(baselines);

  const FolderLock lock(request.out);
  const Unfinished unfinished(request.out, fingerprint_of(request, options, engines, entries));
  engines.resumes = unfinished.is_there() && !request.overwrite;
  require_apart(request.cache, "--cache", request.out, entries);
  require_apart(request.history, "--history", request.out, entries);
  const std::vector<fs::path> inputs{
      request.cache,        request.history,     baselines, request.code, request.launch.site.file,
      engines.programs.cpu, engines.programs.gpu};
  check_output_folder(request.out, entries, request.overwrite || engines.resumes, inputs);
  if (!request.cache.empty()) require_writable_folder(request.cache, "--cache");
  if (!request.history.empty()) regression::require_history(request.history);
  if (request.require_gpu) {
    const TemporaryFolder trial(request.out);
    engines.folder = trial.path();
    require_real_gpu(engines);
  }
  if (engines.resumes) {
    unfinished.require_same();
    fmt::print("going on with the interrupted work in {}\n", request.out.string());
  } else {
    scaling::require_no_queued_jobs(request.out / scaling::kSuiteName);
    prepare_output_folder(request.out, entries, request.overwrite);
    unfinished.begin();
  }

  omp_set_num_threads(
      static_cast<int>(std::min<std::int64_t>(layout.cores(), omp_get_num_procs())));
  std::vector<SuiteResult> results;
  for (const auto& suite : suites) {
    SuiteResult& result = results.emplace_back();
    result.name = suite->name();
    result.stated_limits = options.limits;
    engines.folder = request.out / result.name / "runs";
    engines.warnings = &result.warnings;
    note_same_engine(engines, result);
    make_own_folder(engines.folder);
    result.attempt("suite", [&] { suite->run(options, engines, result); });
    if (options.code) result.setup.emplace(result.setup.begin(), "Code", options.code->name);
    if (suite == suites.back()) fail_unused_limits(options, results);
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
  unfinished.end();
  return status;
}

}  // namespace parallax::suites
