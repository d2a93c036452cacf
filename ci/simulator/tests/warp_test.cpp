// Divergence, the instructions that lanes run together, and the order of warps and blocks.
#include <set>

#include "tests/test_kernel.hpp"

namespace simulator {
namespace {

std::vector<u32> everywhere(u32 word) { return std::vector<u32>(kLanes, word); }

TEST(Collectives, ShufflesFindTheirSources) {
  EXPECT_EQ(result_of("shfl.sync.up.b32 %r0, %t, 3, 0, -1;"),
            each_lane([](u32 t) { return t < 3 ? t : t - 3; }));
  EXPECT_EQ(result_of("shfl.sync.down.b32 %r0, %t, 3, 0x181f, -1;"),
            each_lane([](u32 t) { return t % 8 < 5 ? t + 3 : t; }));
  EXPECT_EQ(result_of("shfl.sync.bfly.b32 %r0, %t, 5, 31, -1;"),
            each_lane([](u32 t) { return t ^ 5; }));
  EXPECT_EQ(result_of("shfl.sync.idx.b32 %r0, %t, 18, 0x101f, -1;"),
            each_lane([](u32 t) { return t / 16 * 16 + 2; }));
  EXPECT_EQ(result_of("shfl.sync.up.b32 %r1|%p0, %t, 1, 0x1800, -1; selp.u32 %r0, 1, 0, %p0;"),
            each_lane([](u32 t) { return t % 8 != 0; }));
}

TEST(Collectives, VotesReductionsAndMatchesSeeTheirMembers) {
  const std::string few = "setp.lt.u32 %p0, %t, 5;";
  EXPECT_EQ(result_of(few + "vote.sync.ballot.b32 %r0, !%p0, -1;"), everywhere(0xffffffe0));
  EXPECT_EQ(result_of(few + "vote.sync.any.pred %p1, %p0, -1; selp.u32 %r0, 1, 0, %p1;"),
            everywhere(1));
  EXPECT_EQ(result_of(few + "vote.sync.all.pred %p1, %p0, -1; selp.u32 %r0, 1, 0, %p1;"),
            everywhere(0));
  EXPECT_EQ(result_of("sub.s32 %r1, %t, 7; redux.sync.min.s32 %r0, %r1, -1;"), everywhere(-7));
  EXPECT_EQ(result_of(few + "selp.b32 %r1, 31, 0xffffffe0, %p0; redux.sync.add.u32 %r0, %t, %r1;"),
            each_lane([](u32 t) { return t < 5 ? 10 : 486; }));
  EXPECT_EQ(result_of("and.b32 %r1, %t, 3; match.any.sync.b32 %r0, %r1, -1;"),
            each_lane([](u32 t) { return 0x11111111U << t % 4; }));
  EXPECT_EQ(result_of("match.all.sync.b32 %r0, %t, -1;"), everywhere(0));
  EXPECT_EQ(result_of("mov.u32 %r0, %lanemask_le;"),
            each_lane([](u32 t) { return (2U << t) - 1; }));
}

TEST(Divergence, LanesPartAtABranchAndMeetAtItsPostDominator) {
  const std::string branch = R"(setp.lt.u32 %p0, %t, 8; @%p0 bra FEW;
      activemask.b32 %r1; bra JOIN;
      FEW: activemask.b32 %r1;
      JOIN: activemask.b32 %r2;)";
  EXPECT_EQ(result_of(branch + "mov.u32 %r0, %r1;"),
            each_lane([](u32 t) { return t < 8 ? 255 : ~255; }));
  EXPECT_EQ(result_of(branch + "mov.u32 %r0, %r2;"), everywhere(kAllLanes));
}

TEST(Divergence, LanesMeetAfterNestedLoops) {
  EXPECT_EQ(result_of(R"(mov.u32 %r0, -1; mov.u32 %r1, 0;
      OUTER: mov.u32 %r2, 0;
      INNER: add.u32 %r2, %r2, 1; setp.le.u32 %p0, %r2, %t; @%p0 bra INNER;
      activemask.b32 %r3; and.b32 %r0, %r0, %r3;
      add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 3; @%p1 bra OUTER;)"),
            everywhere(kAllLanes));
}

TEST(Divergence, AnEarlyReturnDoesNotKeepTheOthersApart) {
  EXPECT_EQ(TestKernel{R"(setp.ge.u32 %p0, %t, 8; @%p0 bra JOIN;
                          setp.eq.u32 %p1, %t, 0; @%p1 bra END;
                          JOIN: activemask.b32 %r0; st.u32 [%mine], %r0;
                          END: ret;)"}
                .run()
                .words,
            each_lane([](u32 t) { return t == 0 ? 0 : ~1U; }));
}

TEST(Divergence, ASynchronisingInstructionWaitsForItsMembers) {
  // The store on the way out moves the post-dominator behind the ballot.
  EXPECT_EQ(TestKernel{R"(setp.ge.u32 %p0, %t, 8; @%p0 bra VOTE;
                          setp.eq.u32 %p1, %t, 0; @%p1 bra OUT;
                          VOTE: vote.sync.ballot.b32 %r0, 1, -1; st.u32 [%mine], %r0; ret;
                          OUT: st.u32 [%mine], 7; ret;)"}
                .run()
                .words,
            each_lane([](u32 t) { return t == 0 ? 7 : ~1U; }));
}

TEST(Divergence, LanesMayMeetAtDifferentWarpBarriers) {
  EXPECT_EQ(result_of(R"(.shared .u32 word; setp.eq.u32 %p0, %t, 9; @%p0 bra WRITER;
                         bar.warp.sync -1; ld.shared.u32 %r0, [word]; bra JOIN;
                         WRITER: st.shared.u32 [word], %t; bar.warp.sync -1; mov.u32 %r0, 9; JOIN:)"),
            everywhere(9));
}

TEST(Divergence, WrongMemberMasksStop) {
  EXPECT_STOP(result_of("vote.sync.ballot.b32 %r0, 1, 0xffff;"), "not in its own member mask");
  EXPECT_STOP(result_of(R"(setp.lt.u32 %p0, %t, 8; @%p0 bra SKIP; vote.sync.ballot.b32 %r0, 1, -1;
                           SKIP: bar.sync 0;)"),
              "deadlock");
}

TEST(Barriers, ABlockExchangesThroughDynamicSharedMemory) {
  const TestKernel kernel{.body = R"(mov.u32 %r1, room; mad.lo.u32 %r2, %t, 4, %r1;
                                     st.shared.u32 [%r2], %t; setp.lt.u32 %p0, %t, 70;
                                     bar.red.popc.u32 %r3, 0, %p0;
                                     mad.lo.s32 %r2, %t, -4, %r1; ld.shared.u32 %r0, [%r2+396];
                                     add.u32 %r0, %r0, %r3; st.u32 [%mine], %r0;)",
                          .threads = 100,
                          .blocks = 9,
                          .declarations = ".extern .shared .align 4 .b8 room[];",
                          .dynamic_shared_bytes = 400};
  const auto words = kernel.run().words;
  for (u32 i = 0; i < 900; ++i) ASSERT_EQ(words[i], 70 + 99 - i % 100);
}

TEST(Scheduling, TheSeedDecidesTheOrder) {
  TestKernel tickets{.body = "atom.add.u32 %r0, [%data+256], 1; st.u32 [%mine], %r0;",
                     .threads = 1,
                     .blocks = 64,
                     .words = std::vector<u32>(65)};
  const auto first = tickets.run().words;
  EXPECT_EQ(std::set(first.begin(), first.end()).size(), 65);
  EXPECT_EQ(tickets.run().words, first);
  tickets.seed = 2;
  EXPECT_NE(tickets.run().words, first);
}

TEST(Scheduling, APlantedRaceInGlobalMemoryLosesUpdates) {
  for (unsigned seed = 1; seed <= 20; ++seed) {
    TestKernel count{.body = "ld.u32 %r0, [%data]; add.u32 %r0, %r0, 1; st.u32 [%data], %r0;",
                     .threads = 1,
                     .blocks = 64,
                     .words = {0},
                     .seed = seed};
    EXPECT_LT(count.run().words[0], 64);
    count.body = "red.add.u32 [%data], 1;";
    EXPECT_EQ(count.run().words[0], 64);
  }
}

TEST(Scheduling, SpinningBlocksAndLanesLetOthersRun) {
  // Each thread waits for the next one, which may be in a block that is not resident yet.
  std::vector<u32> flags(81);
  flags.back() = 1;
  const TestKernel chain{.body = R"(SPIN: ld.acquire.gpu.u32 %r0, [%mine+4];
                                    setp.eq.u32 %p0, %r0, 0; @%p0 bra SPIN;
                                    add.u32 %r0, %r0, 1; st.release.gpu.u32 [%mine], %r0;)",
                         .threads = 2,
                         .blocks = 40,
                         .words = flags};
  EXPECT_EQ(chain.run().words[0], 81);
}

TEST(Scheduling, AnEndlessSpinStops) {
  const TestKernel spin{
      .body = "SPIN: ld.volatile.u32 %r0, [%data]; setp.eq.u32 %p0, %r0, 0; @%p0 bra SPIN;",
      .words = {0}};
  EXPECT_STOP(spin.run(), "deadlock");
}

}  // namespace
}  // namespace simulator
