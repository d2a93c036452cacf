#include "suites/problems/scaling/queue.hpp"

#include <cstdio>

#include "base/errors.hpp"
#include "suites/harness/runner/files/own_files.hpp"
#include "suites/harness/runner/files/text_file.hpp"

namespace parallax::suites::scaling {
namespace {

namespace fs = std::filesystem;

constexpr const char* kScriptFile = "job.sh";
constexpr const char* kFailureFile = "failed";
constexpr const char* kReplyFile = "submitted";

std::string ending_of(const std::string& slurm_state) {
  if (slurm_state.empty()) return "left the queue unfinished";
  if (slurm_state == "TIMEOUT") return "ran out of time (TIMEOUT), which --minutes extends";
  return "ended as " + slurm_state;
}

}  // namespace

JobState Queue::state_of(const std::string& job) {
  const fs::path folder = folder_of(job);
  if (fs::exists(folder / kDoneMark)) return {JobState::kDone};
  if (fs::exists(folder / kFailureFile)) {
    return {JobState::kFailed, read_text_file(folder / kFailureFile)};
  }
  const auto id = slurm::job_id_in(read_text_file(folder / kReplyFile));
  if (!id) return {JobState::kNew, "it has not been run"};

  if (!slurm_jobs_) slurm_jobs_ = slurm::own_jobs();
  const auto found = slurm_jobs_->find(*id);
  const bool listed = found != slurm_jobs_->end() && found->second.name == job;
  if (listed && !found->second.ended()) {
    return {JobState::kQueued, fmt::format("Slurm job {} is {}", *id, found->second.state), *id};
  }
  // It may have finished since the first look. A mark that a network file system shows even later
  // still counts before the failure.
  if (fs::exists(folder / kDoneMark)) return {JobState::kDone};
  const std::string state = listed ? found->second.state : slurm::state_in_accounts(*id);
  record_failure(job, fmt::format("Slurm job {} {}", *id, ending_of(state)));
  return state_of(job);
}

int Queue::count_queued() {
  int count = 0;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, missing)) {
    if (entry.is_directory() && state_of(entry.path().filename()).phase == JobState::kQueued) {
      ++count;
    }
  }
  return count;
}

void Queue::record_failure(const std::string& job, const std::string& cause) const {
  const fs::path log = log_of(job);
  write_text_file(folder_of(job) / kFailureFile,
                  fs::exists(log) ? fmt::format("{}; its log says: {}", cause, last_words_in(log))
                                  : cause + ", and left no log");
}

void Queue::lay_out(const Job& job, const Site& site) const {
  const fs::path folder = folder_of(job.script.name);
  make_own_folder(folder);
  for (const std::string& run : job.runs) make_own_folder(folder / run);
  FileRecord record(folder, Writer::kHarness);
  const fs::path log = log_of(job.script.name);
  for (int attempt = 1; record.owns(log.filename()); ++attempt) {
    const fs::path kept = fmt::format("{}.{}", log.string(), attempt);
    if (fs::exists(fs::symlink_status(kept))) continue;
    const Claim claim(record, {kept.filename()});
    fs::rename(log, kept);
  }
  record.remove({kReplyFile, kFailureFile});
  // The job may outlive this process, so these claims stay open.
  record.claim({log.filename(), kReplyFile, kDoneMark});
  record.claim(job.outputs);
  for (const auto& [name, text] : job.files) write_text_file(folder / name, text);
  write_text_file(folder / kScriptFile, to_bash(job.script, site));
}

void Queue::submit(const std::string& job, const std::string& after) {
  std::vector<std::string> options;
  if (!after.empty()) options = {"--dependency=afterok:" + after, "--kill-on-invalid-dep=yes"};
  Command sbatch = slurm::submission(folder_of(job) / kScriptFile, log_of(job), options);
  // sbatch itself writes the ID, so no job is lost if this process dies now.
  sbatch.log = folder_of(job) / kReplyFile;
  const ExitStatus status = LocalLauncher().run(sbatch);
  if (const auto id = slurm::job_id_in(read_text_file(sbatch.log))) {
    fmt::print("submitted {} as job {}\n", job, *id);
    if (slurm_jobs_) (*slurm_jobs_)[*id] = {job, "PENDING"};
  } else {
    fs::rename(sbatch.log, log_of(job));
    record_failure(job, "sbatch " + status.describe());
  }
}

void Queue::start(const Job& job, const Site& site) {
  const std::string& name = job.script.name;
  const JobState input = job.input.empty() ? JobState{JobState::kDone} : state_of(job.input);
  const bool batch = site.launcher == LauncherKind::kSlurm;
  if (input.phase != JobState::kDone && !(batch && input.phase == JobState::kQueued)) return;
  lay_out(job, site);
  if (batch) return submit(name, input.slurm_id);
  fmt::print("running {}\n", name);
  const ExitStatus status = LocalLauncher().run(
      {"/bin/bash", {fs::absolute(folder_of(name) / kScriptFile)}, {}, log_of(name)});
  if (!status.succeeded()) record_failure(name, "the job " + status.describe());
}

}  // namespace parallax::suites::scaling
