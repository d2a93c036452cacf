#include "engine/ic/displacements.hpp"

namespace parallax::ic {
namespace {

constexpr int kNoAxis = -1;

/// Multiplies modes by i k_a / k^2, or by k_a k_b / k^2. Nyquist modes have no derivative.
struct Differentiate {
  static constexpr const char* kName = "differentiate";
  static constexpr Index kWork = 8;
  exec::MeshLayout layout;
  int a, b;
  exec::View<const exec::Complex> from;
  exec::View<exec::Complex> to;

  PARALLAX_KERNEL void operator()(Index item) const {
    const int cells = layout.cells.x;
    const Vec3i at = exec::unflatten(item, cells, cells / 2 + 1);
    const Vec3i n{exec::wave_number(at.x, cells), exec::wave_number(at.y, cells), at.z};
    const Vec3f k = n.as<float>();
    const float gain = item == 0 || 2 * largest(n) == cells ? 0 : k[a] / norm2(k);
    const Index mode = layout.mode(at.x, at.y, at.z);
    to[mode] = (b == kNoAxis ? from[mode].times_i() : from[mode] * k[b]) * gain;
  }
};

struct AddSquare {
  static constexpr const char* kName = "add square";
  exec::MeshLayout layout;
  exec::View<const float> field;
  float weight;
  exec::View<float> sum;

  PARALLAX_KERNEL void operator()(Index item) const {
    const Vec3i at = exec::unflatten(item, layout.cells.y, layout.cells.z);
    const Index cell = layout.cell(at.x, at.y, at.z);
    sum[cell] = exec::fma(field[cell] * weight, field[cell], sum[cell]);
  }
};

void derivative(exec::Fft& fft, exec::View<const float> modes, int a, int b,
                exec::View<float> field) {
  const exec::MeshLayout& layout = fft.layout();
  exec::fill(field, 0);
  exec::launch(
      layout.rows() * (layout.cells.z / 2 + 1),
      Differentiate{layout, a, b, modes.as<const exec::Complex>(), field.as<exec::Complex>()});
  fft.inverse(field);
}

}  // namespace

// The source is half of (density^2 - sum over all i, j of phi_ij^2), which needs one field at a
// time.
void Displacements::second_order_source(exec::View<const float> density_modes,
                                        exec::View<float> source_modes) {
  const Index cells = layout().rows() * layout().cells.z;
  const exec::Scratch<float> field(layout().floats());
  const auto add_square = [&](float weight) {
    exec::launch(
        cells, AddSquare{layout(), field.view(), weight / static_cast<float>(cells), source_modes});
  };
  exec::fill(source_modes, 0);
  exec::copy(density_modes, field.view());
  fft_.inverse(field.view());
  add_square(0.5F);
  for (int a = 0; a < 3; ++a) {
    for (int b = a; b < 3; ++b) {
      derivative(fft_, density_modes, a, b, field.view());
      add_square(a == b ? -0.5F : -1.0F);
    }
  }
  fft_.forward(source_modes);
}

void Displacements::displacement(exec::View<const float> modes, int axis,
                                 exec::View<float> component) {
  derivative(fft_, modes, axis, kNoAxis, component);
}

}  // namespace parallax::ic
