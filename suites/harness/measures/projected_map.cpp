#include "suites/harness/measures/projected_map.hpp"

#include <algorithm>
#include <numbers>

#include "suites/harness/measures/particles.hpp"

namespace parallax::suites {

std::vector<double> project_mass(const io::ParticleSet& snapshot, const MapFrame& frame) {
  const double box = cube_side(snapshot);
  const double pixel = frame.width / frame.pixels;
  const io::ParticleArrays& particles = snapshot.particles;
  const bool wraps = frame.width >= box;
  std::vector<double> map(static_cast<std::size_t>(frame.pixels) * frame.pixels);
  const auto add = [&](double x, double y, double mass) {
    if (!wraps && (std::min(x, y) < 0 || std::max(x, y) >= frame.pixels)) return;
    map[wrapped_cell(y, frame.pixels) * frame.pixels + wrapped_cell(x, frame.pixels)] +=
        mass / (pixel * pixel);
  };
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const auto offset = [&](int axis) {
      return std::remainder(particles.coordinates[i][axis] - frame.centre[axis], box);
    };
    if (std::abs(offset(2)) > frame.width / 2) continue;
    const double x = offset(0) / pixel + (frame.pixels - 1) / 2.0;
    const double y = offset(1) / pixel + (frame.pixels - 1) / 2.0;
    const double left = std::floor(x), right_share = x - left;
    const double low = std::floor(y), high_share = y - low;
    const double mass = particles.masses[i];
    add(left, low, mass * (1 - right_share) * (1 - high_share));
    add(left + 1, low, mass * right_share * (1 - high_share));
    add(left, low + 1, mass * (1 - right_share) * high_share);
    add(left + 1, low + 1, mass * right_share * high_share);
  }
  return map;
}

std::vector<double> project_gas(const io::ParticleSet& snapshot, const MapFrame& frame) {
  const double box = cube_side(snapshot);
  const double pixel = frame.width / frame.pixels;
  const io::ParticleArrays& particles = snapshot.particles;
  std::vector<double> map(static_cast<std::size_t>(frame.pixels) * frame.pixels);
  std::array<std::vector<double>, 2> shares;
  for (std::size_t i = 0, gas = 0; i < particles.size(); ++i) {
    if (particles.types[i] != 0) continue;
    const double width =
        std::numbers::sqrt2 * particles.gas_supports.at(gas++) / kDeviationsPerSupport;
    const auto share_below = [&](int axis, double edge) {
      const double at = std::remainder(particles.coordinates[i][axis] - frame.centre[axis], box);
      return std::erf((edge - frame.width / 2 - at) / width) / 2;
    };
    const auto share_inside = [&](int axis) {
      return share_below(axis, frame.width) - share_below(axis, 0);
    };
    if (share_inside(0) * share_inside(1) * share_inside(2) < 1e-6) continue;
    for (int axis = 0; axis < 2; ++axis) {
      shares[axis].clear();
      for (int n = 0; n < frame.pixels; ++n)
        shares[axis].push_back(share_below(axis, (n + 1) * pixel) - share_below(axis, n * pixel));
    }
    const double column = particles.masses[i] * share_inside(2) / (pixel * pixel);
    for (int y = 0; y < frame.pixels; ++y) {
      for (int x = 0; shares[1][y] > 0 && x < frame.pixels; ++x)
        map[y * frame.pixels + x] += column * shares[1][y] * shares[0][x];
    }
  }
  return map;
}

double map_difference(const std::vector<double>& map, const std::vector<double>& reference) {
  if (map.size() != reference.size()) throw RunError("cannot compare maps of different sizes");
  double difference = 0;
  double total = 0;
  for (std::size_t i = 0; i < map.size(); ++i) {
    difference += std::abs(map[i] - reference[i]);
    total += reference[i];
  }
  return difference / total;
}

}  // namespace parallax::suites
