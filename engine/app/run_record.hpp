#pragma once

#include <nlohmann/json.hpp>

#include "base/timers.hpp"
#include "engine/app/output_folder.hpp"
#include "engine/app/problem.hpp"
#include "engine/exec/device.hpp"

namespace parallax::run {

/// Gathers run.json.
class RunRecord {
 public:
  RunRecord(const Problem& problem, const exec::DeviceInfo& device);

  void count(const StepSummary& summary);

  /// Takes in what each rank has spent so far. All ranks must call it.
  void survey(const Simulation& simulation);

  /// On loading, the inputs of the earlier parts of the run go before this part's.
  void exchange(Archive& archive);

  /// `status` is running, completed, interrupted or failed.
  [[nodiscard]] nlohmann::ordered_json json(std::string_view status, const OutputFolder& folder,
                                            const Timers::Node& timers) const;

 private:
  nlohmann::ordered_json config_;
  nlohmann::ordered_json provenance_;
  nlohmann::ordered_json ranks_ = nlohmann::ordered_json::array();
  exec::DeviceInfo device_;
  std::size_t particles_;
  std::int64_t restarts_ = 0;
  std::int64_t steps_ = 0;
  std::int64_t particle_updates_ = 0;
  std::int64_t interactions_ = 0;
};

}  // namespace parallax::run
