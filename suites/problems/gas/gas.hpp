#pragma once

#include <array>
#include <cmath>
#include <vector>

namespace parallax::suites::gas {

using Triple = std::array<double, 3>;

inline constexpr double kMonatomic = 5.0 / 3;

/// Gas particles in the order of their IDs, which run from 1, and in the units of their file.
struct Gas {
  double time = 0;
  Triple box{};  ///< Of an open system, its extent.
  std::vector<Triple> position;
  std::vector<Triple> velocity;
  std::vector<Triple> field;  ///< Empty without MHD.
  std::vector<double> mass;
  std::vector<double> energy;      ///< Thermal, per unit mass.
  std::vector<double> density;     ///< Empty in initial conditions.
  std::vector<double> divergence;  ///< Of the field. Empty unless the run was asked for it.

  [[nodiscard]] std::size_t size() const { return position.size(); }

  void add(const Triple& at, const Triple& moving, double of_mass, double with_energy) {
    position.push_back(at);
    velocity.push_back(moving);
    mass.push_back(of_mass);
    energy.push_back(with_energy);
  }
};

inline double norm(const Triple& vector) { return std::hypot(vector[0], vector[1], vector[2]); }

// The engine's default kernel, Wendland C4 with 200 neighbours, in mean particle spacings.
inline constexpr double kSupport = 3.628;                 ///< (3 * 200 / (4 pi))^(1/3)
inline constexpr double kKernelWidth = kSupport / 4.416;  ///< Its standard deviation along an axis.

}  // namespace parallax::suites::gas
