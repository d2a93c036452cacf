#include "engine/app/trace_fields.hpp"

#include <numeric>

#include "base/hdf5.hpp"
#include "base/io/pending_file.hpp"
#include "engine/particles/entries.hpp"

namespace parallax::run {
namespace {

constexpr std::int32_t kTraceFormatVersion = 1;

template <class Number>
void flatten(Number value, std::vector<double>& values) {
  values.push_back(static_cast<double>(value));
}
template <class Number>
void flatten(const Vec3<Number>& value, std::vector<double>& values) {
  for (int axis = 0; axis < 3; ++axis) flatten(value[axis], values);
}

struct FieldWriter {
  const hdf5::Object& group;

  template <class Row, class Pick = std::identity>
  void operator()(const char* name, const std::vector<Row>& rows, Pick pick = {}) const {
    if (rows.empty()) return;
    std::vector<double> values;
    for (const Row& row : rows) flatten(std::invoke(pick, row), values);
    group.write_dataset(name, {rows.size(), values.size() / rows.size()}, values.data());
  }
};

/// A member has a row for every particle, with zeros for the types that lack it.
void dump_records(const hdf5::Object& group, const Particles& particles) {
  const std::vector<std::uint8_t> types = exec::download(particles.type.view());
  HostRecords records(particles, 0, particles.size());
  HostParticle particle = records.cursor();
  for (const Fields::Record& record : particles.fields->records()) {
    for (const FieldDeclaration& member : record.members) {
      std::vector<double> values(types.size() * member.columns);
      for (particle.number = 0; particle.number < particles.size(); ++particle.number) {
        if (!includes(record.types, types[particle.number])) continue;
        const std::byte* bytes = particle.bytes_of(record.id) + member.offset;
        for (std::size_t k = 0; k < member.columns; ++k)
          values[particle.number * member.columns + k] =
              member.load(bytes + k * member.column_bytes);
      }
      group.write_dataset(member.name, {types.size(), member.columns}, values.data());
    }
  }
}

/// Writes the values that a mere difference in rounding may change by any amount.
void dump_structure(const FieldWriter& write, const std::vector<Position>& positions,
                    const Particles& particles, exec::View<const TreeSample> on_device) {
  std::vector<Index> order(positions.size());
  std::iota(order.begin(), order.end(), 0);
  write("order", order);
  write("position_low_bits", positions, [](const Position& x) {
    constexpr std::int64_t kLow = 0xFFFFFFFF;
    return Position{x.x & kLow, x.y & kLow, x.z & kLow};
  });
  write("work", exec::download(particles.work.view()));
  const std::vector<TreeSample> samples = exec::download(on_device);
  write("tree.mass", samples, &TreeSample::mass);
  write("tree.spread", samples, &TreeSample::spread);
  write("tree.centre", samples, &TreeSample::centre);
  write("tree.low", samples, &TreeSample::low);
  write("tree.high", samples, &TreeSample::high);
}

}  // namespace

void dump_fields(const std::filesystem::path& path, const StageState& state,
                 exec::View<const TreeSample> samples) {
  Particles& particles = state.particles;
  const Frame& frame = particles.frame;
  const io::PendingFile pending(path);
  hdf5::naming_file(path, [&] {
    hdf5::Object file = hdf5::Object::create_file(pending.partial());
    file.set_attribute("format_version", kTraceFormatVersion);
    file.set_attribute("time", state.time);
    const Vec3d sides = frame.periodic ? frame.sides() : Vec3d{};
    file.set_array_attribute<double>("box", std::array{sides.x, sides.y, sides.z});
    const std::vector<std::uint64_t> ids = exec::download(particles.id.view());
    if (!ids.empty()) {
      file.write_dataset("id", {ids.size()}, ids.data());
      const std::vector<Position> positions = exec::download(particles.position.view());
      const hdf5::Object fields = file.create_group("fields");
      const FieldWriter write{fields};
      write("position", positions, [&](const Position& x) { return frame.to_space(x); });
      particles.for_each_column([&](std::string_view name, const auto& column) {
        const bool elsewhere = name == "position" || name == "id" || name == "work";
        if (!elsewhere) write(std::string(name).c_str(), exec::download(column.view()));
      });
      dump_records(fields, particles);
      dump_structure({file.create_group("structure")}, positions, particles, samples);
    }
    file.close();
  });
  pending.commit();
}

}  // namespace parallax::run
