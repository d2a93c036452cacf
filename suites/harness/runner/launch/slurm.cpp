#include "suites/harness/runner/launch/slurm.hpp"

#include <unistd.h>

#include <regex>
#include <set>
#include <sstream>

#include "base/errors.hpp"
#include "suites/harness/runner/files/temporary_folder.hpp"
#include "suites/harness/runner/files/text_file.hpp"

namespace parallax::suites::slurm {
namespace {

std::filesystem::path client(const std::string& name) {
  const auto program = find_program(name);
  if (!program) throw InputError("Slurm's {} is not on the PATH", name);
  return *program;
}

std::string answer_of(const std::string& name, std::vector<std::string> arguments) {
  const TemporaryFolder folder;
  const Command command{client(name), std::move(arguments), {}, folder.path() / "answer"};
  const ExitStatus status = LocalLauncher().run(command);
  if (!status.succeeded()) {
    throw RunError("{} {}: {}", name, status.describe(), last_words_in(command.log));
  }
  return read_text_file(command.log);
}

}  // namespace

Command submission(const std::filesystem::path& script, const std::filesystem::path& log,
                   std::vector<std::string> options) {
  const std::string path = std::filesystem::absolute(log);
  if (path.find('\\') != std::string::npos) {
    throw InputError("Slurm cannot write to a path with a backslash: {}", path);
  }
  options.insert(options.end(),
                 {"--parsable", "--output=" + std::regex_replace(path, std::regex("%"), "%%"),
                  std::filesystem::absolute(script)});
  return {client("sbatch"), std::move(options), {}, {}};
}

std::optional<std::string> job_id_in(const std::string& reply) {
  std::istringstream lines(reply);
  for (std::string line; std::getline(lines, line);) {
    std::string id = line.substr(0, line.find(';'));
    if (!id.empty() && id.find_first_not_of("0123456789") == std::string::npos) return id;
  }
  return std::nullopt;
}

bool JobRecord::ended() const {
  static const std::set<std::string> final_states{"BOOT_FAIL",     "CANCELLED", "COMPLETED",
                                                  "DEADLINE",      "FAILED",    "NODE_FAIL",
                                                  "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"};
  return final_states.contains(state);
}

std::map<std::string, JobRecord> own_jobs() {
  std::istringstream lines(
      answer_of("squeue", {"--noheader", "--all", "--states=all",
                           fmt::format("--user={}", getuid()), "--format=%i %T %j"}));
  std::map<std::string, JobRecord> jobs;
  for (std::string line; std::getline(lines, line);) {
    std::string id;
    JobRecord job;
    if (std::istringstream(line) >> id >> job.state >> job.name) jobs[id] = job;
  }
  return jobs;
}

std::string state_in_accounts(const std::string& id) {
  JobRecord job;
  try {
    std::istringstream(answer_of("sacct", {"--noheader", "--allocations", "--parsable2",
                                           "--format=State", "--jobs=" + id})) >>
        job.state;
  } catch (const std::runtime_error&) {
    return "";  // Accounting is optional.
  }
  return job.ended() ? job.state : "";
}

}  // namespace parallax::suites::slurm
