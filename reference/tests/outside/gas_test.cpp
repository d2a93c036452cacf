#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>

#include "reference/evrard.hpp"
#include "reference/mhd_riemann.hpp"
#include "reference/ryu_jones.hpp"

namespace parallax::reference {
namespace {

using Row = std::vector<std::string>;

/// The rows of a CSV file, without its header.
std::vector<Row> read_rows(const std::string& name) {
  std::ifstream file(std::string(PARALLAX_OUTSIDE_DATA) + "/" + name);
  std::vector<Row> rows;
  std::string line;
  for (std::getline(file, line); std::getline(file, line);) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
  }
  if (rows.empty()) throw std::runtime_error(name + " is missing or empty");
  return rows;
}

/// Keeps a NaN, which std::max would drop.
double worse(double a, double b) { return std::isnan(a) || a > b ? a : b; }

/// The largest difference from the seven cells from `first` on, over max(|value|, 0.1).
double difference(const FluidState& s, const Row& row, std::size_t first) {
  double worst = 0;
  for (const double value : {s.density, s.vx, s.vy, s.vz, s.by, s.bz, s.pressure}) {
    const double stored = std::stod(row.at(first++));
    worst = worse(worst, std::abs(value - stored) / std::max(std::abs(stored), 0.1));
  }
  return worst;
}

void expect_below(const std::string& what, double value, double limit) {
  std::cout << what << ": " << value << " (limit " << limit << ")\n";
  EXPECT_LT(value, limit) << what;
}

TEST(OutsideTubes, HaveTheSameInitialStates) {
  int found = 0;
  for (const Row& row : read_rows("shocktubes/initial_states.csv")) {
    if (row[0] == "briowu") continue;
    const ShockTube& tube = ryu_jones_tube(row[0]);
    EXPECT_NEAR(tube.problem.gamma, std::stod(row[1]), 1e-14);
    EXPECT_NEAR(tube.problem.bx, std::stod(row[2]), 1e-14);
    EXPECT_NEAR(tube.end_time, std::stod(row[3]), 1e-14);
    EXPECT_LT(difference(tube.problem.left, row, 4), 1e-14) << row[0];
    EXPECT_LT(difference(tube.problem.right, row, 11), 1e-14) << row[0];
    ++found;
  }
  EXPECT_EQ(found, 12);
}

TEST(OutsideTubes, HaveTheSameWavesStatesAndProfiles) {
  const std::vector<Row> states = read_rows("shocktubes/exact_states.csv");
  const std::vector<Row> waves = read_rows("shocktubes/exact_waves.csv");
  double worst_state = 0;
  double worst_speed = 0;
  double worst_profile = 0;
  for (const Row& listed : read_rows("shocktubes/checks.csv")) {
    const std::string& name = listed[0];
    SCOPED_TRACE(name);
    const bool brio_wu = name.starts_with("briowu");
    ShockTube tube = ryu_jones_tube(brio_wu ? "5a" : name.substr(0, 2));
    if (brio_wu) tube.problem.gamma = 2;
    const RiemannSolution solution = solve_mhd(
        tube.problem, name.ends_with("compound") ? MhdBranch::compound : MhdBranch::regular);

    std::size_t count = 0;
    for (const Row& row : waves) {
      if (row[0] != name) continue;
      const Wave& wave = solution.waves.at(count++);
      worst_speed = worse(worst_speed, std::abs(wave.left().speed - std::stod(row[4])));
      worst_speed = worse(worst_speed, std::abs(wave.right().speed - std::stod(row[5])));
    }
    EXPECT_EQ(count, solution.waves.size());
    for (const Row& row : states) {
      if (row[0] != name || row[1] == "0") continue;
      const FluidState& state = solution.waves.at(std::stoul(row[1]) - 1).right().state;
      worst_state = worse(worst_state, difference(state, row, 2));
    }
    for (const Row& row : read_rows("shocktubes/profiles/" + name + ".csv")) {
      const FluidState state = solution.at(std::stod(row[0]) / tube.end_time);
      worst_profile = worse(worst_profile, difference(state, row, 1));
    }
  }
  // The stored solutions conserve to 5e-9, and a difference counts up to ten times.
  expect_below("states", worst_state, 1e-6);
  expect_below("wave speeds", worst_speed, 1e-6);
  // Interpolation within a fan, which is worst where the field is switched off.
  expect_below("profiles", worst_profile, 1e-4);
}

TEST(OutsideTubes, MatchThePublishedStates) {
  double worst = 0;
  for (const Row& row : read_rows("shocktubes/published_states.csv")) {
    if (row[0] != "1a" && row[0] != "2a") continue;  // the others have fewer digits, or misprints
    const RiemannSolution solution = solve_mhd(ryu_jones_tube(row[0]).problem);
    worst =
        worse(worst, difference(solution.waves.at(std::stoul(row[1]) - 1).right().state, row, 2));
  }
  EXPECT_GT(worst, 0);
  expect_below("published states of 1a and 2a", worst, 1e-4);  // they have five digits
}

/// The mean of |ln(density / stored)| over 0.01 < r < 0.8, in equal steps of ln r.
double density_difference(const EvrardCollapse& sphere, const std::string& name) {
  std::vector<RadialState> stored;
  for (const Row& row : read_rows(name)) stored.push_back({std::stod(row[0]), std::stod(row[1])});
  const auto density_at = [](const std::vector<RadialState>& profile, double radius) {
    const auto above = std::ranges::upper_bound(profile, radius, {}, &RadialState::radius);
    const RadialState& below = *(above - 1);
    return std::lerp(below.density, above->density,
                     (radius - below.radius) / (above->radius - below.radius));
  };
  const std::vector<RadialState> profile = sphere.profile();
  double sum = 0;
  for (int i = 0; i < 200; ++i) {
    const double radius = 0.01 * std::pow(80, i / 199.0);
    sum += std::abs(std::log(density_at(profile, radius) / density_at(stored, radius)));
  }
  return sum / 200;
}

TEST(OutsideEvrard, HasTheSameProfiles) {
  // The two grid codes differ from the stored Lagrangian run by 0.9% and 1.3% away from the shock,
  // which is included here.
  EvrardCollapse sphere(1000);
  sphere.advance_to(0.778);
  expect_below("PPM", density_difference(sphere, "curves/evrard_ppm_t0.778.csv"), 0.03);
  sphere.advance_to(0.8);
  expect_below("HydroCode1D", density_difference(sphere, "curves/evrard_hydrocode1d_t0.8.csv"),
               0.03);
  expect_below("Lagrangian", density_difference(sphere, "curves/evrard_lagrangian_t0.8.csv"), 0.01);
}

TEST(OutsideEvrard, HasTheSameEnergies) {
  EvrardCollapse sphere(1000);
  double worst = 0;
  for (const Row& row : read_rows("curves/evrard_lagrangian_energies.csv")) {
    sphere.advance_to(std::stod(row[0]));
    const SphereEnergies energies = sphere.energies();
    worst = worse(worst, std::abs(energies.kinetic - std::stod(row[1])));
    worst = worse(worst, std::abs(energies.thermal - std::stod(row[2])));
    worst = worse(worst, std::abs(energies.potential - std::stod(row[3])));
  }
  // The stored curves move by 0.004 from 1000 to 2000 shells, so they err by as much, and a run
  // with 1000 shells by twice that.
  expect_below("energies", worst, 0.012);
}

}  // namespace
}  // namespace parallax::reference
