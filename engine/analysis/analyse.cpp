#include "engine/analysis/analyse.hpp"

#include <algorithm>

#include "base/io/cosmology_attributes.hpp"
#include "base/units.hpp"
#include "engine/analysis/catalogue_file.hpp"
#include "engine/analysis/fields/density.hpp"
#include "engine/analysis/fields/image.hpp"
#include "engine/analysis/fields/power_spectrum.hpp"
#include "engine/analysis/halos/finder.hpp"
#include "engine/exec/reduce.hpp"

namespace parallax::analysis {
namespace {

constexpr std::int32_t kAnalysisFormatVersion = 1;

void write_header(const hdf5::Object& file, const Frame& frame, double time, const Plan& plan) {
  const hdf5::Object group = file.create_group("Header");
  const Vec3d sides = frame.periodic ? frame.sides() : Vec3d{};
  group.set_attribute("ParallaxFormatVersion", kAnalysisFormatVersion);
  group.set_attribute("Time", time);
  group.set_attribute("Redshift", plan.cosmology ? 1 / time - 1 : 0.0);
  group.set_array_attribute<double>("BoxSize", std::array{sides.x, sides.y, sides.z});
  group.set_attribute("Periodic", std::int32_t{frame.periodic});
  group.set_attribute("CodeUnits", std::int32_t{plan.code_units});
  group.set_array_attribute<std::uint64_t>("NumPart_Total", plan.counts);
  if (!plan.cosmology) return;
  io::write_cosmology(group, *plan.cosmology);
  const Cosmology cosmology(*plan.cosmology);
  if (plan.cosmology->h == 0 || !cosmology.objection(time).empty()) return;
  for (const auto& [name, value] : cosmology.summary(time)) group.set_attribute(name, value);
}

void write_power(const hdf5::Object& file, const fields::PowerSpectrum& spectrum, int cells) {
  const hdf5::Object group = file.create_group("Power");
  group.write_dataset("K", {spectrum.k.size()}, spectrum.k.data());
  group.write_dataset("Power", {spectrum.k.size()}, spectrum.power.data());
  group.write_dataset("Modes", {spectrum.k.size()}, spectrum.modes.data());
  group.set_attribute("ShotNoise", spectrum.shot_noise);
  group.set_attribute("Mesh", std::int32_t{cells});
}

void write_image(const hdf5::Object& file, const fields::Image& image, int axis) {
  const hdf5::Object group = file.create_group("Image");
  group.write_dataset("ColumnDensity",
                      {static_cast<hsize_t>(image.rows), static_cast<hsize_t>(image.columns)},
                      image.column_density.data());
  group.set_attribute("Axis", std::int32_t{axis});
  group.set_array_attribute<double>("Origin", image.origin);
  group.set_array_attribute<double>("Size", image.size);
}

std::uint64_t lay_out_density(const hdf5::Object& file, const Frame& frame, int cells) {
  const Vec3<hsize_t> shape = fields::density_cells(frame, cells).as<hsize_t>();
  return file.create_group("Density")
      .reserve_dataset("Density", hdf5::native_type<float>(), {shape.x, shape.y, shape.z})
      .address();
}

halos::Request halo_request(const Plan& plan, double time) {
  const AnalysisConfig& config = plan.config;
  const double a = plan.cosmology ? time : 1;
  halos::Request request{.linking = {*config.linking_length, 0, config.min_members},
                         .dynamics = {plan.code_units ? 1 : kGravity, a, 0,
                                      std::min(plan.softening, plan.max_physical_softening / a)},
                         .halos = config.wants(Product::kHalos),
                         .subhalos = config.wants(Product::kSubhalos),
                         .profiles = config.profiles};
  for (const int type : config.linking_types) request.linking.types |= 1U << type;
  if (plan.cosmology)
    request.dynamics.hubble = request.cosmology.emplace(*plan.cosmology).hubble(a);
  return request;
}

/// Finds a particle that a sort would move.
struct FindDisorder {
  static constexpr const char* kName = "find disorder";
  exec::View<const tree::Key> keys;
  domain::Owners owners;

  PARALLAX_KERNEL exec::Max<int> operator()(Index i) const {
    return {owners.of(keys[i]) != owners.own || (i > 0 && keys[i - 1] > keys[i]) ? 1 : 0};
  }
};

bool are_sorted(const Particles& particles, const domain::Domains& domains) {
  const exec::Scratch<tree::Key> keys(particles.size());
  domains.find_keys(particles, keys.view());
  const FindDisorder find{keys.view(), domains.owners(particles.frame)};
  return !domain::anywhere(exec::reduce(particles.size(), find).value > 0);
}

void analyse_sorted(const Particles& particles, const domain::Domains& domains, double sort_seconds,
                    double time, const Plan& plan, const std::filesystem::path& path) {
  const AnalysisConfig& config = plan.config;
  const bool with_velocities = domain::anywhere(particles.velocity.size() > 0);
  std::optional<fields::PowerSpectrum> power;
  std::optional<fields::Image> image;
  std::optional<halos::Catalogue> catalogue;
  if (config.wants(Product::kPower)) power = fields::measure_power(particles, config.mesh);
  if (config.wants(Product::kImage)) image = fields::project(particles, config.axis, config.pixels);
  if (config.wants(Product::kGroups)) {
    catalogue = halos::find_halos(particles, domains, halo_request(plan, time));
    catalogue->linking_seconds += sort_seconds;
    for (std::uint64_t& id : catalogue->member_ids) id >>= plan.added_id_bits;
  }

  enum SharedDataset : std::uint8_t { kMemberIds, kDensityField };
  io::SharedFile file(path, domain::all_ranks(), [&](const hdf5::Object& root) {
    write_header(root, particles.frame, time, plan);
    if (power) write_power(root, *power, config.mesh);
    if (image) write_image(root, *image, config.axis);
    return std::vector<std::uint64_t>{
        catalogue ? lay_out_catalogue(root, *catalogue, plan, with_velocities) : 0,
        config.wants(Product::kDensity) ? lay_out_density(root, particles.frame, config.mesh) : 0};
  });
  if (catalogue) write_members(file, kMemberIds, *catalogue);
  if (config.wants(Product::kDensity)) {
    fields::for_each_density_plane(particles, config.mesh,
                                   [&](int x, std::span<const float> plane) {
                                     file.write(kDensityField, x * plane.size(), plane);
                                   });
  }
  file.close();
  file.publish();
}

}  // namespace

void analyse(Particles particles, double time, const Plan& plan,
             const std::filesystem::path& path) {
  domain::Domains domains;
  const Stopwatch sorting;
  domains.sort(particles);
  analyse_sorted(particles, domains, sorting.seconds(), time, plan, path);
}

void analyse(const Particles& particles, const domain::Domains& domains, double time,
             const Plan& plan, const std::filesystem::path& path) {
  if (!are_sorted(particles, domains))
    return analyse(copy_for_analysis(particles), time, plan, path);
  analyse_sorted(particles, domains, 0, time, plan, path);
}

halos::Catalogue catalogue_of(Particles& particles, double time, const Plan& plan) {
  domain::Domains domains;
  domains.sort(particles);
  return halos::find_halos(particles, domains, halo_request(plan, time));
}

Particles copy_for_analysis(const Particles& particles) {
  Particles copy;
  copy.frame = particles.frame;
  copy.position = particles.position.clone();
  copy.velocity = particles.velocity.clone();
  copy.mass = particles.mass.clone();
  copy.id = particles.id.clone();
  copy.type = particles.type.clone();
  return copy;
}

}  // namespace parallax::analysis
