#include <cmath>
#include <numbers>

#include "base/errors.hpp"
#include "reference/zeldovich_wave.hpp"
#include "suites/harness/measures/particles.hpp"
#include "suites/problems/dmo_box/cases.hpp"

namespace parallax::suites::dmo_box {
namespace {

using Triple = std::array<double, 3>;

constexpr double kWaveStart = 0.1;
constexpr double kFinalContrast = 0.5;

reference::ZeldovichWave wave_at(const Box& box, double a) {
  return {kWmap7.omega_m, box.length, kFinalContrast, a};
}

/// The lattice with the exact wave along x at the scale factor `a`, in the order of the IDs.
io::ParticleSet exact_snapshot(const Box& box, double a) {
  const reference::ZeldovichWave wave = wave_at(box, a);
  const double density = kWmap7.omega_m * 3 * kHubble * kHubble / (8 * std::numbers::pi * kGravity);
  io::ParticleSet snapshot;
  snapshot.header.time = a;
  snapshot.header.box.fill(box.length);
  snapshot.header.cosmology = {kWmap7.omega_m, kWmap7.omega_b, kWmap7.h};
  io::ParticleArrays& particles = snapshot.particles;
  for (int i = 0; i < box.side; ++i) {
    const double q = i * box.spacing();
    const auto velocity = static_cast<float>(kHubble * wave.velocity(q) / std::sqrt(a));
    for (int j = 0; j < box.side; ++j) {
      for (int k = 0; k < box.side; ++k) {
        particles.coordinates.push_back(
            {q + wave.displacement(q), j * box.spacing(), k * box.spacing()});
        particles.velocities.push_back({velocity, 0, 0});
        particles.ids.push_back(particles.size() + 1);
      }
    }
  }
  particles.masses.assign(particles.size(), density * std::pow(box.spacing(), 3));
  particles.types.assign(particles.size(), 1);
  return snapshot;
}

Limit wave_limit(const Box& box, double solver_error, double lattice_error_at_32) {
  return {solver_error + lattice_error_at_32 * std::pow(32.0 / box.side, 2),
          fmt::format("Theory: {:g}% from a force error of 0.25%, plus the {:g}% (32/n)² by which "
                      "sheets of n² particles differ from a fluid.",
                      100 * solver_error, 100 * lattice_error_at_32)};
}

/// Sums over the particles of one field of the wave: its displacement or its velocity.
class Residual {
 public:
  explicit Residual(const Box& box) : exact_(box.side), sheet_errors_(box.side) {}

  void add(std::size_t sheet, double exact, const Triple& error) {
    exact_[sheet] = exact;
    sheet_errors_[sheet] += error[0] / (exact_.size() * exact_.size());
    squared_signal_ += exact * exact;
    for (const double component : error) squared_error_ += component * component;
  }

  void record(const std::string& field, Build build, const Limit& limit,
              SuiteResult& result) const {
    result.add_baseline_check(
        fmt::format("{}.plane_wave_{}", name_of(build), field),
        fmt::format("Rms error of the {} in a Zel'dovich plane wave halfway to shell "
                    "crossing, over the rms {}",
                    field, field),
        std::sqrt(squared_error_ / squared_signal_), limit);
    result.add_array(fmt::format("plane_wave/{}/theory", field), exact_);
    result.add_array(fmt::format("plane_wave/{}/{}_error", field, name_of(build)), sheet_errors_);
  }

 private:
  std::vector<double> exact_;
  std::vector<double> sheet_errors_;
  double squared_signal_ = 0;
  double squared_error_ = 0;
};

void check_plane_wave(const Box& box, const RunOutput& run, Build build, SuiteResult& result) {
  const io::ParticleSet start = exact_snapshot(box, kWaveStart);
  const io::ParticleArrays found = read_in_id_order(run.snapshots.back()).particles;
  const io::ParticleArrays exact = exact_snapshot(box, 1).particles;
  if (found.ids != exact.ids) throw RunError("the wave ends with other particles than it began");
  Residual displacement(box);
  Residual velocity(box);
  for (std::size_t i = 0; i < exact.size(); ++i) {
    Triple position_error{};
    Triple velocity_error{};
    for (int axis = 0; axis < 3; ++axis) {
      position_error[axis] =
          std::remainder(found.coordinates[i][axis] - exact.coordinates[i][axis], box.length);
      velocity_error[axis] = found.velocities[i][axis] - exact.velocities[i][axis];
    }
    const std::size_t sheet = i / box.side / box.side;
    displacement.add(sheet, exact.coordinates[i][0] - sheet * box.spacing(), position_error);
    velocity.add(sheet, exact.velocities[i][0], velocity_error);
  }
  // The wave keeps its shape, so any one sheet gives the ratio of its start to its end.
  const std::size_t probe = exact.size() / 4;
  const std::size_t probed_sheet = probe / box.side / box.side;
  const double home = probed_sheet * box.spacing();
  const auto idle = [](double first, double last) {
    return idle_error(std::abs(first / last - 1));
  };
  displacement.record("displacement", build,
                      wave_limit(box, 0.0025, 0.0015)
                          .against(idle(start.particles.coordinates[probe][0] - home,
                                        exact.coordinates[probe][0] - home)),
                      result);
  velocity.record(
      "velocity", build,
      wave_limit(box, 0.004, 0.0037)
          .against(idle(start.particles.velocities[probe][0], exact.velocities[probe][0])),
      result);
}

const Registration kPlaneWaveCase(case_of("plane-wave", plane_wave, 3, kLargestSmoothSide));

}  // namespace

// A Zel'dovich plane wave, whose exact solution is known.
Experiment plane_wave(const Box& box, Context& context) {
  const std::filesystem::path ic = context.runner.write_ic("wave", exact_snapshot(box, kWaveStart));
  const auto truth = [box](const Runs& runs, Build build, SuiteResult& result) {
    check_plane_wave(box, runs[build], build, result);
  };
  return {Runs(context.runner, "{}-wave", {ic, box.run_until(1)}),
          {{.truth = truth, .part = "plane_wave"}}};
}

}  // namespace parallax::suites::dmo_box
