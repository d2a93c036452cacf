#include "engine/ic/second_order.hpp"

#include "engine/ic/field_mesh.hpp"
#include "engine/ic/resampler.hpp"
#include "engine/ic/resolve.hpp"

namespace parallax::ic {
namespace {

struct ConstantFilter {
  float factor;
  PARALLAX_KERNEL exec::Complex operator()(const Vec3i& /*n*/) const { return {factor, 0}; }
};

/// Turns the density into phi_ab, a second derivative of its potential.
struct TideFilter {
  int a, b;
  PARALLAX_KERNEL exec::Complex operator()(const Vec3i& n) const {
    const Vec3f k = n.as<float>();
    return {k[a] * k[b] / norm2(k), 0};
  }
};

struct AddSquare {
  static constexpr const char* kName = "add square";
  exec::View<const float> field;
  float weight;
  exec::View<float> sum;
  PARALLAX_KERNEL void operator()(Index i) const {
    sum[i] = exec::fma(field[i] * weight, field[i], sum[i]);
  }
};

/// The share of a mode that a patch takes from its coarse lattice. It ends smoothly at `highest`,
/// so the force of the rest reaches only a few coarse cells.
PARALLAX_KERNEL float long_share(float squared_wave_number, float highest) {
  const float base = exec::max(1 - squared_wave_number / (highest * highest), 0.0F);
  return base * base * (base * base);
}

/// Turns a source into minus the potential of its long waves.
struct LongPotentialFilter {
  float highest;
  PARALLAX_KERNEL exec::Complex operator()(const Vec3i& n) const {
    const float squared = norm2(n.as<float>());
    return {long_share(squared, highest) / squared, 0};
  }
};

struct ReplaceLongWaves {
  static constexpr const char* kName = "replace long waves";
  static constexpr Index kWork = 16;
  Support support;
  float harmonic;  ///< The patch's fundamental wave number, in the box's.
  float highest;
  exec::View<const exec::Complex> long_potential;
  exec::View<exec::Complex> source;

  PARALLAX_KERNEL void operator()(Index item) const {
    const float squared = norm2(support[item].as<float>() * harmonic);
    source[item] =
        source[item] * (1 - long_share(squared, highest)) + long_potential[item] * squared;
  }
};

/// The planes ky and -ky of a band, which hold its modes at ky for both signs of kz.
struct MirroredPlanes {
  Support support;
  exec::View<const exec::Complex> planes;

  PARALLAX_KERNEL void read(const Vec3i& n, float& re, float& im) const {
    const int side = support.side;
    const exec::Complex mode =
        n.z >= 0 ? planes[support.item({(side + n.x) % side, 0, n.z})]
                 : planes[support.item({(side - n.x) % side, 1, -n.z})].conjugate();
    re = mode.re;
    im = mode.im;
  }
};

/// Gives every rank one plane of a band after another.
class SharedBand {
 public:
  explicit SharedBand(Band band) : band_(std::move(band)) {}

  MirroredPlanes plane(int y) {
    const Support own = band_.support();
    const Index size = own.plane_size();
    std::vector<double> parts(4 * size);  // A rank that lacks a plane adds zeros.
    for (const int mirrored : {0, 1}) {
      const int plane = (own.side + (mirrored == 1 ? -y : y)) % own.side - own.first_plane;
      if (plane < 0 || plane >= own.planes) continue;
      std::ranges::copy(exec::download(band_.modes().part(plane * size, size).as<float>()),
                        parts.begin() + 2 * size * mirrored);
    }
    domain::add_up(parts);
    exec::upload<float>(std::vector<float>(parts.begin(), parts.end()), planes_.view().as<float>());
    return {own, planes_.view()};
  }

 private:
  Band band_;
  exec::Buffer<exec::Complex> planes_{2 * band_.support().plane_size()};
};

// The source is half of (density^2 - sum over all i, j of phi_ij^2), which needs one field at a
// time. `evaluate(field, filter)` puts the filtered density on the mesh.
template <class Evaluate>
Band source_of_tides(int highest, int mesh, const Evaluate& evaluate) {
  FieldMesh field(splat(mesh), 2 * highest + 1);
  exec::Buffer<float> sum(field.values().size());
  exec::fill(sum.view(), 0);
  const auto add_square = [&](const auto& filter, float weight) {
    evaluate(field, filter);
    exec::launch(field.layout().floats(), AddSquare{field.values(), weight, sum.view()});
  };
  add_square(ConstantFilter{1}, 0.5F);
  for (int a = 0; a < 3; ++a) {
    for (int b = a; b < 3; ++b) add_square(TideFilter{a, b}, a == b ? -0.5F : -1.0F);
  }
  Band source(highest);
  field.add_transform(sum.view(), ConstantFilter{static_cast<float>(std::pow(mesh, -3))}, source);
  return source;
}

}  // namespace

Band second_order_source(const Band& density, int mesh) {
  return source_of_tides(
      density.support().highest(), mesh,
      [&](FieldMesh& field, const auto& filter) { field.evaluate(density, filter); });
}

// The long waves enter as a potential, whose gradient inside the rim is that in the whole box.
Band second_order_source(const LinearDensity& density, const Patch& patch, double offset) {
  const int highest = below_nyquist(patch.side);
  Resampler on_patch(patch, offset, 2 * highest + 1);
  Band source =
      source_of_tides(highest, smallest_mesh(highest), [&](FieldMesh& field, const auto& filter) {
        field.evaluate(on_patch(density, filter, density.highest()));
      });

  const int coarse = below_nyquist(patch.coarse_side);
  SharedBand in_box(second_order_source(density.band(coarse), smallest_mesh(coarse)));
  const Band potential = on_patch(in_box, LongPotentialFilter{static_cast<float>(coarse)}, coarse);
  exec::launch(source.support().size(),
               ReplaceLongWaves{source.support(), static_cast<float>(1 / patch.share()),
                                static_cast<float>(coarse), potential.modes(), source.modes()});
  return source;
}

}  // namespace parallax::ic
