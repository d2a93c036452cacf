#include <CLI/CLI.hpp>
#include <cstdio>
#include <sstream>
#include <utility>

#include "base/errors.hpp"
#include "base/io/text_table.hpp"
#include "suites/commands/commands.hpp"
#include "suites/harness/verdicts/regression.hpp"
#include "suites/problems/scaling/run_digest.hpp"
#include "suites/problems/scaling/workload.hpp"

namespace parallax::suites {
namespace {

constexpr int kMostRanks = 1 << 20;
constexpr int kMostThreads = 4096;

void add_site_options(CLI::App& command, SiteChoice& site) {
  command.add_option("--site", site.file, "A TOML file that describes the machine");
  command.add_option("--launcher", site.launcher, "What starts the engine; by default the site's")
      ->check(CLI::IsMember(kLauncherNames));
  command.add_option("--minutes", site.minutes, "The time limit of each Slurm job")
      ->check(CLI::Range(1, 1'000'000));
}

void add_launch_options(CLI::App& command, LaunchRequest& launch) {
  command.add_option("--ranks", launch.ranks, "MPI ranks")->check(CLI::Range(1, kMostRanks));
  command.add_option("--threads", launch.threads, "Host threads of each rank")
      ->check(CLI::Range(1, kMostThreads));
  add_site_options(command, launch.site);
}

void add_program_options(CLI::App& command, PerBuild<std::filesystem::path>& programs) {
  for (const Build build : kBuilds) programs[build] = engine_beside_this_program(name_of(build));
  command.add_option("--cpu-program", programs.cpu, "The reference build");
  command.add_option("--gpu-program", programs.gpu, "The offload build");
}

void add_settings_option(CLI::App& command, const char* name, std::vector<std::string>& overrides,
                         const char* help) {
  command.add_option(name, overrides, help)->type_name("KEY=VALUE")->allow_extra_args(false);
}

/// NAME=VALUE, repeated or with commas.
CLI::Option* add_limits_option(CLI::App& command, std::map<std::string, double>& limits,
                               const char* help) {
  const auto read = [&limits](const std::vector<std::string>& items) {
    for (const std::string& item : items) {
      const std::size_t equals = item.find('=');
      const auto value = io::to_number(item.substr(equals + 1));
      if (equals == std::string::npos || item.ends_with('=') || !value)
        throw CLI::ValidationError("--limit", "expected NAME=NUMBER, not " + item);
      limits[item.substr(0, equals)] = *value;
    }
  };
  return command.add_option_function<std::vector<std::string>>("--limit", read, help)
      ->type_name("NAME=VALUE")
      ->delimiter(',');
}

/// A comma separates paths, unless a file or folder has the whole name.
void split_at_commas(std::vector<std::filesystem::path>& paths) {
  for (const std::filesystem::path& given : std::exchange(paths, {})) {
    if (std::error_code too_long; std::filesystem::exists(given, too_long)) {
      paths.push_back(given);
      continue;
    }
    std::istringstream parts(given.string() + ",");
    for (std::string part; std::getline(parts, part, ',');) paths.emplace_back(part);
  }
}

void add_gpu_demand(CLI::App& command, bool& required) {
  command.add_flag("--require-gpu", required, "Fail unless the GPU build runs on a real GPU")
      ->envname("PARALLAX_REQUIRE_GPU");
}

CLI::App* add_suite_options(CLI::App& app, SuiteRequest& request) {
  CLI::App* suite = app.add_subcommand("suite", "Run suites on both builds and write a report");
  suite->add_option("NAME", request.names, "The suites to run; all by default")->delimiter(',');
  suite->add_option("--out", request.out, "The folder for the results")->required();
  suite->add_flag("--overwrite", request.overwrite, "Replace earlier results in that folder");
  suite->add_option("--cache", request.cache, "Where ensembles are kept; OUT/ensembles by default");
  suite->add_option("--case", request.options.cases, "Run only these problems of a suite")
      ->type_name("NAME")
      ->delimiter(',')
      ->allow_extra_args(false);
  add_gpu_demand(*suite, request.require_gpu);
  suite->add_option("--baselines", request.baselines,
                    "A file of baselines; by default Parallax's own");
  suite
      ->add_option("--history", request.history, "A file of timings, to judge this one and keep it")
      ->envname("PARALLAX_HISTORY");
  CLI::Option* code = suite->add_option(
      "--code", request.code, "A TOML file that describes a code to test in the engine's place");
  add_limits_option(*suite, request.options.limits, "That code's own limits for checks")
      ->needs(code);
  suite->option_defaults()->always_capture_default();
  suite->add_option("--size", request.options.size, "The size of the problems")
      ->check(CLI::IsMember({"smoke", "default", "large", "paper"}));
  suite->add_option("--seed", request.options.seed, "The seed of the initial conditions");
  suite->add_option("--repeats", request.options.repeats, "Timed runs of each build on a real GPU")
      ->check(CLI::Range(2, 1000));
  add_launch_options(*suite, request.launch);
  add_program_options(*suite, request.programs);
  return suite;
}

void add_study_options(CLI::App& command, scaling::Request& study) {
  const auto add_list = [&](const char* name, auto& values, const char* help) {
    return command.add_option(name, values, help)->delimiter(',');
  };
  command
      .add_option("--size", study.size,
                  "The standard studies, and the defaults of the options below")
      ->check(CLI::IsMember({"smoke", "default", "large", "paper"}))
      ->capture_default_str();
  add_list("--kind", study.kinds, "Whether the problem stays or grows")
      ->check(CLI::IsMember({"strong", "weak"}));
  add_list("--state", study.states, "The box at the start")
      ->check(CLI::IsMember({"early", "clustered"}));
  command.add_option("--side", study.side, "Particles along an edge of the smallest box")
      ->check(CLI::Range(scaling::kSmallestSide, scaling::kLargestSide));
  command.add_option("--steps", study.steps, "Longest steps in a run")->check(CLI::Range(1, 200));
  add_list("--ranks", study.ranks, "Numbers of ranks")->check(CLI::Range(1, kMostRanks));
  add_list("--gpus", study.gpus, "Numbers of GPUs, each with a rank of the GPU build")
      ->check(CLI::Range(1, kMostRanks));
  add_list("--threads", study.threads, "Numbers of threads in a rank")
      ->check(CLI::Range(1, kMostThreads));
  add_list("--build", study.builds, "The builds; both by default")
      ->check(CLI::IsMember({"cpu", "gpu"}));
  command.add_option("--config", study.config,
                     "A run's configuration, in place of the standard box");
  add_settings_option(command, "--set", study.overrides, "Override a key of that configuration");
  add_limits_option(command, study.limits, "What it must meet: force_median, force_p99 or energy");
  command.option_defaults()->always_capture_default();
  command.add_option("--repeats", study.repeats, "Timed runs of each point")
      ->check(CLI::Range(2, 1000));
  command.add_option("--seed", study.seed, "The seed of the initial conditions");
  command
      .add_option("--target-side", study.target.side,
                  "Particles along an edge of the run to estimate")
      ->check(CLI::Range(1, 100'000));
  command.add_option("--target-updates", study.target.updates, "Its updates of each particle")
      ->check(CLI::Range(1, 1'000'000'000));
  command.add_option("--target-ranks", study.target.ranks, "Its ranks or GPUs")
      ->check(CLI::Range(1, kMostRanks));
  add_program_options(command, study.programs);
}

CLI::App* add_scale_options(CLI::App& app, ScaleRequest& request) {
  CLI::App* scale =
      app.add_subcommand("scale", "Run, submit or collect strong and weak scaling studies");
  add_study_options(*scale, request.study);
  add_site_options(*scale, request.site);
  scale->add_option("--code", request.code,
                    "A TOML file that describes a code to time in the engine's place");
  scale->add_flag("--dry-run", request.dry_run,
                  "Print the job scripts and their node-hours, and start nothing");
  scale->add_flag("--retry-failed", request.retry_failed, "Run failed jobs again");
  scale->add_flag("--overwrite", request.overwrite, "Discard earlier results, finished points too");
  const std::vector<CLI::Option*> planning = scale->get_options();
  CLI::Option* collect = scale->add_flag("--collect", request.collect,
                                         "Report on the studies in --out, and start nothing");
  collect->each([planning](const std::string&) {
    for (const CLI::Option* option : planning) {
      if (option->count() > 0 && option->get_name() != "--help") {
        throw CLI::ExcludesError("--collect", option->get_name());
      }
    }
  });
  scale->add_flag("--wait", request.wait, "Wait for the jobs in Slurm's queue");
  scale->add_option("--out", request.out, "The folder of the studies")->required();
  return scale;
}

CLI::App* add_ic_options(CLI::App& app, IcRequest& request) {
  CLI::App* ic = app.add_subcommand("ic", "Generate initial conditions");
  ic->add_option("RECIPE", request.recipe, "The recipe, in TOML")->required();
  add_settings_option(*ic, "--set", request.overrides, "Override a key of the recipe");
  ic->add_option("--build", request.build, "The build that generates them")
      ->check(CLI::IsMember({"cpu", "gpu"}))
      ->capture_default_str();
  return ic;
}

CLI::App* add_analyse_options(CLI::App& app, analyse::Request& request) {
  CLI::App* command = app.add_subcommand(
      "analyse", "Measure spectra, images and haloes in snapshots, and draw them");
  command->add_option("INPUT", request.inputs, "Snapshots of any GADGET format, or folders of runs")
      ->required();
  command->add_option("--out", request.out, "The folder for the results")->required();
  command
      ->add_option("--only", request.products, "The products to make; by default all but density")
      ->type_name("PRODUCT")
      ->delimiter(',')
      ->check(CLI::IsMember({"power", "image", "density", "groups", "halos", "subhalos"}));
  add_settings_option(*command, "--set", request.overrides,
                      "Set a key of the engine, such as analysis.mesh");
  command->add_option("--build", request.build, "The build that does the work")
      ->check(CLI::IsMember({"cpu", "gpu"}))
      ->capture_default_str();
  command->add_flag("--overwrite", request.overwrite, "Replace earlier results in that folder");
  return command;
}

void add_criteria(CLI::App& command, compare::CriteriaOptions& criteria, const std::string& usual) {
  const auto add_list = [&](const char* name, auto& values, const char* form,
                            const std::string& help) {
    return command.add_option(name, values, help)
        ->type_name(form)
        ->delimiter(',')
        ->allow_extra_args(false);
  };
  add_list("--tolerance", criteria.tolerances, "[FIELD=]X",
           "The relative difference allowed; " + usual);
  add_list("--absolute", criteria.absolutes, "FIELD=X",
           "A difference that counts as none, in A's units");
  add_list("--fields", criteria.fields, "FIELD", "The fields to compare; all by default");
  add_list("--types", criteria.types, "TYPE", "The particle types to compare; all by default")
      ->check(CLI::Range(0, snapshot::kMostTypes - 1));
  add_list("--ignore", criteria.ignored, "NAME",
           "Fields, or statements of the header, to leave out");
  add_list("--block", criteria.blocks, "LABEL=TYPES:NUMBER[:COLUMNS]",
           "The layout of a binary block");
}

CLI::App* add_compare_options(CLI::App& app, compare::Request& request) {
  CLI::App* command = app.add_subcommand(
      "compare", "Judge whether two snapshots or runs of any GADGET-family code agree");
  command->add_option("A", request.a, "The reference: a snapshot, or the folder of a run")
      ->required();
  command->add_option("B", request.b, "What is judged")->required();
  command->add_option("--noise", request.noise, "Runs that differ from A by rounding alone")
      ->type_name("RUN");
  add_criteria(*command, request.criteria, "1e-5 by default");
  add_settings_option(*command, "--set", request.overrides, "Set a key of the analysis");
  command->add_option("--out", request.out, "A folder for the results and the report");
  command->add_flag("--overwrite", request.overwrite, "Replace earlier results in that folder");
  return command;
}

CLI::App* add_bisect_options(CLI::App& app, BisectRequest& request) {
  CLI::App* command = app.add_subcommand(
      "bisect", "Find the first step, stage, field and particle where two runs differ");
  command->add_option("INPUT", request.inputs, "A run's configuration, or two series of snapshots")
      ->required()
      ->expected(1, 2);
  command->add_option("--a-program", request.a_program, "By default the CPU build");
  command->add_option("--b-program", request.b_program,
                      "By default the GPU build, or A's if their settings differ");
  add_settings_option(*command, "--set", request.overrides, "Override a key for both");
  add_settings_option(*command, "--a-set", request.a_overrides, "Override a key for A");
  add_settings_option(*command, "--b-set", request.b_overrides, "Override a key for B");
  add_criteria(*command, request.criteria, "by default none, in exact mode, and 1e-5 for series");
  command->add_option("--out", request.out, "The folder for the finding and its case");
  command->add_flag("--overwrite", request.overwrite, "Replace earlier results in that folder");
  return command;
}

/// The jobs of a study call this one, so the help leaves it out.
CLI::App* add_outside_options(CLI::App& app, OutsideRequest& request) {
  CLI::App* command =
      app.add_subcommand("outside", "Prepare or collect a run of an outside code")->group("");
  command->add_option("PART", request.part)->check(CLI::IsMember({"prepare", "collect"}));
  command->add_option("CODE", request.code);
  command->add_option("BUILD", request.build);
  command->add_option("RANKS", request.ranks);
  command->add_option("THREADS", request.threads);
  command->add_option("CONFIG", request.config)->required();
  add_settings_option(*command, "--set", request.overrides, "Override a key");
  return command;
}

int run(int argc, char** argv) {
  CLI::App app("Is the GPU build right, and how much faster is it?", "parallax");
  app.set_version_flag("--version", "parallax " PARALLAX_VERSION);
  app.require_subcommand(0, 1);

  SuiteRequest request;
  const CLI::App* suite = add_suite_options(app, request);

  ScaleRequest studies;
  const CLI::App* scale = add_scale_options(app, studies);

  LaunchRequest launch;
  analyse::Request analysis;
  CLI::App* analyse = add_analyse_options(app, analysis);
  add_launch_options(*analyse, launch);

  std::filesystem::path folder;
  CLI::App* report = app.add_subcommand("report", "Draw the report of suites or an analysis again");
  report
      ->add_option(
          "DIR", folder,
          "The folder with results.json, analysis.json, or a folder of results for each build")
      ->required();

  IcRequest recipe;
  CLI::App* ic = add_ic_options(app, recipe);
  add_launch_options(*ic, launch);

  compare::Request comparison;
  CLI::App* compare = add_compare_options(app, comparison);
  add_launch_options(*compare, launch);

  BisectRequest search;
  CLI::App* bisect = add_bisect_options(app, search);
  add_launch_options(*bisect, launch);

  DoctorRequest examination;
  CLI::App* doctor = app.add_subcommand("doctor", "Check the runtime, devices, MPI and launcher");
  add_gpu_demand(*doctor, examination.require_gpu);
  add_launch_options(*doctor, launch);
  add_program_options(*doctor, examination.programs);

  std::string reason;
  std::filesystem::path baselines;
  CLI::App* baseline =
      app.add_subcommand("baseline", "Accept the results of suites as their new baseline");
  baseline->add_option("DIR", folder, "The folder that holds results.json")->required();
  baseline->add_option("--reason", reason, "Why the results have changed")->required();
  baseline->add_option("--baselines", baselines, "The file to change or make")->required();

  OutsideRequest foreign;
  const CLI::App* outside = add_outside_options(app, foreign);

  // Only the jobs of a study call this command.
  bool exact = false;
  std::filesystem::path digest_file;
  CLI::App* digest = app.add_subcommand("digest", "Sample the snapshots of a run")->group("");
  digest->add_option("RUN", folder, "The run's folder")->required();
  digest->add_option("--out", digest_file, "The file to write")->required();
  digest->add_flag("--exact", exact, "Sum the true forces on the sample");

  // Only the script that bisect leaves calls this command.
  std::filesystem::path copy;
  CLI::App* rewind = app.add_subcommand("rewind", "Put a run back at a checkpoint")->group("");
  rewind->add_option("FROM", folder, "The folder with the checkpoint")->required();
  rewind->add_option("RUN", copy, "The run's folder")->required();

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kExitPassed : kExitBadInput;
  }
  split_at_commas(analysis.inputs);
  split_at_commas(comparison.noise);
  if (suite->parsed()) return suite_command(request);
  if (analyse->parsed()) return analyse_command(analysis, launch);
  if (report->parsed()) return report_command(folder);
  if (ic->parsed()) return ic_command(recipe, launch);
  if (scale->parsed()) return scale_command(studies);
  if (compare->parsed()) return compare_command(comparison, launch);
  if (bisect->parsed()) return bisect_command(search, launch);
  if (doctor->parsed()) return doctor_command(examination, launch);
  if (baseline->parsed()) {
    regression::accept_baseline(folder, reason, baselines);
    return kExitPassed;
  }
  if (outside->parsed()) return outside_command(foreign);
  if (rewind->parsed()) return rewind_command(folder, copy);
  if (digest->parsed()) {
    scaling::write_digest(digest_file, scaling::digest_run(folder, exact));
    return kExitPassed;
  }
  throw InputError("a subcommand is required\n\n{}", app.help());
}

}  // namespace
}  // namespace parallax::suites

int main(int argc, char** argv) {
  try {
    return parallax::suites::run(argc, argv);
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "parallax: %s\n", error.what());
    const bool bad_input = dynamic_cast<const parallax::InputError*>(&error) != nullptr;
    return bad_input ? parallax::kExitBadInput : parallax::kExitFailed;
  }
}
