#include <algorithm>
#include <cmath>
#include <fstream>
#include <numeric>
#include <regex>

#include "engine/core/errors.hpp"
#include "engine/core/run_config.hpp"
#include "engine/io/snapshot.hpp"
#include "engine/io/snapshot_header.hpp"

namespace parallax::io {
namespace {

namespace fs = std::filesystem;

fs::path first_file(const fs::path& path) {
  for (const char* suffix : {"", ".hdf5", ".0.hdf5"}) {
    fs::path candidate = path.string() + suffix;
    if (fs::is_regular_file(candidate)) return candidate;
  }
  fs::path in_set = fs::path(path).replace_extension(".0.hdf5");
  if (path.extension() == ".hdf5" && fs::is_regular_file(in_set)) return in_set;
  throw InputError("{}: no such file", path.string());
}

std::vector<fs::path> files_of_set(const fs::path& member, int count) {
  if (count == 1) return {member};
  const std::string name = member.filename().string();
  std::smatch parts;
  if (!std::regex_match(name, parts, std::regex(R"((.*)\.[0-9]+(\.[^.]+))"))) {
    throw InputError("{}: one of {} files, but not named like NAME.0.hdf5", member.string(), count);
  }
  std::vector<fs::path> files;
  for (int index = 0; index < count; ++index) {
    files.push_back(member.parent_path() /
                    fmt::format("{}.{}{}", parts.str(1), index, parts.str(2)));
    if (!fs::is_regular_file(files.back())) {
      throw InputError("{}: missing from a set of {} files", files.back().string(), count);
    }
  }
  return files;
}

// Formats 1 and 2 open with the length of their first record, in either byte order.
void reject_binary_format(const fs::path& path) {
  std::uint32_t marker = 0;
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(&marker), sizeof marker);
  if (marker == 256 || marker == 8 || marker == 0x00010000 || marker == 0x08000000) {
    throw InputError("a GADGET format 1 or 2 file; this version reads HDF5 only");
  }
}

template <class Action>
auto with_file(const fs::path& path, const Action& action) {
  try {
    reject_binary_format(path);
    return action(hdf5::Object::open_file(path));
  } catch (const std::runtime_error& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
}

/// The particles of one type in one file.
struct TypeGroup {
  hdf5::Object group;
  std::string name;
  std::uint64_t count;

  template <class Scalar, class Row>
  bool append(std::initializer_list<const char*> spellings, std::vector<Row>& rows) const {
    constexpr hsize_t kColumns =
        sizeof(Row) / sizeof(Scalar);  // NOLINT(bugprone-sizeof-expression)
    for (const char* field : spellings) {
      if (!group.has(field)) continue;
      const hdf5::Object dataset = group.open(field);
      const std::vector<hsize_t> shape = dataset.shape();
      const hsize_t values = std::reduce(shape.begin(), shape.end(), hsize_t{1}, std::multiplies());
      if (shape.empty() || shape[0] != count || values != count * kColumns) {
        throw InputError("{}/{} has {} values in {} rows, but the header calls for {} x {}", name,
                         field, values, shape.empty() ? 0 : shape[0], count, kColumns);
      }
      rows.resize(rows.size() + count);
      dataset.read(reinterpret_cast<Scalar*>(&rows[rows.size() - count]));
      return true;
    }
    return false;
  }

  void require(bool found, const char* field) const {
    if (!found) throw InputError("{}/{} is missing", name, field);
  }
};

void append_file(const hdf5::Object& file, const FileHeader& header, ParticleArrays& particles) {
  for (std::size_t type = 0; type < header.in_file.size(); ++type) {
    if (header.in_file[type] == 0) continue;
    if (type >= kParticleTypes) throw InputError("particle type {} is not supported", type);
    const std::string name = fmt::format("PartType{}", type);
    const TypeGroup group{file.open(name), name, header.in_file[type]};
    group.require(group.append<double>({"Coordinates"}, particles.coordinates), "Coordinates");
    const std::size_t total = particles.coordinates.size();
    group.require(group.append<float>({"Velocities", "Velocity"}, particles.velocities),
                  "Velocities");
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

void complete_optional_fields(ParticleArrays& particles) {
  const std::size_t count = particles.coordinates.size();
  if (particles.accelerations.size() != count) particles.accelerations = {};
  if (particles.ids.empty()) {
    particles.ids.resize(count);
    std::iota(particles.ids.begin(), particles.ids.end(), 1);
  }
  if (particles.ids.size() != count) throw InputError("only some particle types have ParticleIDs");
}

void check_values(const ParticleArrays& particles) {
  if (particles.size() == 0) throw InputError("no particles");
  const auto finite = [](const auto& row) {
    return std::isfinite(row[0]) && std::isfinite(row[1]) && std::isfinite(row[2]);
  };
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const char* field = !finite(particles.coordinates[i])     ? "Coordinates"
                        : !finite(particles.velocities[i])    ? "Velocities"
                        : !std::isfinite(particles.masses[i]) ? "Masses"
                                                              : nullptr;
    if (field != nullptr) {
      throw InputError("particle {} has a non-finite value in {}", particles.ids[i], field);
    }
    if (particles.masses[i] < 0)
      throw InputError("particle {} has negative mass", particles.ids[i]);
  }
  std::vector<std::uint64_t> ids = particles.ids;
  std::ranges::sort(ids);
  if (const auto twin = std::ranges::adjacent_find(ids); twin != ids.end()) {
    throw InputError("duplicate particle ID {}", *twin);
  }
}

}  // namespace

Snapshot read_snapshot(const fs::path& path) {
  const fs::path first = first_file(path);
  const FileHeader header = with_file(first, read_file_header);
  Snapshot snapshot{header.snapshot, {}, files_of_set(first, header.files_in_set)};
  for (const fs::path& member : snapshot.files) {
    with_file(member, [&](const hdf5::Object& file) {
      const FileHeader own = read_file_header(file);
      if (own.snapshot.time != header.snapshot.time) {
        throw InputError("its Time is {}, but the set's is {}", own.snapshot.time,
                         header.snapshot.time);
      }
      append_file(file, own, snapshot.particles);
    });
  }
  try {
    complete_optional_fields(snapshot.particles);
    const std::uint64_t promised = std::reduce(header.in_set.begin(), header.in_set.end());
    if (promised != 0 && promised != snapshot.particles.size()) {
      throw InputError("NumPart_Total is {}, but there are {} particles", promised,
                       snapshot.particles.size());
    }
    check_values(snapshot.particles);
  } catch (const InputError& error) {
    throw InputError("{}: {}", first.string(), error.what());
  }
  return snapshot;
}

}  // namespace parallax::io
