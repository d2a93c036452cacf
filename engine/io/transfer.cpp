#include "engine/io/transfer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/errors.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/particles/entries.hpp"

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

/// Consecutive particles on the host, with their records.
struct HostPiece {
  std::vector<std::uint8_t> types;
  std::vector<float> masses;
  HostParticle particle;

  /// Moves `particle` to each one of these types, and calls visit().
  template <class Visitor>
  void for_each(TypeSet chosen, const Visitor& visit) {
    for (particle.number = 0; particle.number < std::ssize(types); ++particle.number) {
      particle.mass = masses[particle.number];
      if (includes(chosen, types[particle.number])) visit();
    }
  }

  /// Likewise for each value that a dataset has for one type.
  template <class Visitor>
  void for_each_value(const Fields::FileField& dataset, int type, double a, const Visitor& visit) {
    particle.scale = dataset.scale(a);
    for_each(1U << type, [&] {
      for (particle.column = 0; std::cmp_less(particle.column, dataset.columns); ++particle.column)
        visit();
    });
  }
};

/// Calls visit(dataset, type) for what a snapshot has of the records.
template <class Visitor>
void for_each_written(const Fields& fields, const Visitor& visit) {
  for (const Fields::FileField& dataset : fields.datasets()) {
    for (int type = 0; dataset.write && dataset.is_written() && type < kParticleTypes; ++type) {
      if (includes(dataset.types & ~dataset.left_out, type)) visit(dataset, type);
    }
  }
}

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

void upload_records(const io::ParticleArrays& arrays, double time, double a, Particles& particles) {
  const Fields& fields = *particles.fields;
  if (fields.records().empty()) return;
  io::TypeCounts done{};
  for (Index first = 0; first < particles.size(); first += kEntryPiece) {
    const Index count = std::min(kEntryPiece, particles.size() - first);
    HostRecords records(particles, first, count);
    HostPiece piece{exec::download(particles.type.view().part(first, count)),
                    exec::download(particles.mass.view().part(first, count)), records.cursor()};
    piece.particle.time = time;
    for (const Fields::Record& record : fields.records()) {
      if (record.start) piece.for_each(record.types, [&] { record.start(piece.particle); });
    }
    for (const Fields::FileField& dataset : fields.datasets()) {
      for (int type = 0; dataset.read && dataset.is_read() && type < kParticleTypes; ++type) {
        const std::span<const float> values = arrays.values(type, dataset.name);
        if (values.empty() || !includes(dataset.types, type)) continue;
        std::size_t next = done[type] * dataset.columns;
        piece.for_each_value(dataset, type, a,
                             [&] { dataset.read(piece.particle, values[next++]); });
      }
    }
    for (const std::uint8_t type : piece.types) ++done[type];
    records.upload(particles);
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

io::Contents snapshot_contents(const Fields& fields) {
  io::Contents contents{fields.writes("Acceleration")};
  for_each_written(fields, [&](const Fields::FileField& dataset, int type) {
    contents.fields.push_back({type, dataset.field()});
  });
  return contents;
}

void append_particles(const Particles& particles, double a, io::SnapshotWriter& writer) {
  const Fields& fields = *particles.fields;
  for (Index first = 0; first < particles.size(); first += kEntryPiece) {
    const Index count = std::min(kEntryPiece, particles.size() - first);
    io::ParticleArrays arrays =
        download_particles(particles, first, count, a, fields.writes("Acceleration"));
    HostRecords records(particles, first, count);
    HostPiece piece{arrays.types, arrays.masses, records.cursor()};
    for_each_written(fields, [&](const Fields::FileField& dataset, int type) {
      arrays.others.push_back({{type, dataset.field()}});
      piece.for_each_value(dataset, type, a, [&] {
        arrays.others.back().values.push_back(static_cast<float>(dataset.write(piece.particle)));
      });
    });
    writer.append(arrays);
  }
}

}  // namespace parallax::run
