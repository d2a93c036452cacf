#include <fftw3.h>

#include <array>

#include "engine/exec/batch_transforms.hpp"
#include "engine/exec/buffer.hpp"

namespace parallax::exec {
namespace {

using Plan = std::unique_ptr<fftwf_plan_s, decltype(&fftwf_destroy_plan)>;

/// Runs one single-threaded plan per item, so the bits do not depend on the number of threads.
struct RunPlan {
  static constexpr const char* kName = "FFTW batch";
  static constexpr Index kWork = 2048;
  fftwf_plan plan;
  View<Complex> mesh;
  Index stride;

  void operator()(Index item) const {
    auto* data = reinterpret_cast<fftwf_complex*>(mesh.window(item * stride));
    fftwf_execute_dft(plan, data, data);
  }
};

// FFTW_ESTIMATE, because a measured plan, and so the rounding, differs from run to run. It reads
// only the alignment of the array it is given.
template <std::size_t Rank>
Plan make_plan(const std::array<fftwf_iodim64, Rank>& axes, fftwf_iodim64 batch, int sign) {
  alignas(64) static fftwf_complex aligned;
  return {
      fftwf_plan_guru64_dft(Rank, axes.data(), 1, &batch, &aligned, &aligned, sign, FFTW_ESTIMATE),
      fftwf_destroy_plan};
}

Plan plane_plan(const MeshLayout& layout, int sign) {
  const Index row = layout.row / 2;
  return make_plan<2>({{{layout.cells.y, row, row}, {layout.cells.z / 2, 1, 1}}}, {1, 0, 0}, sign);
}

// Whole padded rows, which are a multiple of the vector length.
Plan column_plan(const MeshLayout& layout, int sign) {
  const Index plane = layout.plane / 2;
  return make_plan<1>({{{layout.cells.x, plane, plane}}}, {layout.row / 2, 1, 1}, sign);
}

class FftwTransforms : public BatchTransforms {
 public:
  FftwTransforms(const MeshLayout& planes, const MeshLayout& columns)
      : planes_(planes), columns_(columns) {}

  void planes(View<Complex> mesh, Direction direction) override {
    const Plan& plan = direction == Direction::kForward ? planes_forward_ : planes_inverse_;
    launch(planes_.cells.x, RunPlan{plan.get(), mesh, planes_.plane / 2});
  }

  void columns(View<Complex> mesh, Direction direction) override {
    const Plan& plan = direction == Direction::kForward ? columns_forward_ : columns_inverse_;
    launch(columns_.cells.y, RunPlan{plan.get(), mesh, columns_.row / 2});
  }

 private:
  MeshLayout planes_, columns_;
  Plan planes_forward_ = plane_plan(planes_, FFTW_FORWARD);
  Plan planes_inverse_ = plane_plan(planes_, FFTW_BACKWARD);
  Plan columns_forward_ = column_plan(columns_, FFTW_FORWARD);
  Plan columns_inverse_ = column_plan(columns_, FFTW_BACKWARD);
};

}  // namespace

std::unique_ptr<BatchTransforms> library_transforms(const MeshLayout& planes,
                                                    const MeshLayout& columns) {
  return std::make_unique<FftwTransforms>(planes, columns);
}

std::string library_transforms_name() { return fftwf_version; }

}  // namespace parallax::exec
