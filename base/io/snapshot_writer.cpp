#include "base/io/snapshot_writer.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/snapshot/dialects/parallax.hpp"

namespace parallax::io {
namespace {

enum FieldName : std::uint8_t {
  kCoordinates,
  kVelocities,
  kMasses,
  kIds,
  kInternalEnergy,
  kAcceleration,
  kDensity,
  kSmoothingLength,
  kMagneticField,
  kMagneticDivergence
};

constexpr std::array kFields{
    Field{"Coordinates", 3, 1, -1, 1, 0, 0},   Field{"Velocities", 3, 0.5, 0, 0, 0, 1},
    Field{"Masses", 1, 0, -1, 0, 1, 0},        Field{"ParticleIDs", 1, 0, 0, 0, 0, 0},
    Field{"InternalEnergy", 1, 0, 0, 0, 0, 2}, Field{"Acceleration", 3, 0, 1, -1, 0, 2},
    Field{"Density", 1, -3, 2, -3, 1, 0},      Field{"SmoothingLength", 1, 1, -1, 1, 0, 0},
    Field{"MagneticField", 3, 0, 0, 0, 0, 0},  Field{"MagneticDivergence", 1, -1, 1, -1, 0, 0}};

std::size_t dataset_of(int type, FieldName field) { return type * kFields.size() + field; }

std::size_t dataset_of(BaryonKey key) {
  return kParticleTypes * kFields.size() +
         (std::ranges::find(kBaryonKeys, key) - kBaryonKeys.begin());
}

std::string group_name(int type) { return fmt::format("PartType{}", type); }

template <class T>
std::uint64_t reserve_field(const hdf5::Object& group, const Field& field, hsize_t rows,
                            const SnapshotHeader& header) {
  std::vector<hsize_t> shape{rows};
  if (field.columns > 1) shape.push_back(field.columns);
  const hdf5::Object dataset = group.reserve_dataset(field.name, hdf5::native_type<T>(), shape);
  const UnitSystem units = header.code_units ? UnitSystem{1, 1, 1} : kEngineUnits;
  const double a = header.cosmology ? field.a : 0;
  const double h = header.cosmology ? field.h : 0;
  const double to_cgs = field.factor * std::pow(units.length_cm, field.length) *
                        std::pow(units.mass_g, field.mass) *
                        std::pow(units.velocity_cm_per_s, field.velocity);
  dataset.set_attribute("a_scaling", a);
  dataset.set_attribute("h_scaling", h);
  dataset.set_attribute("length_scaling", field.length);
  dataset.set_attribute("mass_scaling", field.mass);
  dataset.set_attribute("velocity_scaling", field.velocity);
  dataset.set_attribute("to_cgs", to_cgs);
  // The same in the form that pynbody reads.
  dataset.set_attribute("aexp-scale-exponent", a);
  dataset.set_attribute("h-scale-exponent", h);
  dataset.set_attribute("CGSConversionFactor", to_cgs);
  dataset.set_text_attribute(
      "VarDescription",
      fmt::format("In units of U_L^{} U_M^{} U_V^{} .", field.length, field.mass, field.velocity));
  return dataset.address();
}

void write_box_and_cosmology(const hdf5::Object& group, const SnapshotHeader& header) {
  if (header.box[0] == header.box[1] && header.box[0] == header.box[2]) {
    group.set_attribute("BoxSize", header.box[0]);
  } else {
    group.set_array_attribute<double>("BoxSize", header.box);
  }
  if (!header.cosmology) return;
  group.set_attribute("Omega0", header.cosmology->omega_m);
  group.set_attribute("OmegaLambda", 1 - header.cosmology->omega_m);
  group.set_attribute("OmegaBaryon", header.cosmology->omega_b);
  group.set_attribute("HubbleParam", header.cosmology->h);
}

void write_header(const hdf5::Object& file, const SnapshotHeader& header,
                  const TypeCounts& counts) {
  const hdf5::Object group = file.create_group("Header");
  group.set_array_attribute<std::uint64_t>("NumPart_ThisFile", counts);
  group.set_array_attribute<std::uint64_t>("NumPart_Total", counts);
  group.set_array_attribute<double>("MassTable", std::array<double, kParticleTypes>{});
  group.set_attribute("Time", header.time);
  group.set_attribute("Redshift", header.cosmology ? 1 / header.time - 1 : 0.0);
  group.set_attribute("NumFilesPerSnapshot", std::int32_t{1});
  group.set_attribute("ParallaxFormatVersion", std::int32_t{snapshot::kFormatVersion});
  write_box_and_cosmology(group, header);

  const hdf5::Object parameters = file.create_group("Parameters");
  write_box_and_cosmology(parameters, header);
  const UnitSystem units = header.code_units ? UnitSystem{1, 1, 1} : kEngineUnits;
  parameters.set_attribute("UnitLength_in_cm", units.length_cm);
  parameters.set_attribute("UnitMass_in_g", units.mass_g);
  parameters.set_attribute("UnitVelocity_in_cm_per_s", units.velocity_cm_per_s);
  parameters.set_attribute("GravityConstantInternal", header.code_units ? 1.0 : 0.0);
  if (!header.softening.empty())
    parameters.set_array_attribute<double>("ParallaxSoftening", header.softening);
  parameters.set_attribute("ComovingIntegrationOn", std::int32_t{header.cosmology.has_value()});
  // Under its usual name, yt would take the snapshot for a cosmological one.
  if (header.unit_h && !header.cosmology && !header.code_units)
    parameters.set_attribute("ParallaxUnitH", *header.unit_h);
  if (header.periodic)
    parameters.set_attribute("PeriodicBoundariesOn", std::int32_t{*header.periodic});
  if (header.gamma && counts[kGasType] > 0)
    parameters.set_attribute("ParallaxGamma", *header.gamma);
}

SharedFile::LayOut layout_of(const SnapshotHeader& header, TypeCounts counts,
                             const Contents& contents, const Ranks& ranks) {
  for (std::uint64_t& count : counts) count = ranks.total(count);
  return [=](const hdf5::Object& file) {
    write_header(file, header, counts);
    std::vector<std::uint64_t> addresses(kParticleTypes * kFields.size() + kBaryonKeys.size());
    for (int type = 0; type < kParticleTypes; ++type) {
      if (counts[type] == 0) continue;
      const hdf5::Object group = file.create_group(group_name(type));
      const auto reserve = [&]<class T>(FieldName field, T /*kind*/) {
        addresses[dataset_of(type, field)] =
            reserve_field<T>(group, kFields[field], counts[type], header);
      };
      reserve(kCoordinates, double{});
      reserve(kVelocities, float{});
      reserve(kMasses, float{});
      reserve(kIds, std::uint64_t{});
      if (contents.accelerations) reserve(kAcceleration, float{});
      for (const BaryonKey& key : contents.baryons) {
        if (key.first == type)
          addresses[dataset_of(key)] = reserve_field<float>(
              group, field_of(key, header.cosmology.has_value()), counts[type], header);
      }
      if (type != 0) continue;
      if (contents.energies) reserve(kInternalEnergy, float{});
      if (contents.densities) reserve(kDensity, float{});
      if (contents.densities) reserve(kSmoothingLength, float{});
      if (contents.fields) reserve(kMagneticField, float{});
      if (contents.field_divergences) reserve(kMagneticDivergence, float{});
    }
    return addresses;
  };
}

}  // namespace

TypeCounts count_types(const ParticleArrays& particles) {
  TypeCounts counts{};
  for (const std::uint8_t type : particles.types) ++counts.at(type);
  return counts;
}

SnapshotWriter::SnapshotWriter(const std::filesystem::path& path, const SnapshotHeader& header,
                               const TypeCounts& counts, const Contents& contents,
                               const Ranks& ranks)
    : file_(path, ranks, layout_of(header, counts, contents, ranks)), next_(counts) {
  ranks.add_up_before(next_);
}

void SnapshotWriter::append(const ParticleArrays& piece) {
  std::array<std::vector<std::size_t>, kParticleTypes> by_type;
  for (std::size_t i = 0; i < piece.size(); ++i) by_type.at(piece.types[i]).push_back(i);
  const auto write_gas = [&]<class Row>(FieldName field, const std::vector<Row>& rows) {
    file_.write<Row>(dataset_of(0, field), next_[0], rows);
  };
  write_gas(kInternalEnergy, piece.gas_energies);
  write_gas(kDensity, piece.gas_densities);
  write_gas(kSmoothingLength, piece.gas_supports);
  write_gas(kMagneticField, piece.gas_fields);
  write_gas(kMagneticDivergence, piece.gas_field_divergences);
  for (const auto& [key, values] : piece.baryons)
    file_.write<float>(dataset_of(key), next_[key.first] * field_of(key).columns, values);
  for (int type = 0; type < kParticleTypes; ++type) {
    const std::vector<std::size_t>& chosen = by_type[type];
    const auto write = [&]<class Row>(FieldName field, const std::vector<Row>& values) {
      std::vector<Row> rows(values.empty() ? 0 : chosen.size());
      for (std::size_t j = 0; j < rows.size(); ++j) rows[j] = values[chosen[j]];
      file_.write<Row>(dataset_of(type, field), next_[type], rows);
    };
    write(kCoordinates, piece.coordinates);
    write(kVelocities, piece.velocities);
    write(kMasses, piece.masses);
    write(kIds, piece.ids);
    write(kAcceleration, piece.accelerations);
    next_[type] += chosen.size();
  }
}

void write_snapshot(const std::filesystem::path& path, const SnapshotHeader& header,
                    const ParticleArrays& particles) {
  Contents contents{!particles.accelerations.empty(), !particles.gas_energies.empty(),
                    !particles.gas_densities.empty(), !particles.gas_fields.empty(),
                    !particles.gas_field_divergences.empty()};
  for (const auto& field : particles.baryons) contents.baryons.push_back(field.first);
  SnapshotWriter writer(path, header, count_types(particles), contents, kOneProcess);
  writer.append(particles);
  writer.close();
  writer.publish();
}

}  // namespace parallax::io
