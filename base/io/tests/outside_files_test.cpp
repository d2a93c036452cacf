#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/io/particle_arrays.hpp"

namespace parallax::io {
namespace {

// Masses and velocities are kept as floats, which round at 6e-8.
constexpr double kRounding = 2e-7;

void expect_masses_and_positions(const ParticleArrays& particles, const nlohmann::json& wanted) {
  std::map<std::string, int> counts;
  std::map<std::string, double> masses;
  std::array<double, 3> moment{};
  std::vector<double> places;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    ++counts[std::to_string(particles.types[i])];
    masses[std::to_string(particles.types[i])] += particles.masses[i];
    for (int axis = 0; axis < 3; ++axis) {
      moment[axis] += particles.masses[i] * places.emplace_back(particles.coordinates[i][axis]);
    }
  }
  EXPECT_EQ(nlohmann::json(counts), wanted["count_by_type"]);
  for (const auto& [type, mass] : masses)
    EXPECT_NEAR(mass / wanted["mass_by_type"][type].get<double>(), 1, kRounding);
  EXPECT_EQ(std::ranges::min(places), wanted["pos_min"]);
  EXPECT_EQ(std::ranges::max(places), wanted["pos_max"]);
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_NEAR(moment[axis] / wanted["total_mass"].get<double>(), wanted["centre_of_mass"][axis],
                kRounding * std::ranges::max(places));
  }
}

void expect_motion_and_ids(const ParticleArrays& particles, const nlohmann::json& wanted) {
  double energy = 0;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    for (const double v : particles.velocities.at(i)) energy += particles.masses[i] * v * v / 2;
  }
  EXPECT_NEAR(energy, wanted["half_m_v2"], kRounding * energy);
  EXPECT_EQ(std::ranges::min(particles.ids), wanted["id_min"]);
  EXPECT_EQ(std::ranges::max(particles.ids), wanted["id_max"]);
  EXPECT_EQ(std::reduce(particles.ids.begin(), particles.ids.end()), wanted["id_sum"]);
}

TEST(OutsideFiles, ReadToTheirChecksums) {
  const std::filesystem::path folder = PARALLAX_OUTSIDE_DATA "/ics";
  const auto checksums = nlohmann::json::parse(std::ifstream(folder / "checksums.json"));
  int compared = 0;
  for (const auto& [name, wanted] : checksums.items()) {
    // The members of a set are judged together, under the name "BASE (all files)".
    if (wanted.value("/header/num_files"_json_pointer, 1) > 1) continue;
    SCOPED_TRACE(name);
    const ParticleArrays particles =
        read_snapshot(folder / name.substr(0, name.find(' ')), {.velocities = Need::kIfThere})
            .particles;
    expect_masses_and_positions(particles, wanted);
    if (wanted.contains("id_sum")) expect_motion_and_ids(particles, wanted);
    if (wanted.contains("u_min_max")) {
      ASSERT_FALSE(particles.gas_energies.empty());
      EXPECT_EQ(std::ranges::min(particles.gas_energies), wanted["u_min_max"][0].get<float>());
      EXPECT_EQ(std::ranges::max(particles.gas_energies), wanted["u_min_max"][1].get<float>());
    }
    ++compared;
  }
  EXPECT_EQ(compared, 10);
}

}  // namespace
}  // namespace parallax::io
