#include "engine/io/transfer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/errors.hpp"
#include "engine/exec/reduce.hpp"

namespace parallax::run {
namespace {

constexpr Index kPiece = 1 << 16;

template <class From, class To, class Convert>
void upload_converted(std::vector<From> values, exec::Buffer<To>& buffer, const Convert& convert) {
  buffer.reset(std::ssize(values));
  std::vector<To> piece;
  for (Index first = 0; first < buffer.size(); first += kPiece) {
    piece.resize(std::min(kPiece, buffer.size() - first));
    for (std::size_t i = 0; i < piece.size(); ++i) piece[i] = convert(values[first + i]);
    exec::upload<To>(piece, buffer.view().part(first, std::ssize(piece)));
  }
}

template <class T>
std::array<T, 3> to_array(const Vec3<T>& v) {
  return {v.x, v.y, v.z};
}

struct TypeTally {
  LocalIndex counts[kParticleTypes]{};

  PARALLAX_KERNEL void merge(const TypeTally& other) {
    for (int type = 0; type < kParticleTypes; ++type) counts[type] += other.counts[type];
  }
};

struct CountTypes {
  static constexpr const char* kName = "count types";
  exec::View<const std::uint8_t> type;

  PARALLAX_KERNEL TypeTally operator()(Index i) const {
    TypeTally tally;
    for (int kind = 0; kind < kParticleTypes; ++kind) tally.counts[kind] = type[i] == kind ? 1 : 0;
    return tally;
  }
};

}  // namespace

io::TypeCounts count_types(const Particles& particles) {
  io::TypeCounts counts{};
  std::ranges::copy(exec::reduce(particles.size(), CountTypes{particles.type.view()}).counts,
                    counts.begin());
  return counts;
}

Particles upload_particles(io::ParticleArrays& arrays, const Frame& frame, double a) {
  if (std::ssize(arrays.ids) > kMostLocalParticles) {
    throw InputError("{} particles on one rank, and the limit is {}: use more ranks", arrays.size(),
                     kMostLocalParticles);
  }
  Particles particles;
  particles.frame = frame;
  arrays.accelerations = decltype(arrays.accelerations)();
  upload_converted(std::move(arrays.coordinates), particles.position,
                   [&](const auto& x) { return frame.to_position({x[0], x[1], x[2]}); });
  upload_converted(std::move(arrays.velocities), particles.velocity,
                   [to_momentum = std::pow(a, 1.5)](const auto& v) {
                     return (Vec3d{v[0], v[1], v[2]} * to_momentum).template as<float>();
                   });
  upload_converted(std::move(arrays.masses), particles.mass, std::identity());
  upload_converted(std::move(arrays.ids), particles.id, std::identity());
  upload_converted(std::move(arrays.types), particles.type, std::identity());
  return particles;
}

void upload_gas(io::ParticleArrays& arrays, const GasUnits& units, bool mhd, Particles& particles) {
  std::size_t next = 0;
  upload_converted(exec::download(particles.type.view()), particles.gas, [&](std::uint8_t type) {
    GasState gas{};
    if (type == kGasType)
      gas.energy = static_cast<float>(arrays.gas_energies[next++] * units.energy);
    return gas;
  });
  arrays.gas_energies = decltype(arrays.gas_energies)();
  if (!mhd) return;
  next = 0;
  upload_converted(exec::download(particles.type.view()), particles.magnetism,
                   [&](std::uint8_t type) {
                     MagneticState magnet{};
                     if (type != kGasType) return magnet;
                     const auto& [x, y, z] = arrays.gas_fields[next++];
                     magnet.field = (Vec3d{x, y, z} * units.field).as<float>();
                     return magnet;
                   });
  arrays.gas_fields = decltype(arrays.gas_fields)();
}

void turn_entropies_into_energies(Particles& particles, double gamma, double a) {
  for (Index first = 0; first < particles.size(); first += kPiece) {
    const auto piece = particles.gas.view().part(first, std::min(kPiece, particles.size() - first));
    std::vector<GasState> gas = exec::download(piece);
    for (GasState& one : gas) {
      one.energy = static_cast<float>(one.energy * std::pow(one.density / (a * a * a), gamma - 1) /
                                      (gamma - 1));
    }
    exec::upload<GasState>(gas, piece);
  }
}

void download_gas(const Particles& particles, Index first, const GasUnits& units,
                  bool with_divergences, io::ParticleArrays& arrays) {
  const auto piece = [&](const auto& field) {
    return exec::download(field.size() > 0 ? field.view().part(first, std::ssize(arrays.ids))
                                           : field.view());
  };
  const std::vector<GasState> gas = piece(particles.gas);
  const std::vector<MagneticState> magnetism = piece(particles.magnetism);
  for (std::size_t i = 0; i < gas.size(); ++i) {
    if (arrays.types[i] != kGasType) continue;
    arrays.gas_energies.push_back(static_cast<float>(gas[i].energy / units.energy));
    arrays.gas_densities.push_back(gas[i].density);
    arrays.gas_supports.push_back(gas[i].support);
    if (magnetism.empty()) continue;
    const Vec3d field = magnetism[i].field.as<double>() * (gas[i].density / units.field);
    arrays.gas_fields.push_back(to_array(field.as<float>()));
    if (with_divergences)
      arrays.gas_field_divergences.push_back(
          static_cast<float>(magnetism[i].divergence / units.field));
  }
}

io::ParticleArrays download_particles(const Particles& particles, Index first, Index count,
                                      double a, bool with_accelerations) {
  const auto piece = [&](const auto& field) {
    return exec::download(field.view().part(first, count));
  };
  io::ParticleArrays arrays;
  arrays.masses = piece(particles.mass);
  arrays.ids = piece(particles.id);
  arrays.types = piece(particles.type);
  for (const Position& position : piece(particles.position)) {
    arrays.coordinates.push_back(to_array(particles.frame.to_space(position)));
  }
  const double to_stored = std::pow(a, -1.5);
  for (const Vec3f& velocity : piece(particles.velocity)) {
    arrays.velocities.push_back(to_array((velocity.as<double>() * to_stored).as<float>()));
  }
  if (!with_accelerations) return arrays;
  const std::vector<Vec3f> on_mesh = piece(particles.mesh_acceleration);
  const std::vector<Vec3f> from_tree = piece(particles.short_acceleration);
  for (Index i = 0; i < count; ++i) {
    const Vec3d comoving = on_mesh[i].as<double>() + from_tree[i].as<double>();
    arrays.accelerations.push_back(to_array((comoving * (1 / (a * a))).as<float>()));
  }
  return arrays;
}

}  // namespace parallax::run
