#include "suites/gas/gas_file.hpp"

#include <numeric>

#include "base/errors.hpp"
#include "base/hdf5.hpp"

namespace parallax::suites::gas {
namespace {

using hdf5::Object;

template <class T>
std::vector<hsize_t> shape_of(std::size_t rows) {
  if constexpr (std::is_same_v<T, Triple>) return {rows, 3};
  return {rows};
}

template <class T>
void write_field(const Object& group, const std::string& name, const std::vector<T>& values) {
  if (values.empty()) return;
  group.write_dataset(name, shape_of<T>(values.size()),
                      reinterpret_cast<const double*>(values.data()));
}

template <class T>
std::vector<T> read_field(const Object& group, const std::string& name,
                          const std::vector<std::uint64_t>& ids) {
  const Object dataset = group.open(name);
  if (dataset.shape() != shape_of<T>(ids.size())) {
    throw hdf5::Error(name + " does not have one entry for each particle");
  }
  std::vector<T> stored(ids.size());
  dataset.read_rows(0, ids.size(), reinterpret_cast<double*>(stored.data()));
  std::vector<T> sorted(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) sorted[ids[i] - 1] = stored[i];
  return sorted;
}

std::vector<std::uint64_t> read_ids(const Object& group, const std::filesystem::path& path) {
  const Object dataset = group.open("ParticleIDs");
  if (dataset.shape().size() != 1) throw hdf5::Error("ParticleIDs is not a list");
  std::vector<std::uint64_t> ids(dataset.shape()[0]);
  dataset.read_rows(0, ids.size(), ids.data());
  std::vector<bool> seen(ids.size());
  for (const std::uint64_t id : ids) {
    if (id == 0 || id > ids.size() || seen[id - 1]) {
      throw RunError("{} has lost or repeated a particle: it holds the ID {}", path.string(), id);
    }
    seen[id - 1] = true;
  }
  return ids;
}

}  // namespace

void write_gas(const std::filesystem::path& path, const Gas& gas) {
  hdf5::naming_file(path, [&] {
    Object file = Object::create_file(path);
    {
      const Object header = file.create_group("Header");
      const std::array<std::uint64_t, 6> counts{gas.size()};
      header.set_array_attribute<std::uint64_t>("NumPart_ThisFile", counts);
      header.set_array_attribute<std::uint64_t>("NumPart_Total", counts);
      header.set_array_attribute<double>("MassTable", std::array<double, 6>{});
      header.set_array_attribute<double>("BoxSize", gas.box);
      header.set_attribute("Time", gas.time);
      header.set_attribute("NumFilesPerSnapshot", std::int32_t{1});

      const Object group = file.create_group("PartType0");
      std::vector<std::uint64_t> ids(gas.size());
      std::iota(ids.begin(), ids.end(), 1);
      group.write_dataset("ParticleIDs", {ids.size()}, ids.data());
      write_field(group, "Coordinates", gas.position);
      write_field(group, "Velocities", gas.velocity);
      write_field(group, "Masses", gas.mass);
      write_field(group, "InternalEnergy", gas.energy);
      write_field(group, "MagneticField", gas.field);
      write_field(group, "Density", gas.density);
      write_field(group, "MagneticDivergence", gas.divergence);
    }
    file.close();
  });
}

Gas read_gas(const std::filesystem::path& path) {
  Gas gas;
  hdf5::naming_file(path, [&] {
    const Object file = Object::open_file(path);
    const Object header = file.open("Header");
    const std::vector<double> time = header.attribute("Time");
    const std::vector<double> box = header.attribute("BoxSize");
    if (time.empty() || box.empty()) throw hdf5::Error("the header lacks Time or BoxSize");
    gas.time = time[0];
    for (std::size_t axis = 0; axis < 3; ++axis) gas.box[axis] = box[axis % box.size()];

    const Object group = file.open("PartType0");
    const std::vector<std::uint64_t> ids = read_ids(group, path);
    gas.position = read_field<Triple>(group, "Coordinates", ids);
    gas.velocity = read_field<Triple>(group, "Velocities", ids);
    gas.mass = read_field<double>(group, "Masses", ids);
    gas.energy = read_field<double>(group, "InternalEnergy", ids);
    if (group.has("Density")) gas.density = read_field<double>(group, "Density", ids);
    if (group.has("MagneticField")) gas.field = read_field<Triple>(group, "MagneticField", ids);
    if (group.has("MagneticDivergence")) {
      gas.divergence = read_field<double>(group, "MagneticDivergence", ids);
    }
  });
  return gas;
}

}  // namespace parallax::suites::gas
