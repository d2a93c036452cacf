#include "suites/problems/gas/tube.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reference/euler_riemann.hpp"
#include "reference/mhd_riemann.hpp"

namespace parallax::suites::gas {
namespace {

using reference::FluidState;
using reference::RiemannProblem;

// Phantom's close-packed tube at n = 128 has the density of a cubic lattice of 140. The same
// spacing makes the errors of the two codes comparable.
constexpr double kSpacingTimesN = 128.0 / 140;
constexpr double kClosePackedDistance = 1.1225;  // 2^(1/6) mean spacings
constexpr double kRoomForUndershoots = 1.05;

bool has_field(const RiemannProblem& p) {
  return std::hypot(p.bx, p.left.by, p.left.bz) + std::hypot(p.right.by, p.right.bz) > 0;
}

reference::RiemannSolution solve(const reference::ShockTube& tube) {
  if (!has_field(tube.problem)) return reference::solve_euler(tube.problem);
  return reference::solve_mhd(tube.problem, tube.has_compound_solution
                                                ? reference::MhdBranch::compound
                                                : reference::MhdBranch::regular);
}

std::map<std::string, double> variables_of(const RiemannProblem& problem, const FluidState& s) {
  std::map<std::string, double> values{{"density", s.density},
                                       {"pressure", s.pressure},
                                       {"energy", s.pressure / ((problem.gamma - 1) * s.density)},
                                       {"vx", s.vx}};
  if (has_field(problem))
    values.insert({{"vy", s.vy}, {"vz", s.vz}, {"bx", problem.bx}, {"by", s.by}, {"bz", s.bz}});
  return values;
}

/// The fast magnetosonic speed across the field, where it is largest.
double fast_speed(const RiemannProblem& problem, const FluidState& state) {
  const double field = std::hypot(problem.bx, state.by, state.bz);
  return std::sqrt((problem.gamma * state.pressure + field * field) / state.density);
}

/// States that collide at x = 0 part at the box's edge, and may leave a vacuum there. A ramp of
/// this length keeps the density above exp(-1/2) of theirs.
double ramp_length(const reference::ShockTube& tube) {
  const RiemannProblem& p = tube.problem;
  const double spreading = fast_speed(p, p.left) + fast_speed(p, p.right);
  return std::max(0.0, (2 * (p.left.vx - p.right.vx) - spreading) * tube.end_time);
}

double lowest_density(const reference::ShockTube& tube, const reference::RiemannSolution& waves) {
  const RiemannProblem& p = tube.problem;
  const double spread =
      ramp_length(tube) / tube.end_time + fast_speed(p, p.left) + fast_speed(p, p.right);
  double lowest =
      std::min(p.left.density, p.right.density) * std::exp((p.right.vx - p.left.vx) / spread);
  for (const reference::Wave& wave : waves.waves) {
    lowest = std::min({lowest, wave.left().state.density, wave.right().state.density});
  }
  return lowest;
}

/// How far a wave from the box's edge travels into one `side` (-1 or 1) of the tube. The states
/// meet there as in a mirror, but for the sign of their relative motion.
double reach_from_edge(const reference::ShockTube& tube, const reference::RiemannSolution& waves,
                       int side) {
  const RiemannProblem& p = tube.problem;
  const FluidState& state = side < 0 ? p.left : p.right;
  const double front = side < 0 ? waves.leftmost_speed() : waves.rightmost_speed();
  const double through_gas = std::max(fast_speed(p, state), std::abs(front - state.vx)) +
                             std::max(0.0, p.right.vx - p.left.vx);
  return std::max(0.0, through_gas - side * state.vx) * tube.end_time;
}

}  // namespace

Tube::Tube(const reference::ShockTube& problem, int n, double particles,
           std::optional<double> aspect)
    : problem_(problem),
      waves_(solve(problem)),
      n_(n),
      mass_(problem.problem.left.density * std::pow(kSpacingTimesN / n, 3)),
      ramp_(ramp_length(problem)) {
  const FluidState& left = problem.problem.left;
  const FluidState& right = problem.problem.right;
  const auto length_of = [&](int side, const FluidState& state) {
    return kTubeWindow + reach_from_edge(problem_, waves_, side) + ramp_ / 2 +
           2 * kSupport * spacing_at(state.density);
  };
  const double column = length_of(-1, left) * left.density + length_of(1, right) * right.density;
  const double length = length_of(-1, left) + length_of(1, right);
  const double narrowest =
      std::max(aspect ? length / *aspect : 0,
               2 * kRoomForUndershoots * kSupport * spacing_at(lowest_density(problem_, waves_)));
  const double distance = kClosePackedDistance * spacing_at(left.density);
  width_ = distance * std::max(std::ceil(narrowest / distance),
                               std::round(std::sqrt(particles * mass_ / column) / distance));

  const auto layers_of = [&](int side, const FluidState& state) {
    const double across = std::round(width_ / (kClosePackedDistance * spacing_at(state.density)));
    const double step = mass_ / state.density * std::pow(across / width_, 2);
    const double pairs = std::ceil(
        (length_of(side, state) + (aspect ? (*aspect * width_ - length) / 2 : 0)) / (2 * step));
    return Layers{2 * static_cast<int>(pairs), static_cast<int>(across), step};
  };
  left_ = layers_of(-1, left);
  right_ = layers_of(1, right);
  if (!aspect) return;
  // Whole layers are a little too long. This squeeze keeps the volume.
  const double squeeze = std::pow(*aspect * width_ / (left_.length() + right_.length()), 2.0 / 3);
  left_.step *= squeeze;
  right_.step *= squeeze;
  width_ /= std::sqrt(squeeze);
}

bool Tube::is_magnetic() const { return has_field(problem_.problem); }

std::string Tube::describe() const {
  return fmt::format("n = {}, {} particles in {:.3g} × {:.3g} × {:.3g}, until t = {:g}{}", n_,
                     left_.particles() + right_.particles(), left_.length() + right_.length(),
                     width_, width_, problem_.end_time,
                     problem_.has_compound_solution
                         ? ". Of its two solutions, it is judged against the one with the compound "
                           "wave, to which schemes with dissipation converge"
                         : "");
}

Gas Tube::initial_gas() const {
  const RiemannProblem& p = problem_.problem;
  Gas gas;
  gas.box = {left_.length() + right_.length(), width_, width_};
  const auto fill = [&](const Layers& layers, double start, const FluidState& state) {
    for (const Triple& point : layers.points(start, width_)) {
      const double from_edge = std::remainder(point[0], gas.box[0]);
      const double vx = std::abs(from_edge) < ramp_ / 2
                            ? std::lerp(p.right.vx, p.left.vx, 0.5 + from_edge / ramp_)
                            : state.vx;
      gas.add(point, {vx, state.vy, state.vz}, mass_,
              state.pressure / ((p.gamma - 1) * state.density));
      if (is_magnetic()) gas.field.push_back({p.bx, state.by, state.bz});
    }
  };
  fill(left_, 0, p.left);
  fill(right_, left_.length(), p.right);
  return gas;
}

Solution Tube::solution() const {
  return [waves = waves_, tube = problem_](double x) {
    return variables_of(tube.problem, waves.at(x / tube.end_time));
  };
}

Solution Tube::initial_states() const {
  return [p = problem_.problem](double x) { return variables_of(p, x < 0 ? p.left : p.right); };
}

Profile Tube::initial_profile() const {
  constexpr int kPoints = 4000;
  const RiemannProblem& p = problem_.problem;
  const int left = static_cast<int>(kPoints * p.left.density / (p.left.density + p.right.density));
  std::vector<double> points = evenly_spaced(-kTubeWindow, 0, left);
  std::ranges::copy(evenly_spaced(0, kTubeWindow, kPoints - left), std::back_inserter(points));
  return evaluate(initial_states(), points);
}

Profile Tube::profile_of(const Gas& gas) const {
  Profile profile{{}, {{"density", gas.density}, {"energy", gas.energy}}};
  auto& variables = profile.variables;
  for (std::size_t i = 0; i < gas.size(); ++i) {
    profile.x.push_back(x_of(gas.position[i]));
    variables["pressure"].push_back((problem_.problem.gamma - 1) * gas.density[i] * gas.energy[i]);
    variables["vx"].push_back(gas.velocity[i][0]);
    if (!is_magnetic()) continue;
    variables["vy"].push_back(gas.velocity[i][1]);
    variables["vz"].push_back(gas.velocity[i][2]);
    variables["bx"].push_back(gas.field[i][0]);
    variables["by"].push_back(gas.field[i][1]);
    variables["bz"].push_back(gas.field[i][2]);
  }
  return profile;
}

bool Tube::is_at_jump(double x) const {
  return std::abs(x) > kTubeWindow ||
         std::ranges::any_of(waves_.waves, [&](const reference::Wave& wave) {
           const double thinner = std::min(wave.left().state.density, wave.right().state.density);
           return wave.is_jump() && std::abs(x - wave.left().speed * problem_.end_time) <
                                        2 * kSupport * spacing_at(thinner);
         });
}

Gas turned(Gas gas) {
  const auto turn = [](Triple& vector) { vector = {vector[2], vector[0], vector[1]}; };
  turn(gas.box);
  for (auto* vectors : {&gas.position, &gas.velocity, &gas.field}) {
    std::ranges::for_each(*vectors, turn);
  }
  return gas;
}

}  // namespace parallax::suites::gas
