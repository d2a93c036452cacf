#include "suites/commands/bisect/side.hpp"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/io/text_table.hpp"
#include "suites/harness/runner/files/own_files.hpp"
#include "suites/harness/runner/files/run_folder.hpp"
#include "suites/harness/runner/files/text_file.hpp"
#include "suites/harness/runner/launch/job_script.hpp"

namespace parallax::suites::bisect {

namespace fs = std::filesystem;

Side::Side(const Launcher& launcher, Command command, const fs::path& home, const fs::path& run)
    : launcher_(launcher),
      command_(std::move(command)),
      home_(fs::absolute(home)),
      run_(fs::absolute(run)) {
  make_own_folder(home_);
}

Command Side::command_for(std::int64_t step, const std::string& trace_setting) const {
  Command command = command_;
  for (const std::string& setting :
       {std::string("run.checkpoints=true"), fmt::format("run.last_step={}", step), trace_setting})
    command.arguments.insert(command.arguments.end(), {"--set", setting});
  if (!FileRecord(home_ / "checkpoint", Writer::kRun).files().empty())
    command.arguments.emplace_back("--restart");
  return command;
}

Side::Outcome Side::run_to(std::int64_t step, const std::string& trace_setting) const {
  remove_own(run_);
  copy_for_restart(home_, run_);
  Command command = command_for(step, trace_setting);
  command.arguments.insert(command.arguments.end(), {"--set", "output.dir=" + run_.string()});
  command.log = run_.string() + ".log";
  const OwnFile log(command.log);
  const RunFolder folder(run_);
  const ExitStatus status = launcher_.run(command);
  if (status.code == kExitBadInput)
    throw InputError("{}: {}", command.program.filename().string(), last_words_in(command.log));
  const auto record = nlohmann::json::parse(std::ifstream(run_ / "run.json"), nullptr, false);
  const std::string state = record.is_object() ? record.value("status", "") : "";
  const std::int64_t steps =
      state.empty() ? -1 : record.at("counters").value("steps", std::int64_t{-1});
  if (state == "completed" || (state == "interrupted" && steps == step))
    return {steps, state == "completed", ""};
  return {steps, false,
          fmt::format("{} {}: {}", command.program.filename().string(), status.describe(),
                      last_words_in(command.log))};
}

void Side::keep_checkpoint() const {
  remove_own(home_);
  copy_for_restart(run_, home_);
}

std::string Side::script_for(std::int64_t step) const {
  const Command command = command_for(step, "trace.dumps=stages");
  std::string line = fmt::format("OMP_NUM_THREADS={} ", command.layout.threads);
  if (command.layout.ranks > 1) line += fmt::format("mpirun -n {} ", command.layout.ranks);
  line += shell_word(fs::absolute(command.program));
  for (const std::string& argument : command.arguments) line += " " + shell_word(argument);
  return fmt::format(
      "{2} rewind {0} {0}-step\n{1} --set \"output.dir=$PWD/{0}-step\" || true  # It "
      "stops early.\n",
      home_.filename().string(), line, shell_word(program_folder() / "parallax"));
}

std::vector<Side::StageHash> Side::hashes() const {
  std::vector<StageHash> rows;
  std::ifstream file(run_ / "trace.csv");
  for (std::string line; std::getline(file, line);) {
    const std::vector<std::string> fields = io::split_fields(line);
    if (fields.size() == 4 && io::to_number(fields[0]))
      rows.push_back({std::stoll(fields[0]), fields[1], fields[2], fields[3]});
  }
  return rows;
}

}  // namespace parallax::suites::bisect
