#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "base/file_record.hpp"
#include "base/io/csv_log.hpp"
#include "base/io/run_folder.hpp"
#include "base/io/snapshot_writer.hpp"
#include "engine/analysis/plan.hpp"
#include "engine/app/simulation.hpp"

namespace parallax::run {

/// Writes a run's snapshots and logs. An earlier run's files stay until the first forces are
/// known, so a run that cannot start loses nothing. All ranks write the snapshots, and rank 0 the
/// rest.
class OutputFolder : public Observer {
 public:
  /// Throws InputError if the folder holds an earlier run and `output.overwrite` is not set, or if
  /// another's file has a name that this run needs. With a checkpoint, it goes on with that run
  /// instead. The folder must be locked.
  OutputFolder(const Problem& problem, Archive* checkpoint);

  void exchange(Archive& archive);

  void snapshot(const Particles& particles, const Particles& distant,
                const domain::Domains& domains, double time, double a) override;
  void energy(const EnergyRecord& record) override;
  void log(const LogRow& row) override;
  [[nodiscard]] bool traces_stages() const override { return trace_.enabled(); }
  void stage(const StageState& state) override;

  /// Logs a step, with what the counters have gained since the last call.
  void step(const StepSummary& summary);

  [[nodiscard]] bool record_says_completed() const;

  /// Does nothing while an earlier run's files are still there.
  void write_record(const nlohmann::ordered_json& record);

  [[nodiscard]] const std::vector<double>& snapshot_times() const { return snapshot_times_; }
  static std::string snapshot_name(std::size_t index);

  /// Leaves what has been counted so far out of the next step's row.
  void start_counting() { last_counters_ = exec::counters(); }

 private:
  struct Log {
    ModuleConfig::Log layout;
    std::string entry;        ///< The checkpoint entry that holds its size.
    std::uint64_t bytes = 0;  ///< At the last checkpoint.
    std::optional<io::CsvLog> file{};
  };

  void lay_out_logs(RunConfig config);
  [[nodiscard]] FileRecord::Names log_names() const;
  [[nodiscard]] FileRecord::Names output_names(std::size_t index) const;
  void take_over(const Problem& problem, bool restart);
  void replace_earlier_run();
  void set_aside_other_futures();

  /// On rank 0, claims those files for as long as the result lives.
  [[nodiscard]] std::optional<Claim> claim(FileRecord::Names names);

  const RunConfig& run_;
  const OutputConfig& config_;
  std::optional<FileRecord> files_, checkpoint_files_;  ///< On rank 0.
  bool holds_earlier_run_ = false;
  FileRecord::Names unlisted_;      ///< Snapshots past the checkpoint that no record lists.
  std::optional<Claim> log_claim_;  ///< It outlives the logs, so that it sees their last size.
  io::SnapshotHeader header_;
  analysis::Plan analysis_;
  Trace trace_{run_};
  std::vector<Log> logs_;
  std::vector<std::string> module_columns_;  ///< The columns that modules add to steps.csv.
  std::vector<double> snapshot_times_;
  exec::Counters last_counters_;
};

}  // namespace parallax::run
