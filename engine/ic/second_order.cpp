#include "engine/ic/second_order.hpp"

#include "engine/ic/field_mesh.hpp"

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

}  // namespace

// The source is half of (density^2 - sum over all i, j of phi_ij^2), which needs one field at a
// time.
Band second_order_source(const Band& density, int mesh) {
  FieldMesh field(splat(mesh), density.support().highest);
  exec::Buffer<float> sum(field.values().size());
  exec::fill(sum.view(), 0);
  const auto add_square = [&](const auto& filter, float weight) {
    field.evaluate(density, filter);
    exec::launch(field.layout().floats(), AddSquare{field.values(), weight, sum.view()});
  };
  add_square(ConstantFilter{1}, 0.5F);
  for (int a = 0; a < 3; ++a) {
    for (int b = a; b < 3; ++b) add_square(TideFilter{a, b}, a == b ? -0.5F : -1.0F);
  }
  Band source(density.support().highest);
  field.add_transform(sum.view(), ConstantFilter{static_cast<float>(std::pow(mesh, -3))}, source);
  return source;
}

}  // namespace parallax::ic
