#include "engine/run/analyse_snapshot.hpp"

#include <algorithm>
#include <cmath>

#include "base/log.hpp"
#include "engine/analysis/analyse.hpp"
#include "engine/core/settings.hpp"
#include "engine/domain/world.hpp"
#include "engine/io/folders.hpp"
#include "engine/run/input_units.hpp"
#include "engine/run/problem.hpp"
#include "engine/run/transfer.hpp"

namespace parallax::run {
namespace {

std::vector<std::string_view> keys_for_snapshots() {
  std::vector<std::string_view> keys{"output.file",       "output.overwrite", "units.length",
                                     "box.size",          "box.periodic",     "cosmology.omega_m",
                                     "cosmology.omega_b", "cosmology.h",      "gravity.softening"};
  keys.insert(keys.end(), kAnalysisKeys.begin(), kAnalysisKeys.end());
  return keys;
}

void take_defaults_from(const io::SnapshotHeader& header, const Settings& settings,
                        RunConfig& config) {
  config.periodic =
      settings.flag("box.periodic").value_or(config.box || std::ranges::min(header.box) > 0);
  if (config.gravity.softening.empty()) config.gravity.softening = header.softening;
  if (!config.cosmology && config.length_unit != LengthUnit::kCode) {
    config.cosmology = header.cosmology;
    const double flat = header.cosmology ? 1 - header.cosmology->omega_m : 0;
    if (header.cosmology && std::abs(header.omega_lambda.value_or(flat) - flat) > 0.005) {
      logging::warn("the snapshot has OmegaLambda = {}; the analysis is for a flat universe",
                    *header.omega_lambda);
    }
  }
  if (config.cosmology && header.time <= 0)
    throw InputError("the snapshot's Time is {}, which is no scale factor", header.time);
}

void check_output(const std::filesystem::path& file, bool overwrite,
                  const io::ParticleSet& snapshot) {
  io::make_writable_folder(file.parent_path(), "output.file");
  if (!std::filesystem::exists(file)) return;
  for (const std::filesystem::path& input : snapshot.files) {
    if (std::filesystem::equivalent(input, file))
      throw InputError("output.file is the snapshot itself: choose another");
  }
  if (overwrite) return;
  throw InputError(
      "{} exists: choose another output.file, or replace it with --set output.overwrite=true",
      file.string());
}

}  // namespace

void analyse_snapshot(const std::filesystem::path& path,
                      const std::vector<std::string>& overrides) {
  const Settings settings(overrides, keys_for_snapshots());
  const std::filesystem::path output = required(settings.path("output.file"), "output.file");
  RunConfig config;
  config.length_unit = read_length_unit(settings);
  config.box = read_box_sides(settings);
  config.cosmology = read_cosmology(settings);
  config.gravity.softening = settings.numbers("gravity.softening", kNotNegative);
  config.analysis = read_analysis(settings);

  io::ParticleSet snapshot = io::read_snapshot(path, config.analysis.wants(Product::kSubhalos)
                                                         ? io::Needs::kPhaseSpace
                                                         : io::Needs::kMassesAndPositions);
  if (domain::leads())
    check_output(output, settings.flag("output.overwrite").value_or(false), snapshot);
  take_defaults_from(snapshot.header, settings, config);
  convert_to_engine_units(config, snapshot);
  const io::Census census = io::Census::of(snapshot.particles);
  const Frame frame = resolve_frame(config, snapshot.header, census);
  if (config.cosmology && config.periodic) check_mean_density(config, census, Coverage::kAnyPart);
  if (config.analysis.products.empty()) {
    config.analysis.products = analysis::default_products(
        config, census, domain::anywhere(!snapshot.particles.velocities.empty()));
  }
  const analysis::Plan plan = analysis::make_plan(config, frame, census);

  const double time = snapshot.header.time;
  analysis::analyse(upload_particles(snapshot.particles, frame, config.cosmology ? time : 1), time,
                    plan, output);
  logging::info("wrote {}", output.string());
}

}  // namespace parallax::run
