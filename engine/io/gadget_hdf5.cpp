#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/errors.hpp"
#include "engine/io/gadget_file.hpp"
#include "engine/io/snapshot_writer.hpp"

namespace parallax::io {
namespace {

// Codes disagree on the group that holds a value.
std::vector<double> find_values(const hdf5::Object& file, const std::string& name) {
  for (const char* group : {"Header", "Parameters", "Units"}) {
    if (!file.has(group)) continue;
    std::vector<double> values = file.open(group).attribute(name);
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
      throw InputError("{}/{} is not finite", group, name);
    }
    if (!values.empty()) return values;
  }
  return {};
}

double find_value(const hdf5::Object& file, const std::string& name) {
  const std::vector<double> values = find_values(file, name);
  return values.empty() ? 0 : values[0];
}

std::vector<std::uint64_t> find_counts(const hdf5::Object& file, const std::string& name) {
  std::vector<std::uint64_t> counts;
  for (const double count : find_values(file, name)) {
    if (count < 0 || count > 0x1p53) throw InputError("{} holds {}", name, count);
    counts.push_back(static_cast<std::uint64_t>(count));
  }
  return counts;
}

std::array<double, 3> read_box(const hdf5::Object& file) {
  const std::vector<double> sides = find_values(file, "BoxSize");
  if (sides.size() == 3) return {sides[0], sides[1], sides[2]};
  if (sides.size() > 1) throw InputError("BoxSize has {} values, not one or three", sides.size());
  const double side = sides.empty() ? 0 : sides[0];
  return {side, side, side};
}

std::optional<UnitSystem> read_units(const hdf5::Object& file) {
  if (const double length = find_value(file, "UnitLength_in_cm"); length > 0) {
    const auto stated_or = [&](const char* name, double usual) {
      const double value = find_value(file, name);
      return value > 0 ? value : usual;
    };
    return {{length, stated_or("UnitMass_in_g", kEngineUnits.mass_g),
             stated_or("UnitVelocity_in_cm_per_s", kEngineUnits.velocity_cm_per_s)}};
  }
  // SWIFT's names.
  const double length = find_value(file, "Unit length in cgs (U_L)");
  const double mass = find_value(file, "Unit mass in cgs (U_M)");
  const double time = find_value(file, "Unit time in cgs (U_t)");
  if (length > 0 && mass > 0 && time > 0) return {{length, mass, length / time}};
  return {};
}

/// SWIFT's Time is an age, its units have no h, and its velocities and energies scale otherwise
/// with a.
void adopt_swift_cosmology(const hdf5::Object& file, FileHeader& header) {
  if (!file.has("Cosmology") || !header.snapshot.units) return;
  const auto value = [&](const char* group, const char* name) {
    const std::vector<double> values =
        file.has(group) ? file.open(group).attribute(name) : std::vector<double>();
    return values.empty() ? 0 : values[0];
  };
  if (value("Cosmology", "Cosmological run") != 1) return;
  const double a = value("Cosmology", "Scale-factor"), h = value("Cosmology", "h");
  if (!(a > 0 && h > 0 && std::isfinite(a * h)))
    throw InputError("Cosmology lacks a positive Scale-factor or h");
  header.snapshot.time = a;
  header.snapshot.cosmology = {value("Cosmology", "Omega_m"), value("Cosmology", "Omega_b"), h};
  header.snapshot.omega_lambda = value("Cosmology", "Omega_lambda");
  header.snapshot.units->length_cm *= h;
  header.snapshot.units->mass_g *= h;
  header.velocity_factor = 1 / std::sqrt(a);
  header.energy_factor = std::pow(a, 3 - 3 * value("HydroScheme", "Adiabatic index"));
}

FileHeader read_file_header(const hdf5::Object& file) {
  if (!file.has("Header")) throw InputError("no /Header group, so not a GADGET HDF5 file");
  if (const double version = find_value(file, "ParallaxFormatVersion");
      version > kSnapshotFormatVersion) {
    throw InputError("format version {} needs a newer Parallax", version);
  }

  FileHeader header;
  header.snapshot.time = find_value(file, "Time");
  header.snapshot.box = read_box(file);
  header.snapshot.code_units = find_value(file, "GravityConstantInternal") == 1;
  if (!header.snapshot.code_units) header.snapshot.units = read_units(file);
  if (const double omega_m = find_value(file, "Omega0"); omega_m > 0) {
    header.snapshot.cosmology = {omega_m, find_value(file, "OmegaBaryon"),
                                 find_value(file, "HubbleParam")};
  }
  if (const auto lambda = find_values(file, "OmegaLambda"); !lambda.empty())
    header.snapshot.omega_lambda = lambda[0];
  adopt_swift_cosmology(file, header);
  header.snapshot.softening = find_values(file, "ParallaxSoftening");
  header.files_in_set =
      static_cast<int>(std::clamp(find_value(file, "NumFilesPerSnapshot"), 1.0, 1e9));

  header.in_file = find_counts(file, "NumPart_ThisFile");
  const std::size_t types = header.in_file.size();
  if (types == 0) throw InputError("Header/NumPart_ThisFile is missing");
  header.in_set = find_counts(file, "NumPart_Total");
  header.in_set.resize(types);
  std::vector<std::uint64_t> high_words = find_counts(file, "NumPart_Total_HighWord");
  high_words.resize(types);
  for (std::size_t type = 0; type < types; ++type) header.in_set[type] |= high_words[type] << 32;
  header.mass_table = find_values(file, "MassTable");
  header.mass_table.resize(types);
  return header;
}

/// The particles of one type in one file.
struct TypeGroup {
  hdf5::Object group;
  std::string name;
  std::uint64_t count;
  Rows taken;

  template <class Scalar, class Row>
  bool append(std::initializer_list<const char*> spellings, std::vector<Row>& rows,
              hsize_t rows_each = 1) const {
    const hsize_t columns =
        rows_each * sizeof(Row) / sizeof(Scalar);  // NOLINT(bugprone-sizeof-expression)
    for (const char* field : spellings) {
      if (!group.has(field)) continue;
      const hdf5::Object dataset = group.open(field);
      const std::vector<hsize_t> shape = dataset.shape();
      const hsize_t values = std::reduce(shape.begin(), shape.end(), hsize_t{1}, std::multiplies());
      if (shape.empty() || shape[0] != count || values != count * columns) {
        throw InputError("{}/{} has {} values in {} rows, but the header calls for {} x {}", name,
                         field, values, shape.empty() ? 0 : shape[0], count, columns);
      }
      const std::size_t before = rows.size();
      rows.resize(before + taken.count * rows_each);
      dataset.read_rows(taken.first, taken.count, reinterpret_cast<Scalar*>(&rows[before]));
      return true;
    }
    return false;
  }

  void require(bool found, const char* field) const {
    if (!found) throw InputError("{}/{} is missing", name, field);
  }
};

void append_particles(const hdf5::Object& file, const FileHeader& header, Needs needs, Share share,
                      ParticleArrays& particles) {
  const Rows own = share.of(std::reduce(header.in_file.begin(), header.in_file.end()));
  std::uint64_t start = 0;
  for (std::size_t type = 0; type < header.in_file.size(); start += header.in_file[type++]) {
    const Rows taken = own.within(start, header.in_file[type]);
    if (taken.count == 0) continue;
    if (type >= kParticleTypes) throw InputError("particle type {} is not supported", type);
    const std::string name = fmt::format("PartType{}", type);
    const TypeGroup group{file.open(name), name, header.in_file[type], taken};
    group.require(group.append<double>({"Coordinates"}, particles.coordinates), "Coordinates");
    const std::size_t total = particles.coordinates.size();
    const bool moves = group.append<float>({"Velocities", "Velocity"}, particles.velocities);
    group.require(moves || needs == Needs::kMassesAndPositions || needs == Needs::kComparison,
                  "Velocities");
    if (type == 0) {
      group.append<float>({"InternalEnergy", "InternalEnergies"}, particles.gas_energies);
      group.append<float>({"MagneticField"}, particles.gas_fields);
    }
    for (const BaryonKey& key : kBaryonKeys) {
      if (needs == Needs::kBaryons && key.first == static_cast<int>(type))
        group.append<float>({field_of(key).name}, particles.baryons[key], field_of(key).columns);
    }
    group.append<float>({"Acceleration", "Accelerations"}, particles.accelerations);
    group.append<std::uint64_t>({"ParticleIDs"}, particles.ids);
    if (header.mass_table[type] != 0) {
      particles.masses.resize(total, static_cast<float>(header.mass_table[type]));
    } else {
      group.require(group.append<float>({"Masses", "Mass"}, particles.masses), "Masses");
    }
    particles.types.resize(total, static_cast<std::uint8_t>(type));
  }
}

}  // namespace

FileHeader append_hdf5_file(const std::filesystem::path& path, Needs needs, Share share,
                            ParticleArrays& particles) {
  const hdf5::Object file = hdf5::Object::open_file(path);
  FileHeader header = read_file_header(file);
  const std::size_t moving = particles.velocities.size(), gas = particles.gas_energies.size();
  append_particles(file, header, needs, share, particles);
  for (std::array<float, 3>& velocity : std::span(particles.velocities).subspan(moving)) {
    for (float& part : velocity) part = static_cast<float>(part * header.velocity_factor);
  }
  for (float& energy : std::span(particles.gas_energies).subspan(gas))
    energy = static_cast<float>(energy * header.energy_factor);
  return header;
}

}  // namespace parallax::io
