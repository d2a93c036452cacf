#pragma once

#include <optional>

#include "base/io/csv_log.hpp"
#include "engine/app/run_config.hpp"
#include "engine/tree/tree.hpp"

namespace parallax::run {

/// A run just after one of its stages.
struct StageState {
  std::int64_t step;
  int number;
  const char* name;
  double time;
  bool ends_step, ends_run;
  Particles& particles;
  const tree::Tree* tree;  ///< If this stage has built or refitted it.
  double drifted;
};

/// Writes trace.csv, and the dumps of docs/reference/run-files.md. All ranks call it together.
class Trace {
 public:
  explicit Trace(const RunConfig& config) : config_(config) {}

  [[nodiscard]] bool enabled() const {
    return config_.trace.hashes || config_.trace.dumps != TraceDumps::kNone;
  }

  /// Empty if that stage is not dumped.
  [[nodiscard]] std::string dump_name(const StageState& state, int rank) const;

  void record(const StageState& state);

 private:
  const RunConfig& config_;
  std::optional<io::CsvLog> log_;
  std::uint64_t hash_ = 0;
  std::int64_t launches_ = -1;  ///< The number of launches when `hash_` was taken.
};

}  // namespace parallax::run
