#include "tests/test_kernel.hpp"

namespace simulator {
namespace {

constexpr u64 kPrologue = TestKernel::kPrologue;

TEST(Counts, ALoopCountsItsActiveLanes) {
  // Thread t goes round t + 1 times.
  const KernelCounts counts = TestKernel{.body = R"(mov.u32 %r0, 0;
                                                    LOOP: add.u32 %r0, %r0, 1;
                                                    setp.le.u32 %p0, %r0, %t; @%p0 bra LOOP;
                                                    st.u32 [%mine], %r0; ret;)",
                                         .threads = 40}
                                  .run()
                                  .counts;
  constexpr u64 kOnce = kPrologue + 3;
  EXPECT_EQ(counts.warps, 2);
  EXPECT_EQ(counts.work.warp_instructions, 2 * kOnce + 3 * (32 + 40));
  EXPECT_EQ(counts.work.thread_instructions, 40 * kOnce + 3 * (40 * 41 / 2));
  EXPECT_EQ(counts.longest_warp, kOnce + 3 * 40);
}

TEST(Counts, PhasesTakeWhatFollowsTheirMarkers) {
  const KernelCounts counts = TestKernel{R"(
      // phase walk
      setp.lt.u32 %p0, %t, 8;
      // phase pairs
      @%p0 bra SKIP; st.u32 [%mine], 1;
      SKIP:
      // phase walk
      ret;)"}
                                  .run()
                                  .counts;
  EXPECT_EQ(counts.work.warp_instructions, kPrologue + 4);
  EXPECT_EQ(counts.phases.at("walk").thread_instructions, 64);
  EXPECT_EQ(counts.phases.at("walk").global_sectors, 0);
  EXPECT_EQ(counts.phases.at("pairs").warp_instructions, 2);
  EXPECT_EQ(counts.phases.at("pairs").thread_instructions, 32 + 24);
  EXPECT_EQ(counts.phases.at("pairs").global_sectors, 3);
}

TEST(Counts, SectorsAreThoseThatAWarpTouches) {
  const auto work = [](const std::string& body) {
    return TestKernel{.body = body, .words = std::vector<u32>(1024)}.run().counts.work;
  };
  EXPECT_EQ(work("ld.u32 %r0, [%data];").global_sectors, 1);
  EXPECT_EQ(work("ld.u32 %r0, [%mine];").global_sectors, 4);
  EXPECT_EQ(work("ld.u32 %r0, [%mine+4];").global_sectors, 5);
  EXPECT_EQ(work("mad.wide.u32 %rd0, %t, 128, %data; red.add.u32 [%rd0], 1;").global_sectors, 32);
  EXPECT_EQ(
      work("mad.wide.u32 %rd0, %t, 16, %data; st.v4.u32 [%rd0], {1, 2, 3, 4};").global_sectors, 16);
  EXPECT_EQ(work("rem.u32 %r0, %t, 29; mad.wide.u32 %rd0, %r0, 64, %data; ld.u8 %r0, [%rd0];")
                .global_sectors,
            29);

  const Work local = work(".local .align 8 .b8 array[16]; st.local.v2.u32 [array], {1, 2};");
  EXPECT_EQ(local.local_sectors, 8);
  EXPECT_EQ(local.global_sectors, 0);
}

}  // namespace
}  // namespace simulator
