#include "engine/analysis/catalogue_file.hpp"

#include <fmt/core.h>

#include <functional>

namespace parallax::analysis {
namespace {

using halos::Group;
using halos::Shell;
using halos::Subhalo;
using hdf5::Object;

/// Writes each member of a list of records as a dataset.
template <class Record>
struct Columns {
  Object group;
  const std::vector<Record>& records;
  hsize_t per_row = 1;

  /// `read` gives one Scalar, or an array of them.
  template <class Scalar, class Read>
  void add(const std::string& name, const Read& read) const {
    using Value = std::remove_cvref_t<std::invoke_result_t<Read, const Record&>>;
    std::vector<Value> values;
    values.reserve(records.size());
    for (const Record& record : records) values.push_back(std::invoke(read, record));
    const hsize_t columns = per_row * sizeof(Value) / sizeof(Scalar);
    std::vector<hsize_t> shape{records.size() / per_row};
    if (columns > 1) shape.push_back(columns);
    group.write_dataset(name, shape, reinterpret_cast<const Scalar*>(values.data()));
  }
};

void write_groups(const Object& file, const halos::Catalogue& catalogue, const Plan& plan,
                  bool with_velocities) {
  const Columns<Group> columns{file.create_group("Group"), catalogue.groups};
  columns.group.set_attribute("LinkingLength", *plan.config.linking_length);
  columns.group.set_attribute("MinMembers", plan.config.min_members);
  columns.group.set_attribute("Seconds", catalogue.linking_seconds);
  const auto add_starts = [&](const char* name, std::int64_t Group::* count) {
    std::int64_t next = 0;
    columns.add<std::int64_t>(name, [&](const Group& group) {
      return group.*count == 0 ? -1 : std::exchange(next, next + group.*count);
    });
  };
  columns.add<std::int64_t>("GroupLen", &Group::length);
  add_starts("GroupOffset", &Group::length);
  columns.add<std::int64_t>("GroupLenType", &Group::length_by_type);
  columns.add<double>("GroupMass", &Group::mass);
  columns.add<double>("GroupCM", &Group::centre_of_mass);
  if (with_velocities) columns.add<double>("GroupVel", &Group::velocity);
  if (plan.config.wants(Product::kSubhalos)) {
    columns.add<std::int64_t>("GroupNsubs", &Group::subhalos);
    add_starts("GroupFirstSub", &Group::subhalos);
  }
  if (!plan.config.wants(Product::kHalos)) return;
  columns.group.set_attribute("Softening", plan.softening);
  columns.add<double>("GroupPos", &Group::centre);
  for (int kind = 0; plan.cosmology && kind < halos::kOverdensities; ++kind) {
    columns.add<double>(fmt::format("Group_M_{}", halos::kOverdensityNames[kind]),
                        [&](const Group& group) { return group.overdensity_mass[kind]; });
    columns.add<double>(fmt::format("Group_R_{}", halos::kOverdensityNames[kind]),
                        [&](const Group& group) { return group.overdensity_radius[kind]; });
  }
}

void write_subhalos(const Object& file, const halos::Catalogue& catalogue) {
  std::vector<std::int64_t> group_numbers, offsets;
  std::int64_t group_start = 0;
  for (std::int64_t number = 0; const Group& group : catalogue.groups) {
    for (std::int64_t s = 0, offset = group_start; s < group.subhalos; ++s) {
      group_numbers.push_back(number);
      offsets.push_back(offset);
      offset += catalogue.subhalos[offsets.size() - 1].length;
    }
    group_start += group.length;
    ++number;
  }
  const Columns<Subhalo> columns{file.create_group("Subhalo"), catalogue.subhalos};
  columns.group.write_dataset("SubhaloGroupNr", {offsets.size()}, group_numbers.data());
  columns.group.write_dataset("SubhaloOffset", {offsets.size()}, offsets.data());
  columns.add<std::int64_t>("SubhaloLen", &Subhalo::length);
  columns.add<double>("SubhaloMass", &Subhalo::mass);
  columns.add<double>("SubhaloPos", &Subhalo::centre);
  columns.add<double>("SubhaloVel", &Subhalo::velocity);
  columns.add<double>("SubhaloVmax", &Subhalo::peak_speed);
  columns.add<double>("SubhaloVmaxRad", &Subhalo::peak_radius);
  columns.add<double>("SubhaloHalfmassRad", &Subhalo::half_mass_radius);
}

void write_profiles(const Object& file, const std::vector<Shell>& shells, bool with_velocities) {
  const Columns<Shell> columns{file.create_group("Profile"), shells, halos::kShells};
  columns.add<double>("Radius", &Shell::radius);
  columns.add<std::int64_t>("Count", &Shell::count);
  columns.add<double>("Density", &Shell::density);
  columns.add<double>("EnclosedMass", &Shell::enclosed_mass);
  if (!with_velocities) return;
  columns.add<double>("RadialVelocity", &Shell::radial_velocity);
  columns.add<double>("VelocityDispersion", &Shell::dispersion);
}

std::vector<hsize_t> member_starts(const halos::Catalogue& catalogue) {
  std::vector<hsize_t> starts{0};
  for (const Group& group : catalogue.groups) starts.push_back(starts.back() + group.length);
  return starts;
}

}  // namespace

std::uint64_t lay_out_catalogue(const Object& file, const halos::Catalogue& catalogue,
                                const Plan& plan, bool with_velocities) {
  write_groups(file, catalogue, plan, with_velocities);
  if (plan.config.wants(Product::kSubhalos)) write_subhalos(file, catalogue);
  if (plan.config.wants(Product::kHalos)) write_profiles(file, catalogue.shells, with_velocities);
  return file.create_group("IDs")
      .reserve_dataset("ID", hdf5::native_type<std::uint64_t>(), {member_starts(catalogue).back()})
      .address();
}

void write_members(const io::SharedFile& file, std::size_t dataset,
                   const halos::Catalogue& catalogue) {
  const std::vector<hsize_t> starts = member_starts(catalogue);
  std::span<const std::uint64_t> rest = catalogue.member_ids;
  for (const std::size_t group : catalogue.own_groups) {
    const std::size_t length = starts[group + 1] - starts[group];
    file.write(dataset, starts[group], rest.first(length));
    rest = rest.subspan(length);
  }
}

}  // namespace parallax::analysis
