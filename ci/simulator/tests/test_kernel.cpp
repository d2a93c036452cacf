#include "tests/test_kernel.hpp"

#include <cstring>

#include "device/module.hpp"
#include "execute/grid.hpp"

namespace simulator {
namespace {

constexpr const char* kStart = R"(
.entry test(.param .u64 data) {
  .reg .pred %p<20>; .reg .b16 %h<20>; .reg .b32 %r<20>, %t; .reg .f32 %f<20>;
  .reg .b64 %rd<20>, %data, %mine; .reg .f64 %fd<20>;
  ld.param.u64 %data, [data];
  mov.u32 %t, %tid.x;
  mov.u32 %r0, %ctaid.x;
  mov.u32 %r1, %ntid.x;
  mad.lo.u32 %r0, %r0, %r1, %t;
  mad.wide.u32 %mine, %r0, 4, %data;
)";

}  // namespace

TestKernel::Outcome TestKernel::run() const {
  Memory memory;
  Module module(".version 8.0 .target sm_90\n" + declarations + kStart + body + "\n}", memory);
  Outcome outcome{words};
  outcome.words.resize(std::max<std::size_t>(words.size(), threads * blocks));
  const std::size_t bytes = outcome.words.size() * sizeof(u32);
  const Region region = memory.range(memory.allocate(bytes), bytes, "a test");
  std::memcpy(region.data, outcome.words.data(), bytes);
  std::memset(region.written, 0xff, words.size() * sizeof(u32));

  std::vector<u8> parameters(sizeof(u64));
  std::memcpy(parameters.data(), &region.address, sizeof(u64));
  std::minstd_rand random(seed);
  outcome.counts =
      run_grid(module.kernel("test"), {{blocks, 1, 1}, {threads, 1, 1}, dynamic_shared_bytes},
               parameters, memory, random, true);
  std::memcpy(outcome.words.data(), region.data, bytes);
  memory.release(region.address);
  return outcome;
}

}  // namespace simulator
