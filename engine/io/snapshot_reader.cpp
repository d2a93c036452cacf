#include <algorithm>
#include <cmath>
#include <fstream>
#include <numeric>
#include <regex>
#include <span>

#include "engine/core/errors.hpp"
#include "engine/io/gadget_file.hpp"
#include "engine/io/snapshot.hpp"

namespace parallax::io {
namespace {

namespace fs = std::filesystem;

fs::path first_file(const fs::path& path) {
  for (const char* suffix : {"", ".hdf5", ".0.hdf5", ".0"}) {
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
  if (!std::regex_match(name, parts, std::regex(R"((.*)\.[0-9]+(\.[^.0-9][^.]*)?)"))) {
    throw InputError("{}: one of {} files, but not named like NAME.0.hdf5 or NAME.0",
                     member.string(), count);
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

FileHeader append_file(const fs::path& path, Needs needs, ParticleArrays& particles) {
  try {
    std::ifstream file(path, std::ios::binary);
    return is_binary_format(file) ? append_binary_file(file, particles)
                                  : append_hdf5_file(path, needs, particles);
  } catch (const std::runtime_error& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
}

void complete_optional_fields(ParticleArrays& particles) {
  const std::size_t count = particles.coordinates.size();
  if (particles.accelerations.size() != count) particles.accelerations = {};
  if (particles.velocities.size() != count) particles.velocities = {};
  if (std::ssize(particles.gas_energies) != std::ranges::count(particles.types, 0))
    particles.gas_energies = {};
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
  const bool moving = !particles.velocities.empty();
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const char* field = !finite(particles.coordinates[i])            ? "Coordinates"
                        : moving && !finite(particles.velocities[i]) ? "Velocities"
                        : !std::isfinite(particles.masses[i])        ? "Masses"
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

Snapshot read_snapshot(const fs::path& path, Needs needs) {
  const fs::path first = first_file(path);
  Snapshot snapshot;
  const FileHeader header = append_file(first, needs, snapshot.particles);
  snapshot.header = header.snapshot;
  snapshot.files = files_of_set(first, header.files_in_set);
  // The order of the particles must not depend on which member was named.
  const bool in_order = snapshot.files.front() == first;
  if (!in_order) snapshot.particles = {};
  for (const fs::path& member : std::span(snapshot.files).subspan(in_order ? 1 : 0)) {
    const double time = append_file(member, needs, snapshot.particles).snapshot.time;
    if (time != header.snapshot.time) {
      throw InputError("{}: its Time is {}, but the set's is {}", member.string(), time,
                       header.snapshot.time);
    }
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
