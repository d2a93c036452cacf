// The stand-in for cuFFT. FFTW transforms in double precision, so the results round differently
// from the CPU build's.
#include <cufft.h>
#include <fftw3.h>

#include <algorithm>
#include <memory>

#include "device/device.hpp"

using namespace simulator;

namespace {

/// The input or the output of a batch of transforms, in cuFFT's advanced layout.
struct Layout {
  std::vector<long long> places;  ///< Of the elements of the first transform.
  long long distance = 0;
  std::size_t element_bytes = 0;

  Region region(const Memory& memory, const void* start, long long batch) const {
    const std::size_t elements = (batch - 1) * distance + places.back() + 1;
    return memory.range(std::bit_cast<u64>(start), elements * element_bytes, "a Fourier transform");
  }
  std::size_t offset(long long transform, std::size_t element) const {
    return (transform * distance + places[element]) * element_bytes;
  }
};

Layout make_layout(const std::vector<int>& lengths, const long long* embedding, long long stride,
                   long long distance, bool real) {
  Layout layout{{0}, distance, real ? sizeof(cufftReal) : sizeof(cufftComplex)};
  for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
    std::vector<long long> places;
    for (const long long outer : layout.places) {
      for (int i = 0; i < lengths[axis]; ++i)
        places.push_back(outer * embedding[axis] + i * stride);
    }
    layout.places = std::move(places);
  }
  return layout;
}

struct Plan {
  std::vector<int> lengths;
  cufftType type = CUFFT_C2C;
  long long batch = 0;
  Layout input, output;
  bool allocates = true, has_work_area = false;
};

std::map<cufftHandle, Plan>& plans() {
  static auto& plans = *new std::map<cufftHandle, Plan>;
  return plans;
}

template <class F>
cufftResult with_plan(cufftHandle handle, F use) {
  const LockedDevice device;
  const auto found = plans().find(handle);
  return found == plans().end() ? CUFFT_INVALID_PLAN : use(found->second);
}

auto plan_with_fftw(const Plan& plan, double* in, double* out, int direction) {
  const int rank = static_cast<int>(plan.lengths.size());
  auto* complex_in = reinterpret_cast<fftw_complex*>(in);
  auto* complex_out = reinterpret_cast<fftw_complex*>(out);
  const int* lengths = plan.lengths.data();
  fftw_plan made =
      plan.type == CUFFT_R2C ? fftw_plan_dft_r2c(rank, lengths, in, complex_out, FFTW_ESTIMATE)
      : plan.type == CUFFT_C2R
          ? fftw_plan_dft_c2r(rank, lengths, complex_in, out, FFTW_ESTIMATE)
          : fftw_plan_dft(rank, lengths, complex_in, complex_out, direction, FFTW_ESTIMATE);
  return std::unique_ptr<fftw_plan_s, decltype(&fftw_destroy_plan)>(made, fftw_destroy_plan);
}

/// A transform with an unwritten input leaves all of its output unwritten.
void transform(const Plan& plan, const Region& from, const Region& to, int direction) {
  const std::size_t in_parts = plan.input.element_bytes / sizeof(float);
  const std::size_t out_parts = plan.output.element_bytes / sizeof(float);
  std::vector<double> in(plan.input.places.size() * in_parts),
      out(plan.output.places.size() * out_parts);
  const auto fftw = plan_with_fftw(plan, in.data(), out.data(), direction);
  for (long long one = 0; one < plan.batch; ++one) {
    u32 written = ~0U;
    for (std::size_t i = 0; i < plan.input.places.size(); ++i) {
      const std::size_t word = plan.input.offset(one, i) / sizeof(float);
      for (std::size_t part = 0; part < in_parts; ++part) {
        in[i * in_parts + part] = reinterpret_cast<const float*>(from.data)[word + part];
        written &= reinterpret_cast<const u32*>(from.written)[word + part];
      }
    }
    fftw_execute(fftw.get());
    for (std::size_t i = 0; i < plan.output.places.size(); ++i) {
      const std::size_t word = plan.output.offset(one, i) / sizeof(float);
      for (std::size_t part = 0; part < out_parts; ++part) {
        reinterpret_cast<float*>(to.data)[word + part] =
            static_cast<float>(out[i * out_parts + part]);
        reinterpret_cast<u32*>(to.written)[word + part] = written == ~0U ? ~0U : 0;
      }
    }
  }
}

cufftResult execute(cufftHandle handle, cufftType type, const void* in, void* out, int direction) {
  return with_plan(handle, [&](const Plan& plan) {
    if (plan.batch == 0 || plan.type != type) return CUFFT_INVALID_PLAN;
    if (!plan.allocates && !plan.has_work_area) return CUFFT_NO_WORKSPACE;
    if ((std::bit_cast<u64>(in) | std::bit_cast<u64>(out)) % sizeof(cufftComplex) != 0)
      return CUFFT_INVALID_VALUE;
    const LockedDevice device;
    transform(plan, plan.input.region(device->memory, in, plan.batch),
              plan.output.region(device->memory, out, plan.batch), direction);
    device->launch_library_kernel("cuFFT");
    return CUFFT_SUCCESS;
  });
}

}  // namespace

cufftResult cufftGetVersion(int* version) {
  *version = CUFFT_VERSION;
  return CUFFT_SUCCESS;
}

cufftResult cufftCreate(cufftHandle* handle) {
  const LockedDevice device;
  static cufftHandle last = 0;
  plans()[*handle = ++last] = {};
  return CUFFT_SUCCESS;
}

cufftResult cufftDestroy(cufftHandle handle) {
  const LockedDevice device;
  return plans().erase(handle) > 0 ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int allocates) {
  return with_plan(handle, [&](Plan& plan) {
    plan.allocates = allocates != 0;
    return CUFFT_SUCCESS;
  });
}

cufftResult cufftSetWorkArea(cufftHandle handle, void* area) {
  return with_plan(handle, [&](Plan& plan) {
    plan.has_work_area = area != nullptr;
    return CUFFT_SUCCESS;
  });
}

cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, long long* lengths,
                                long long* in_embedding, long long in_stride, long long in_distance,
                                long long* out_embedding, long long out_stride,
                                long long out_distance, cufftType type, long long batch,
                                size_t* work_bytes) {
  return with_plan(handle, [&](Plan& plan) {
    if (rank < 1 || rank > 3 || batch < 1 || *std::min_element(lengths, lengths + rank) < 1)
      return CUFFT_INVALID_SIZE;
    if (in_embedding == nullptr || out_embedding == nullptr ||
        (type != CUFFT_C2C && type != CUFFT_R2C && type != CUFFT_C2R))
      return CUFFT_NOT_SUPPORTED;
    plan.lengths.assign(lengths, lengths + rank);
    std::vector<int> halved = plan.lengths;
    halved.back() = halved.back() / 2 + 1;
    plan.type = type;
    plan.batch = batch;
    plan.input = make_layout(type == CUFFT_C2R ? halved : plan.lengths, in_embedding, in_stride,
                             in_distance, type == CUFFT_R2C);
    plan.output = make_layout(type == CUFFT_R2C ? halved : plan.lengths, out_embedding, out_stride,
                              out_distance, type == CUFFT_C2R);
    *work_bytes = 0;
    return CUFFT_SUCCESS;
  });
}

cufftResult cufftExecC2C(cufftHandle handle, cufftComplex* in, cufftComplex* out, int direction) {
  return execute(handle, CUFFT_C2C, in, out, direction);
}
cufftResult cufftExecR2C(cufftHandle handle, cufftReal* in, cufftComplex* out) {
  return execute(handle, CUFFT_R2C, in, out, CUFFT_FORWARD);
}
cufftResult cufftExecC2R(cufftHandle handle, cufftComplex* in, cufftReal* out) {
  return execute(handle, CUFFT_C2R, in, out, CUFFT_INVERSE);
}
