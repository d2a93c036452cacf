#include "suites/outside_code/snapshots.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "suites/analyse/inputs.hpp"
#include "suites/compare/specimen.hpp"

namespace parallax::suites::outside {
namespace {

template <class Row>
void append_field(const compare::Family& family, const std::string& name, std::vector<Row>& rows) {
  if (!family.fields.contains(name)) return;
  const compare::Field field = family.fields.at(name)();
  constexpr bool kScalar = std::is_arithmetic_v<Row>;
  if (field.columns != (kScalar ? 1 : 3)) throw RunError("{} has {} columns", name, field.columns);
  for (std::size_t i = 0; i < family.ids.size(); ++i) {
    if constexpr (kScalar) {
      rows.push_back(static_cast<Row>(field.values[i]));
    } else {
      std::copy_n(&field.values[3 * i], 3, rows.emplace_back().begin());
    }
  }
}

}  // namespace

Snapshots::Snapshots(const std::filesystem::path& folder, io::SnapshotHeader start)
    : start_(std::move(start)) {
  for (const std::filesystem::path& file : analyse::find_snapshots({folder})) {
    const io::ParticleSet snapshot = io::read_snapshot(file);
    by_time_.try_emplace(snapshot.header.time, file);
    files_.insert(files_.end(), snapshot.files.begin(), snapshot.files.end());
  }
}

std::pair<double, io::ParticleArrays> Snapshots::at(double time) const {
  const auto& [found, file] = *std::ranges::min_element(
      by_time_, {}, [&](const auto& entry) { return std::abs(entry.first - time); });
  if (std::abs(found - time) > 1e-4 * (time - start_.time) + 1e-7 * time)
    throw RunError("the code wrote no snapshot at the time {}; the nearest is {}, at {}", time,
                   file.string(), found);
  const compare::Specimen specimen =
      compare::read_specimen(file, start_.code_units ? std::nullopt : std::optional(kEngineUnits));
  io::ParticleArrays particles;
  for (const auto& [name, family] : specimen.families) {
    particles.ids.insert(particles.ids.end(), family.ids.begin(), family.ids.end());
    particles.types.resize(particles.size(), static_cast<std::uint8_t>(name.back() - '0'));
    append_field(family, compare::kPositions, particles.coordinates);
    append_field(family, "Velocities", particles.velocities);
    append_field(family, "Masses", particles.masses);
    if (name != "PartType0") continue;
    append_field(family, "InternalEnergy", particles.gas_energies);
    append_field(family, "Density", particles.gas_densities);
    append_field(family, "SmoothingLength", particles.gas_supports);
    append_field(family, "MagneticField", particles.gas_fields);
    append_field(family, "MagneticDivergence", particles.gas_field_divergences);
  }
  if (particles.gas_densities.empty()) particles.gas_supports.clear();
  return {found, std::move(particles)};
}

void Snapshots::remove() const {
  for (const std::filesystem::path& file : files_) std::filesystem::remove(file);
}

}  // namespace parallax::suites::outside
