#pragma once

#include <optional>
#include <string>

#include "reference/ryu_jones.hpp"
#include "suites/problems/gas/gas.hpp"
#include "suites/problems/gas/profile.hpp"

namespace parallax::suites::gas {

/// A tube is judged where |x| is at most this, with its jump at x = 0.
inline constexpr double kTubeWindow = 0.5;

/// A Riemann problem as particles of one mass in a periodic box. The two states meet again at the
/// box's edge, which is so far away that no wave from there reaches the window.
class Tube {
 public:
  /// At resolution `n`, close-packed neighbours on the left are about 1 / n apart. The tube is as
  /// narrow as the kernel allows, unless it must be wider to hold about `particles`. It grows
  /// further if its length must be `aspect` times its width.
  Tube(const reference::ShockTube& problem, int n, double particles = 0,
       std::optional<double> aspect = {});

  [[nodiscard]] const reference::ShockTube& problem() const { return problem_; }
  [[nodiscard]] const reference::RiemannSolution& waves() const { return waves_; }
  [[nodiscard]] bool is_magnetic() const;
  [[nodiscard]] double particle_mass() const { return mass_; }
  [[nodiscard]] double spacing_at(double density) const { return std::cbrt(mass_ / density); }
  [[nodiscard]] std::string describe() const;

  /// The tube's coordinate of a position in the box.
  [[nodiscard]] double x_of(const Triple& position) const { return position[0] - left_.length(); }

  [[nodiscard]] Gas initial_gas() const;

  /// The exact solution at the end. It does not refer to this tube.
  [[nodiscard]] Solution solution() const;

  [[nodiscard]] Solution initial_states() const;

  /// Those states in the window, at points of equal mass.
  [[nodiscard]] Profile initial_profile() const;

  /// The variables of `solution`, for every particle.
  [[nodiscard]] Profile profile_of(const Gas& gas) const;

  /// Whether x is within two support radii of a discontinuity at the end, or outside the window.
  [[nodiscard]] bool is_at_jump(double x) const;

 private:
  reference::ShockTube problem_;
  reference::RiemannSolution waves_;
  int n_;
  double mass_;
  double ramp_;  ///< The length at the box's edge over which vx goes from one state to the other.
  double width_ = 0;
  Layers left_;
  Layers right_;
};

/// The same gas with x, y and z renamed to y, z and x.
Gas turned(Gas gas);

}  // namespace parallax::suites::gas
