#include "engine/app/trace_fields.hpp"

#include <numeric>

#include "base/hdf5.hpp"
#include "base/io/pending_file.hpp"

namespace parallax::run {
namespace {

constexpr std::int32_t kTraceFormatVersion = 1;
constexpr int kAnyType = -1;

template <class Number>
void flatten(Number value, std::vector<double>& values) {
  values.push_back(static_cast<double>(value));
}
template <class Number>
void flatten(const Vec3<Number>& value, std::vector<double>& values) {
  for (int axis = 0; axis < 3; ++axis) flatten(value[axis], values);
}
void flatten(const Composition& value, std::vector<double>& values) {
  values.insert(values.end(), std::begin(value.of), std::end(value.of));
}

struct FieldWriter {
  const hdf5::Object& group;
  const std::vector<std::uint8_t>& types;
  int type = kAnyType;  ///< Others have zeros.

  template <class Row, class Pick = std::identity>
  void operator()(const char* name, const std::vector<Row>& rows, Pick pick = {}) const {
    if (rows.empty()) return;
    std::vector<double> values;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto value = std::invoke(pick, rows[i]);
      flatten(type == kAnyType || types[i] == type ? value : decltype(value){}, values);
    }
    group.write_dataset(name, {rows.size(), values.size() / rows.size()}, values.data());
  }
};

void dump_gas(const FieldWriter& write, const Particles& particles) {
  const std::vector<GasState> gas = exec::download(particles.gas.view());
  write("gas.support", gas, &GasState::support);
  write("gas.density", gas, &GasState::density);
  write("gas.slope", gas, &GasState::slope);
  write("gas.divergence", gas, &GasState::divergence);
  write("gas.alpha", gas, &GasState::alpha);
  write("gas.viscosity", gas, &GasState::viscosity);
  write("gas.conduction", gas, &GasState::conduction);
  write("gas.acceleration", gas, &GasState::acceleration);
  write("gas.expansion", gas, &GasState::expansion);
  write("gas.heating", gas, &GasState::heating);
  write("gas.signal", gas, &GasState::signal);
  write("gas.energy", gas, &GasState::energy);
  const std::vector<MagneticState> magnetism = exec::download(particles.magnetism.view());
  write("magnetism.field", magnetism, &MagneticState::field);
  write("magnetism.cleaning", magnetism, &MagneticState::cleaning);
  write("magnetism.field_rate", magnetism, &MagneticState::field_rate);
  write("magnetism.cleaning_rate", magnetism, &MagneticState::cleaning_rate);
  write("magnetism.divergence", magnetism, &MagneticState::divergence);
}

void dump_baryons(FieldWriter write, const Particles& particles) {
  write("composition", exec::download(particles.composition.view()));
  const std::vector<BaryonState> states = exec::download(particles.baryons.view());
  const auto of = [&](const char* name, auto part, auto member) {
    write(name, states, [=](const BaryonState& state) { return state.*part.*member; });
  };
  write.type = kGasType;
  of("gas.updated", &BaryonState::gas, &InterstellarState::updated);
  of("gas.star_formation_rate", &BaryonState::gas, &InterstellarState::star_formation_rate);
  of("gas.electrons", &BaryonState::gas, &InterstellarState::electrons);
  of("gas.wind_time", &BaryonState::gas, &InterstellarState::wind_time);
  of("gas.star_mass", &BaryonState::gas, &InterstellarState::star_mass);
  of("gas.children", &BaryonState::gas, &InterstellarState::children);
  of("gas.unborn", &BaryonState::gas, &InterstellarState::unborn);
  write.type = kStarType;
  of("star.birth", &BaryonState::star, &StarState::birth);
  of("star.returned_age", &BaryonState::star, &StarState::returned_age);
  of("star.initial_mass", &BaryonState::star, &StarState::initial_mass);
  of("star.radius", &BaryonState::star, &StarState::radius);
  write.type = kBlackHoleType;
  of("hole.updated", &BaryonState::hole, &BlackHoleState::updated);
  of("hole.mass", &BaryonState::hole, &BlackHoleState::mass);
  of("hole.rate", &BaryonState::hole, &BlackHoleState::rate);
  of("hole.radius", &BaryonState::hole, &BlackHoleState::radius);
  of("hole.sound", &BaryonState::hole, &BlackHoleState::sound);
  of("hole.jump", &BaryonState::hole, &BlackHoleState::jump);
  of("hole.bin", &BaryonState::hole, &BlackHoleState::bin);
}

/// What rounding alone may change by any amount.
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
  const Particles& particles = state.particles;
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
      const std::vector<std::uint8_t> types = exec::download(particles.type.view());
      const std::vector<Position> positions = exec::download(particles.position.view());
      const hdf5::Object fields = file.create_group("fields");
      const FieldWriter write{fields, types};
      write("type", types);
      write("position", positions, [&](const Position& x) { return frame.to_space(x); });
      write("velocity", exec::download(particles.velocity.view()));
      write("mass", exec::download(particles.mass.view()));
      write("bin", exec::download(particles.bin.view()));
      write("mesh_acceleration", exec::download(particles.mesh_acceleration.view()));
      write("short_acceleration", exec::download(particles.short_acceleration.view()));
      dump_gas(write, particles);
      dump_baryons(write, particles);
      dump_structure({file.create_group("structure"), types}, positions, particles, samples);
    }
    file.close();
  });
  pending.commit();
}

}  // namespace parallax::run
