#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "suites/launch/table.hpp"

namespace parallax::suites {

inline constexpr std::array kSubgridStages{"births", "cooling", "stars", "black_holes"};

struct Hardware {
  std::string cpu;
  int threads = 0;
  std::string device_kind;  ///< "host", "virtual", "gpu", or an outside code's "unnamed".
  std::string device_name;
  int ranks = 1;
};

/// What a finished run left behind.
struct RunOutput {
  std::vector<std::filesystem::path> snapshots;
  Hardware hardware;
  double seconds = 0;
  std::vector<std::pair<std::string, double>> stage_seconds;
  Table steps;
  Table energy;
  std::string record;  ///< The text of run.json.
  Table subgrid{};     ///< Empty without subgrid physics.

  /// Of all ranks, less what they sent to others.
  std::map<std::string, double> stage_bytes_to_host{};

  bool of_outside_code = false;  ///< It then has no steps, and may have no energies.
};

/// Throws RunError unless the folder holds a completed run with at least one snapshot.
RunOutput read_run_output(const std::filesystem::path& folder);

}  // namespace parallax::suites
