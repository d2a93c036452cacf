#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/particle_types.hpp"
#include "base/problem_keys.hpp"
#include "engine/analysis/config.hpp"
#include "engine/app/input_config.hpp"
#include "engine/app/trace_config.hpp"
#include "engine/physics/conduction/config.hpp"
#include "engine/physics/sph/config.hpp"
#include "engine/physics/subgrid/config.hpp"

namespace parallax {

class Settings;

inline constexpr int kMinMesh = 8;
inline constexpr int kMaxMesh = 4096;

enum class GravityMethod : std::uint8_t { kTreePm, kPm, kTree, kNone };
inline constexpr std::array<std::string_view, 4> kGravityMethodNames{"treepm", "pm", "tree",
                                                                     "none"};

/// In cells of the mesh.
inline constexpr int kShortestCut = 3, kDefaultCut = 4, kLongestCut = 8;

/// Under TreePM, the tree's error is about the mesh's. A tree that carries all of the force must be
/// stricter.
constexpr double default_tolerance(GravityMethod method, int cut = kDefaultCut) {
  constexpr double kByCut[] = {0.024, 0.006, 0.002, 0.0008, 0.0004, 0.0002};
  return method == GravityMethod::kTree ? 0.001 : kByCut[cut - kShortestCut];
}

struct GravityConfig {
  GravityMethod method = GravityMethod::kTreePm;
  int mesh = 0;  ///< Cells along the longest side; zero until chosen from the particles.
  int cut = kDefaultCut;
  std::vector<double> softening;  ///< One value, or one per type.
  std::vector<double> max_physical_softening;
  double tolerance = 0;  ///< Of the tree's opening criterion.
  bool deconvolve = true;

  [[nodiscard]] bool uses_mesh() const {
    return method == GravityMethod::kTreePm || method == GravityMethod::kPm;
  }
  [[nodiscard]] bool uses_tree() const {
    return method == GravityMethod::kTreePm || method == GravityMethod::kTree;
  }
};

struct TimeConfig {
  std::optional<double> start;
  double end = 0;
  std::optional<double> max_step;
  double accuracy = 0.025;
  bool global_step = false;
  std::vector<double> pauses{};  ///< Stops without output: those that a restart took away too late.
};

struct OutputConfig {
  std::filesystem::path dir;
  std::vector<double> times;
  bool acceleration = false;
  bool magnetic_divergence = false;
  bool overwrite = false;
  int energy_every = 4;
};

struct CheckpointConfig {
  bool enabled = true;
  double interval_seconds = 1800;
  std::optional<double> wall_seconds;
  std::optional<std::int64_t> last_step;  ///< After which the run stops, with a checkpoint.
};

/// The hashes that the IC must have, in lower-case hexadecimal.
struct IcPins {
  std::optional<std::string> sha256;
  std::optional<std::string> state;
};

/// A run's configuration as the user gave it. What depends on the IC is left empty, until
/// `resolve` (run/problem.hpp) fills it in and converts the lengths.
struct RunConfig {
  std::filesystem::path file;
  std::filesystem::path ic_file;
  IcPins ic_pins;
  InputConfig input;
  std::optional<LengthUnit> length_unit;
  std::optional<std::array<double, 3>> box;
  bool periodic = true;
  std::optional<CosmologicalParameters> cosmology;
  GravityConfig gravity;
  HydroConfig hydro;
  ConductionConfig conduction;
  SubgridConfig subgrid;
  TimeConfig time;
  OutputConfig output;
  CheckpointConfig checkpoints;
  AnalysisConfig analysis;
  TraceConfig trace;
  bool exact = false;
  double memory_imbalance = 2;  ///< The most particles on a rank, over their mean.

  /// The keys that a restart must not change, with their values as given.
  std::vector<std::pair<std::string, std::string>> physics;
};

RunConfig read_run_config(const std::filesystem::path& file,
                          const std::vector<std::string>& overrides);

/// Those that the analysis of a snapshot takes.
std::vector<std::string_view> keys_of_analysis();

}  // namespace parallax
