#include "engine/app/output_folder.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/io/run_folder.hpp"
#include "base/log.hpp"
#include "engine/analysis/analyse.hpp"
#include "engine/domain/world.hpp"
#include "engine/io/transfer.hpp"

namespace parallax::run {
namespace {

namespace fs = std::filesystem;

std::string analysis_name(std::size_t index) { return fmt::format("analysis_{:03}.hdf5", index); }

std::vector<fs::path> paths_in(const FileRecord& record) {
  std::vector<fs::path> paths;
  for (const std::string& name : record.files()) paths.push_back(record.folder() / name);
  return paths;
}

/// Returns whether there is an earlier run.
bool require_replaceable(const Problem& problem, const FileRecord& files,
                         const FileRecord& checkpoint_files) {
  std::vector<fs::path> earlier = paths_in(checkpoint_files);
  const bool restartable = !earlier.empty();
  std::ranges::copy(paths_in(files), std::back_inserter(earlier));
  for (const fs::path& file : earlier) {
    std::error_code ignored;
    if (std::ranges::any_of(problem.inputs, [&](const fs::path& input) {
          return fs::equivalent(input, file, ignored);
        })) {
      throw InputError("{} is this run's input, and lies in its output.dir: choose another",
                       file.string());
    }
  }
  if (!earlier.empty() && !problem.config.output.overwrite) {
    throw InputError(
        "{} exists: {}choose another output.dir, or replace that run with --set "
        "output.overwrite=true",
        earlier.front().string(), restartable ? "go on with --restart, " : "");
  }
  return !earlier.empty();
}

}  // namespace

OutputFolder::OutputFolder(const Problem& problem, Archive* checkpoint)
    : run_(problem.config),
      config_(problem.config.output),
      header_{.box = *problem.config.box,
              .cosmology = problem.config.cosmology,
              .units = {},
              .code_units = problem.config.code_units(),
              .softening = problem.config.gravity.softening,
              .periodic = problem.config.periodic,
              .gamma = problem.config.hydro.gamma,
              .unit_h = problem.unit_h},
      analysis_(problem.analysis) {
  lay_out_logs(problem.config);
  if (checkpoint != nullptr) exchange(*checkpoint);
  if (domain::leads()) take_over(problem, checkpoint != nullptr);
}

void OutputFolder::lay_out_logs(RunConfig config) {
  std::string steps =
      "step,time,active,seconds,launches,bytes_to_device,bytes_from_device,interactions,"
      "wrote_output";
  for (const ModuleConfig* module : config.modules())
    std::ranges::copy(module->step_columns(), std::back_inserter(module_columns_));
  for (const std::string& name : module_columns_) steps += "," + name;
  for (const Stage& stage : stages()) steps += fmt::format(",{}_seconds", stage.name);
  logs_.push_back({{kEnergyLog,
                    "time,kinetic,potential,imbalance,momentum_x,momentum_y,momentum_z,"
                    "momentum_scale,thermal,magnetic"},
                   "output.energy_bytes"});
  logs_.push_back({{kStepLog, steps}, "output.step_bytes"});
  for (const ModuleConfig* module : config.modules()) {
    if (const auto log = module->log())
      logs_.push_back({*log, fmt::format("output.{}_bytes", fs::path(log->file).stem().string())});
  }
}

FileRecord::Names OutputFolder::log_names() const {
  FileRecord::Names names;
  for (const Log& log : logs_) names.push_back(log.layout.file);
  if (run_.trace.hashes) names.emplace_back(kTraceLog);
  return names;
}

FileRecord::Names OutputFolder::output_names(std::size_t index) const {
  if (analysis_.config.products.empty()) return {snapshot_name(index)};
  return {snapshot_name(index), analysis_name(index)};
}

void OutputFolder::take_over(const Problem& problem, bool restart) {
  FileRecord& files = files_.emplace(config_.dir, Writer::kRun);
  const bool by_run_json = !files.exists() && adopt_listed_files(files);
  if (restart) adopt_logs(files);
  checkpoint_files_ = checkpoint_record(config_.dir / kCheckpointFolder, restart || by_run_json);
  if (!restart) {
    holds_earlier_run_ = require_replaceable(problem, files, *checkpoint_files_);
    // A restart would mistake someone else's checkpoint for one of this run.
    for (const fs::path& file : checkpoint_files_in(config_.dir / kCheckpointFolder))
      checkpoint_files_->require_free(file.filename());
  }
  if (!fs::is_directory(checkpoint_files_->folder()) && run_.checkpoints.enabled)
    files.require_free(checkpoint_files_->folder().filename());
  files.require_free("run.json");
  for (const std::string& name : log_names()) files.require_free(name);
  for (std::size_t index = snapshot_times_.size(); index < config_.times.size(); ++index) {
    for (const std::string& name : output_names(index)) {
      // A run may have been killed between a snapshot and its run.json.
      if (restart && by_run_json && !files.owns(name) && fs::exists(config_.dir / name)) {
        unlisted_.push_back(name);
      } else {
        files.require_free(name);
      }
    }
  }
}

std::optional<Claim> OutputFolder::claim(FileRecord::Names names) {
  if (!files_) return {};
  return std::optional<Claim>(std::in_place, *files_, std::move(names));
}

void OutputFolder::exchange(Archive& archive) {
  for (Log& log : logs_) {
    if (log.file) log.bytes = log.file->secure();
    archive.value(log.entry, log.bytes);
  }
  archive.list("output.snapshot_times", snapshot_times_);
}

std::string OutputFolder::snapshot_name(std::size_t index) {
  return fmt::format("snapshot_{:03}.hdf5", index);
}

void OutputFolder::replace_earlier_run() {
  if (!checkpoint_files_) return;
  for (FileRecord* record : {&*checkpoint_files_, &*files_}) {
    if (holds_earlier_run_) record->remove(record->files());
    record->remove_partial_files();
  }
  holds_earlier_run_ = false;
  if (!checkpoint_files_->files().empty()) checkpoint_files_->save();
  checkpoint_files_.reset();
  // The user may have made the checkpoint folder a link to another disk.
  if (const fs::file_status found = fs::symlink_status(config_.dir / kCheckpointFolder);
      !fs::exists(found) || fs::is_directory(found))
    files_->claim_folder(kCheckpointFolder);
  set_aside_other_futures();
  log_claim_.emplace(*files_, log_names());
  for (Log& log : logs_)
    log.file.emplace(config_.dir / log.layout.file, log.layout.header, log.bytes);
}

// A run may have gone on after its checkpoint, towards other output times than the present ones.
void OutputFolder::set_aside_other_futures() {
  FileRecord::Names aside = unlisted_;
  for (std::size_t index = snapshot_times_.size(); files_->owns(snapshot_name(index)); ++index) {
    const fs::path file = config_.dir / snapshot_name(index);
    const double time = hdf5::Object::open_file(file).open("Header").attribute("Time").at(0);
    if (index < config_.times.size() && time == config_.times[index]) continue;
    if (files_->owns(analysis_name(index))) aside.push_back(analysis_name(index));
    aside.push_back(snapshot_name(index));
  }
  for (const std::string& name : aside) {
    const fs::path file = config_.dir / name;
    const fs::path kept = set_aside(file);
    logging::warn("{} is not of this run's output times, and becomes {}", file.string(),
                  kept.filename().string());
  }
  files_->finish(aside);
}

bool OutputFolder::record_says_completed() const {
  const auto record =
      !domain::leads()
          ? nlohmann::json()
          : nlohmann::json::parse(std::ifstream(config_.dir / "run.json"), nullptr, false);
  return domain::anywhere(record.is_object() && record.value("status", "") == "completed");
}

void OutputFolder::snapshot(const Particles& particles, const Particles& distant,
                            const domain::Domains& domains, double time, double a) {
  replace_earlier_run();
  const std::string name = snapshot_name(snapshot_times_.size());
  const std::optional<Claim> claimed = claim(output_names(snapshot_times_.size()));
  header_.time = time;
  const io::TypeCounts counts = count_types(particles);
  io::TypeCounts written = count_types(distant);
  std::ranges::transform(counts, written, written.begin(), std::plus());
  io::SnapshotWriter writer(config_.dir / name, header_, written,
                            snapshot_contents(*particles.fields), domain::all_ranks());
  for (const Particles* set : {&particles, &distant}) append_particles(*set, a, writer);
  writer.close();
  writer.publish();
  if (!analysis_.config.products.empty()) {
    std::ranges::transform(counts, analysis_.counts.begin(), domain::total<std::uint64_t>);
    analysis::analyse(particles, domains, time, analysis_,
                      config_.dir / analysis_name(snapshot_times_.size()));
  }
  snapshot_times_.push_back(time);
}

void OutputFolder::log(const LogRow& row) {
  if (!domain::leads()) return;
  replace_earlier_run();
  std::ranges::find(logs_, row.file, [](const Log& log) {
    return log.layout.file;
  })->file->add(row.text);
}

void OutputFolder::energy(const EnergyRecord& record) {
  log({kEnergyLog,
       fmt::format("{},{},{},{},{},{},{},{},{},{}", record.time, record.kinetic, record.potential,
                   record.imbalance, record.momentum.x, record.momentum.y, record.momentum.z,
                   record.momentum_scale, record.thermal, record.magnetic)});
}

void OutputFolder::stage(const StageState& state) {
  if (!trace_.enabled()) return;
  replace_earlier_run();
  if (trace_.dump_name(state, 0).empty()) return trace_.record(state);
  FileRecord::Names dumps(domain::ranks());
  for (int rank = 0; rank < domain::ranks(); ++rank) dumps[rank] = trace_.dump_name(state, rank);
  const std::optional<Claim> claimed = claim(dumps);
  domain::meet();  // No rank may write before its dump is claimed.
  trace_.record(state);
  domain::meet();  // All ranks must finish before the claim records the sizes.
}

void OutputFolder::step(const StepSummary& summary) {
  double seconds = 0;
  std::string columns;
  for (const std::string& name : module_columns_) columns += "," + summary.module_columns.at(name);
  for (const double of_stage : summary.stage_seconds) {
    seconds += of_stage;
    columns += fmt::format(",{:.4g}", of_stage);
  }
  const exec::Counters now = exec::counters();
  const exec::Counters before = std::exchange(last_counters_, now);
  log({kStepLog, fmt::format("{},{},{},{:.6g},{},{},{},{},{:d}{}", summary.step, summary.time,
                             summary.active, seconds, now.launches - before.launches,
                             now.bytes_to_device - before.bytes_to_device,
                             now.bytes_from_device - before.bytes_from_device, summary.interactions,
                             summary.wrote_output, columns)});
}

void OutputFolder::write_record(const nlohmann::ordered_json& record) {
  if (holds_earlier_run_ || !domain::leads()) return;
  const Claim claimed(*files_, {"run.json"});
  const io::PendingFile pending(config_.dir / "run.json");
  pending.write(record.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
  pending.commit();
}

}  // namespace parallax::run
