#pragma once

#include <filesystem>

#include "base/keys.hpp"
#include "engine/analysis/config.hpp"
#include "engine/app/input_config.hpp"
#include "engine/physics/conduction/config.hpp"
#include "engine/physics/gravity/config.hpp"
#include "engine/physics/sph/config.hpp"
#include "engine/physics/subgrid/config.hpp"

namespace parallax {

struct TimeConfig {
  std::optional<double> start;
  double end = 0;
  std::optional<double> max_step;
  double accuracy = 0.025;
  bool global_step = false;
  std::vector<double> pauses{};  ///< Former stops that a restart must still make.
};

struct OutputConfig {
  std::filesystem::path dir = "out";
  std::vector<double> times;
  std::vector<std::string> extra_fields;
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

enum class TraceDumps : std::uint8_t { kNone, kStep, kStages };
inline constexpr std::array<std::string_view, 3> kTraceDumpNames{"none", "step", "stages"};

/// What `parallax bisect` asks of a run. None of it changes the result.
struct TraceConfig {
  bool hashes = false;
  TraceDumps dumps = TraceDumps::kNone;  ///< Of the last step.
};

/// A run's configuration as the user gave it. What depends on the IC is left empty, until
/// `run::resolve` fills it in and converts the units.
struct RunConfig : Volume {
  HydroConfig hydro;
  ConductionConfig conduction;
  SubgridConfig subgrid;
  GravityConfig gravity;

  /// In the order in which they see the IC and their records are hashed. Gravity is last, to learn
  /// of new particle types.
  std::vector<ModuleConfig*> modules() { return {&hydro, &conduction, &subgrid, &gravity}; }

  std::filesystem::path file;
  std::filesystem::path ic_file;
  IcPins ic_pins;
  InputConfig input;
  TimeConfig time;
  OutputConfig output;
  CheckpointConfig checkpoints;
  AnalysisConfig analysis;
  TraceConfig trace;
  bool exact = false;
  double memory_imbalance = 2;     ///< The most particles on a rank, over their mean.
  std::vector<Keys::Fixed> fixed;  ///< With their values as given.

  /// The keys of a run, bound to this object's members.
  Keys keys();

  /// The declarations of all modules.
  [[nodiscard]] Fields fields(bool has_gas = true) const;
};

RunConfig read_run_config(const std::filesystem::path& file,
                          const std::vector<std::string>& overrides);

/// The part of a configuration that the analysis of a snapshot takes. Its `output.dir` is the file
/// to write.
RunConfig read_analysis_config(const std::vector<std::string>& overrides);

/// Pages of the manual, in Markdown.
std::string keys_manual();
std::string datasets_manual();

}  // namespace parallax
