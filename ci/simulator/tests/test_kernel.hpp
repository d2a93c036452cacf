#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "execute/counts.hpp"
#include "execute/kernel.hpp"
#include "stop.hpp"

namespace simulator {

/// A kernel of PTX for a test. It has registers %p, %h, %r, %f, %rd and %fd with numbers below 20,
/// and these, which are set by kPrologue instructions:
///   %t     the thread's number in its block
///   %data  the address of the words
///   %mine  the address of the word that has the thread's number in the grid
struct TestKernel {
  static constexpr u64 kPrologue = 6;

  std::string body;
  u32 threads = 32, blocks = 1;
  /// Global memory has room for one word a thread or for these, whichever is more. What lies beyond
  /// these is unwritten.
  std::vector<u32> words;
  std::string declarations;
  u32 dynamic_shared_bytes = 0;
  unsigned seed = 1;

  struct Outcome {
    std::vector<u32> words;
    KernelCounts counts;
  };
  Outcome run() const;
};

/// A word for each lane.
template <class F>
std::vector<u32> each_lane(F word) {
  std::vector<u32> words(kLanes);
  for (u32 lane = 0; lane < kLanes; ++lane) words[lane] = word(lane);
  return words;
}

/// What each lane of a warp has in %r0 after `body`.
inline std::vector<u32> result_of(const std::string& body) {
  return TestKernel{body + "st.u32 [%mine], %r0;"}.run().words;
}

#define EXPECT_STOP(statement, message) \
  EXPECT_EXIT(statement, testing::ExitedWithCode(simulator::kStopStatus), message)

}  // namespace simulator
