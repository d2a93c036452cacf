#include "engine/subgrid/radii.hpp"

#include "engine/exec/reduce.hpp"
#include "engine/sph/smoothing_kernel.hpp"

namespace parallax::subgrid {
namespace {

constexpr int kMostRadiusSweeps = 64;
constexpr float kLeastReach = 16 * kNarrowQuantum;

struct WeighGas {
  static constexpr const char* kName = "weigh gas around guests";
  static constexpr Index kWork = 512;
  Vicinity vicinity;
  KernelShape shape;
  exec::View<const Sphere> guests;
  exec::View<exec::Sum<float>> weights;

  struct Scale {
    KernelShape shape;
    float per_reach;
    float sum;

    PARALLAX_KERNEL void operator()(LocalIndex /*i*/, const Vec3f& /*offset*/, float distance) {
      sum += sph::kernel_at(shape, distance * per_reach).weight;
    }
  };

  PARALLAX_KERNEL void operator()(Index g) const {
    Scale scale{shape, 1 / guests[g].probe.reach, 0};
    vicinity.search(guests[g].probe, 1U << kGasType, scale);
    weights[g] = {scale.sum};
  }
};

/// A sphere that must be weighed again is left with a negative weight.
struct AdjustRadii {
  static constexpr const char* kName = "adjust radii";
  Selection open;
  exec::View<const exec::Sum<float>> weights;
  float wanted, tolerance, widest;
  bool last;
  exec::View<Sphere> spheres;

  PARALLAX_KERNEL void operator()(Index j) const {
    Sphere& sphere = spheres[open[j]];
    sphere.weight = weights[j].value;
    const float lack = wanted / exec::max(sphere.weight, wanted / 16);
    if (last || (lack < tolerance && lack * tolerance > 1)) return;
    float& reach = sphere.probe.reach;
    (lack > 1 ? sphere.too_small : sphere.too_large) = reach;
    const float root = exec::sqrt(exec::sqrt(lack));
    float next = reach * root * exec::sqrt(exec::sqrt(root));  // Nearly the cube root.
    if (sphere.too_small > 0 && sphere.too_large > 0)
      next = exec::sqrt(sphere.too_small * sphere.too_large);
    next = exec::min(exec::max(next, kLeastReach), widest);
    if (next != reach) sphere.weight = -1;
    reach = next;
  }
};

struct PickOpenSpheres {
  static constexpr const char* kName = "pick open radii";
  exec::View<const Sphere> spheres;

  PARALLAX_KERNEL LocalIndex operator()(Index s) const {
    return spheres[s].weight < 0 ? static_cast<LocalIndex>(s) : exec::kNotChosen;
  }
};

}  // namespace

void find_radii(const Vicinity& vicinity, const domain::Owners& owners, KernelShape shape,
                double neighbours, float tolerance, exec::View<Sphere> spheres) {
  const KernelFacts& kernel = kKernels[static_cast<int>(shape)];
  const auto wanted = static_cast<float>(kernel.centre * neighbours / kernel.own_neighbours());
  exec::Buffer<LocalIndex> list;
  exec::Buffer<Sphere> again;
  for (int sweep = 0; sweep < kMostRadiusSweeps; ++sweep) {
    const Selection open =
        sweep == 0 ? Selection::all(spheres.size()) : Selection{list.view(), list.size()};
    const Visits<Sphere> visits(sweep == 0 ? spheres : again.view(), owners, vicinity.travel);
    const exec::Scratch<exec::Sum<float>> weights(visits.guests().size());
    exec::launch(visits.guests().size(),
                 WeighGas{vicinity, shape, visits.guests(), weights.view()});
    visits.collect(weights.view());
    exec::launch(open.count, AdjustRadii{open, weights.view(), wanted, tolerance, vicinity.widest,
                                         sweep + 1 == kMostRadiusSweeps, spheres});
    exec::select(spheres.size(), PickOpenSpheres{spheres}, list);
    if (!domain::anywhere(list.size() > 0)) return;
    again = exec::gathered<Sphere>(spheres, list.view());
  }
}

}  // namespace parallax::subgrid
