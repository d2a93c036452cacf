#include "suites/compare/specimen.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <set>

#include "base/errors.hpp"
#include "base/hdf5.hpp"
#include "engine/io/snapshot.hpp"
#include "suites/compare/extra_blocks.hpp"

namespace parallax::suites::compare {
namespace {

namespace fs = std::filesystem;
using hdf5::Object;
using Order = std::shared_ptr<const std::vector<std::size_t>>;

/// Sorts the IDs, and returns where each was.
Order sort_ids(std::vector<std::uint64_t>& ids) {
  std::vector<std::pair<std::uint64_t, std::size_t>> pairs(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) pairs[i] = {ids[i], i};
  std::ranges::sort(pairs);
  std::vector<std::size_t> order(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) std::tie(ids[i], order[i]) = pairs[i];
  return std::make_shared<std::vector<std::size_t>>(std::move(order));
}

template <class Number>
Field in_order(const Number* rows, std::size_t columns, const Order& order, double factor = 1) {
  Field field{columns, std::vector<double>(order->size() * columns)};
  for (std::size_t i = 0; i < order->size(); ++i) {
    for (std::size_t k = 0; k < columns; ++k)
      field.values[i * columns + k] = factor * rows[(*order)[i] * columns + k];
  }
  return field;
}

H5T_class_t kind_of(const Object& dataset) {
  return H5Tget_class(Object(H5Dget_type(dataset.id()), "read a type").id());
}

/// The rows of a dataset in all files that have it, one after the other.
Field read_joined(const std::vector<fs::path>& files, const std::string& group,
                  const std::string& name, const Order& order, double factor = 1) {
  std::vector<double> values;
  bool whole = false;
  for (const fs::path& path : files) {
    const Object file = Object::open_file(path);
    if (!file.has(group) || !file.open(group).has(name)) continue;
    const Object dataset = file.open(group).open(name);
    whole = kind_of(dataset) == H5T_INTEGER;
    const std::vector<hsize_t> shape = dataset.shape();
    const std::size_t size = std::reduce(shape.begin(), shape.end(), hsize_t{1}, std::multiplies());
    values.resize(values.size() + size);
    if (size > 0) dataset.read_rows(0, shape[0], &values[values.size() - size]);
  }
  if (values.empty() || values.size() % order->size() != 0) {
    throw InputError("{}: {}/{} has {} values for {} particles", files.front().string(), group,
                     name, values.size(), order->size());
  }
  Field field = in_order(values.data(), values.size() / order->size(), order, factor);
  field.whole = whole;
  return field;
}

/// The numeric arrays of a group, in any of the files.
std::set<std::string> arrays_in(const std::vector<fs::path>& files, const std::string& group) {
  std::set<std::string> names;
  for (const fs::path& path : files) {
    if (H5Fis_hdf5(path.c_str()) <= 0) continue;
    const Object file = Object::open_file(path);
    if (!file.has(group)) continue;
    for (const std::string& name : file.open(group).datasets()) {
      const Object dataset = file.open(group).open(name);
      const H5T_class_t kind = kind_of(dataset);
      if ((kind == H5T_INTEGER || kind == H5T_FLOAT) && !dataset.shape().empty())
        names.insert(name);
    }
  }
  return names;
}

/// GADGET's name for what some codes spell otherwise.
std::string usual_name(const std::string& name) {
  static const std::map<std::string, std::string> usual{
      {"Velocity", "Velocities"},        {"Mass", "Masses"},
      {"Densities", "Density"},          {"InternalEnergies", "InternalEnergy"},
      {"Accelerations", "Acceleration"}, {"SmoothingLengths", "SmoothingLength"},
      {"Potentials", "Potential"}};
  return usual.contains(name) ? usual.at(name) : name;
}

/// What turns a field's values into other units.
struct Conversion {
  double length = 1, mass = 1, velocity = 1;

  Conversion(const std::optional<UnitSystem>& from, const std::optional<UnitSystem>& to) {
    if (!from || !to) return;
    length = snapped_to_decade(from->length_cm / to->length_cm);
    mass = snapped_to_decade(from->mass_g / to->mass_g);
    velocity = snapped_to_decade(from->velocity_cm_per_s / to->velocity_cm_per_s);
  }

  [[nodiscard]] double of(const std::string& field) const {
    const double energy = velocity * velocity;
    const std::map<std::string, double> factors{
        {kPositions, length},       {"SmoothingLength", length},
        {"Velocities", velocity},   {"Masses", mass},
        {"InternalEnergy", energy}, {"Acceleration", energy / length},
        {"Potential", energy},      {"Density", mass / (length * length * length)}};
    return factors.contains(field) ? factors.at(field) : 1;
  }
};

/// Those that the reader of all formats knows. A set of files lists its types once in each.
void add_common_fields(const std::shared_ptr<const io::ParticleSet>& snapshot, int type,
                       const Order& order, const Conversion& conversion, Family& family) {
  const io::ParticleArrays& particles = snapshot->particles;
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.types[i] == type) rows.push_back(i);
  }
  auto among_all = std::make_shared<std::vector<std::size_t>>(order->size());
  std::ranges::transform(*order, among_all->begin(), [&](std::size_t i) { return rows[i]; });
  const auto add = [&](const char* name, const auto* first, std::size_t columns,
                       const Order& picks) {
    family.fields[name] = [snapshot, first, columns, picks, factor = conversion.of(name)] {
      return in_order(first, columns, picks, factor);
    };
  };
  add(kPositions, particles.coordinates[0].data(), 3, among_all);
  add("Masses", particles.masses.data(), 1, among_all);
  if (!particles.velocities.empty())
    add("Velocities", particles.velocities[0].data(), 3, among_all);
  if (type != kGasType) return;
  if (!particles.gas_energies.empty())
    add("InternalEnergy", particles.gas_energies.data(), 1, order);
  if (!particles.gas_densities.empty()) add("Density", particles.gas_densities.data(), 1, order);
  if (!particles.gas_supports.empty())
    add("SmoothingLength", particles.gas_supports.data(), 1, order);
  if (!particles.gas_fields.empty()) add("MagneticField", particles.gas_fields[0].data(), 3, order);
}

}  // namespace

Specimen read_specimen(const fs::path& snapshot, const std::optional<UnitSystem>& units) {
  const auto read =
      std::make_shared<io::ParticleSet>(io::read_snapshot(snapshot, io::Needs::kComparison));
  const io::SnapshotHeader& header = read->header;
  io::ParticleArrays& particles = read->particles;
  particles.accelerations = {};
  const Conversion conversion(header.units, units);
  Specimen specimen{snapshot.string(), header.time, header.box, header.cosmology.has_value(),
                    header.units};
  for (double& side : specimen.box) side *= conversion.length;
  if (!specimen.expands) specimen.time *= conversion.length / conversion.velocity;

  for (const int type : std::set<std::uint8_t>(particles.types.begin(), particles.types.end())) {
    const std::string group = fmt::format("PartType{}", type);
    Family& family = specimen.families[group];
    for (std::size_t i = 0; i < particles.size(); ++i) {
      if (particles.types[i] == type) family.ids.push_back(particles.ids[i]);
    }
    const Order order = sort_ids(family.ids);
    add_common_fields(read, type, order, conversion, family);
    for (const auto& [name, read_rows] : extra_fields(*read, type)) {
      family.fields[name] = [read_rows, order] {
        const Field rows = read_rows();
        Field field = in_order(rows.values.data(), rows.columns, order);
        field.whole = rows.whole;
        return field;
      };
    }
    for (const std::string& name : arrays_in(read->files, group)) {
      // The reader has rounded some fields to floats, but has also undone SWIFT's conventions.
      const std::string usual = usual_name(name);
      const bool as_read =
          family.fields.contains(usual) &&
          (usual == kPositions || Object::open_file(read->files[0]).has("Cosmology"));
      if (name == "ParticleIDs" || as_read) continue;
      family.fields[usual] = [=, factor = conversion.of(usual)] {
        return read_joined(read->files, group, name, order, factor);
      };
    }
  }
  particles.ids = std::vector<std::uint64_t>();
  return specimen;
}

Specimen read_dumps(const std::vector<fs::path>& files, bool with_structure) {
  Specimen specimen{files.at(0).string()};
  Family& family = specimen.families[""];
  for (const fs::path& path : files) {
    const Object file = Object::open_file(path);
    if (file.attribute("format_version") != std::vector{1.0})
      throw InputError("{} is no dump of format version 1", path.string());
    specimen.time = file.attribute("time").at(0);
    std::ranges::copy(file.attribute("box"), specimen.box.begin());
    if (!file.has("id")) continue;
    const std::size_t count = file.open("id").shape().at(0);
    family.ids.resize(family.ids.size() + count);
    file.open("id").read_rows(0, count, &family.ids[family.ids.size() - count]);
  }
  const Order order = sort_ids(family.ids);
  for (const std::string group : {"fields", "structure"}) {
    if (group == "structure" && !with_structure) continue;
    for (const std::string& name : arrays_in(files, group))
      family.fields[name] = [=] { return read_joined(files, group, name, order); };
  }
  return specimen;
}

}  // namespace parallax::suites::compare
