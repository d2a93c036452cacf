#pragma once

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "engine/io/snapshot_writer.hpp"
#include "engine/run/simulation.hpp"

namespace parallax::run {

/// A table that reaches the disk row by row, so that it can be read during the run.
class CsvLog {
 public:
  CsvLog(std::filesystem::path path, const std::string& header);
  void add(const std::string& row);

 private:
  std::filesystem::path path_;
  std::ofstream file_;
};

/// Writes a run's snapshots and logs. An earlier run's files stay until the first forces are
/// known, so a run that cannot start loses nothing.
class OutputFolder : public Observer {
 public:
  /// Throws InputError if the folder holds an earlier run and `output.overwrite` is not set.
  explicit OutputFolder(const Problem& problem);

  void snapshot(const Particles& particles, double time, double a) override;
  void energy(const EnergyRecord& record) override;

  /// Logs what the counters and the stages' timers have gained since the last call.
  void step(const StepSummary& summary, Timers::Node& stage_timers);

  /// Does nothing while an earlier run's files are still there.
  void write_record(const nlohmann::ordered_json& record) const;

  struct Written {
    std::string file;
    double time;
  };
  [[nodiscard]] const std::vector<Written>& snapshots() const { return snapshots_; }

  /// Leaves what has been counted so far out of the first step's row.
  void start_counting() { last_counters_ = exec::counters(); }

 private:
  void replace_earlier_run();

  OutputConfig config_;
  std::vector<std::filesystem::path> earlier_;
  io::SnapshotHeader header_;
  io::TypeCounts counts_;
  std::optional<CsvLog> energy_log_;
  std::optional<CsvLog> step_log_;
  std::vector<Written> snapshots_;
  exec::Counters last_counters_;
  std::vector<double> last_stage_seconds_;
};

}  // namespace parallax::run
