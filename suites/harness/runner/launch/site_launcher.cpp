#include "suites/harness/runner/launch/site_launcher.hpp"

#include "base/errors.hpp"
#include "suites/harness/runner/files/temporary_folder.hpp"
#include "suites/harness/runner/files/text_file.hpp"
#include "suites/harness/runner/launch/job_script.hpp"
#include "suites/harness/runner/launch/slurm.hpp"

namespace parallax::suites {
namespace {

namespace fs = std::filesystem;

ExitStatus run_as_slurm_job(const std::string& script, const fs::path& wanted_log) {
  // The nodes may not see this machine's temporary folder.
  const TemporaryFolder folder(wanted_log.empty() ? fs::current_path()
                                                  : fs::absolute(wanted_log).parent_path());
  const fs::path log = wanted_log.empty() ? folder.path() / "log" : wanted_log;
  write_text_file(folder.path() / "job.sh", script);
  Command sbatch = slurm::submission(folder.path() / "job.sh", log, {"--wait"});
  sbatch.log = folder.path() / "reply";
  const ExitStatus status = LocalLauncher().run(sbatch);
  if (!slurm::job_id_in(read_text_file(sbatch.log))) {
    throw RunError("sbatch refused the job: {}", last_words_in(sbatch.log));
  }
  if (wanted_log.empty()) {
    fmt::print(status.succeeded() ? stdout : stderr, "{}", read_text_file(log));
  }
  return status;
}

/// The engines beside this program come from its own build. Any other is taken to have MPI; if it
/// has none, its runs say so.
bool is_built_without_mpi(const fs::path& engine) {
  constexpr bool kOwnEnginesHaveMpi = PARALLAX_ENGINES_HAVE_MPI;
  return !kOwnEnginesHaveMpi && fs::absolute(engine).parent_path() == program_folder();
}

}  // namespace

ExitStatus SiteLauncher::run(const Command& command) const {
  JobStep step{command.arguments, true};
  step.words.insert(step.words.begin(), fs::absolute(command.program));
  const JobScript job{"parallax", fs::current_path(), command.layout, {step}, command.environment};
  if (site_.launcher == LauncherKind::kSlurm) {
    return run_as_slurm_job(to_bash(job, site_), command.log);
  }
  if (site_.uses_slurm() || site_.uses_mpirun(command.layout) || !site_.modules.empty()) {
    return LocalLauncher().run({"/bin/bash", {"-c", to_bash(job, site_)}, {}, command.log});
  }
  Command plain = command;
  plain.environment.insert(site_.environment.begin(), site_.environment.end());
  return LocalLauncher().run(plain);
}

void require_launcher(const Site& site) {
  const std::string program = site.launcher == LauncherKind::kSlurm  ? "sbatch"
                              : site.launcher == LauncherKind::kSrun ? "srun"
                                                                     : site.mpirun.program;
  const bool needed =
      site.uses_slurm() || (site.launcher == LauncherKind::kMpirun && site.modules.empty());
  if (needed && !find_program(program)) {
    throw InputError("the launcher needs {}, which was not found", program);
  }
}

std::optional<std::string> objection_to_ranks(const Site& site, const fs::path& engine) {
  if (is_built_without_mpi(engine)) {
    return fmt::format("{} is built without MPI", engine.filename().string());
  }
  return site.objection_to_ranks();
}

}  // namespace parallax::suites
