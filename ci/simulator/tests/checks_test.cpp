// Each planted fault has a sound twin, which must pass.
#include "tests/test_kernel.hpp"

namespace simulator {
namespace {

void run(const std::string& body, u32 threads = 32) {
  TestKernel{.body =
                 ".shared .align 16 .b8 a[256]; .shared .align 16 .b8 b[256];"
                 ".local .align 16 .b8 own[16];"
                 "mov.u32 %r9, a; mad.lo.u32 %r9, %t, 4, %r9;" +
                 body,
             .threads = threads,
             .words = {1, 2, 3, 4}}
      .run();
}

TEST(Bounds, AccessesBeyondAnAllocationOrAVariableStop) {
  run("ld.global.u32 %r0, [%mine]; st.shared.u32 [%r9+128], 0; st.local.u32 [own+12], 0;");
  EXPECT_STOP(run("ld.global.u32 %r0, [%mine+4];"),
              "out of bounds: 4 bytes at offset 128 of an allocation of 128 bytes.*thread 31 ");
  EXPECT_STOP(run("st.global.u32 [%mine+-4], 0;"), "out of bounds.*thread 0 ");
  EXPECT_STOP(run("st.shared.u32 [%r9+132], 0;"), "out of bounds.*shared variable");
  EXPECT_STOP(run("st.local.u32 [own+16], 0;"), "out of bounds.*local variable");
  EXPECT_STOP(run("mov.u64 %rd0, 4096; ld.u32 %r0, [%rd0];"),
              "0x1000 is in no memory of the device");
  EXPECT_STOP(run("mad.wide.u32 %rd0, %t, 0x80000000, 0; shl.b64 %rd0, %rd0, 1;"
                  "add.s64 %rd0, %rd0, %data; ld.u32 %r0, [%rd0];"),
              "out of bounds.*thread 1 ");
}

TEST(Bounds, MisalignedAccessesStop) {
  run("ld.global.v2.u32 {%r0, %r1}, [%data+8];");
  EXPECT_STOP(run("ld.global.v4.u32 {%r0, %r1, %r2, %r3}, [%data+8];"), "misaligned");
  EXPECT_STOP(run("ld.global.u64 %rd0, [%mine];"), "misaligned.*thread 1 ");
  EXPECT_STOP(run("st.shared.u32 [a+2], 0;"), "misaligned");
  EXPECT_STOP(run("st.local.u64 [own+4], 0;"), "misaligned");
}

TEST(Bounds, AGenericAccessMayReachSeveralSpaces) {
  EXPECT_EQ(result_of(R"(.local .u32 own; cvta.local.u64 %rd0, own; st.local.u32 [own], %t;
                         st.u32 [%mine], 99; setp.lt.u32 %p0, %t, 7;
                         selp.b64 %rd1, %rd0, %mine, %p0; ld.u32 %r0, [%rd1];)"),
            each_lane([](u32 t) { return t < 7 ? t : 99; }));
}

// Only the first four lanes load what was written.
const std::string kLoad = "ld.global.u32 %r0, [%mine]; setp.lt.u32 %p1, %t, 4;";
const std::string kBranch = "setp.gt.u32 %p0, %r0, 2; @%p0 bra END; st.u32 [%mine], 0; END:";

TEST(Unwritten, ItMayNotDecideABranchOrAnAddress) {
  EXPECT_STOP(run(kLoad + kBranch), "unwritten memory decides a branch.*ld.global.u32.*thread 4 ");
  EXPECT_STOP(run(kLoad + "mul.f32 %r0, %r0, 0f00000000;" + kBranch), "unwritten");
  EXPECT_STOP(run(kLoad + "mad.wide.u32 %rd0, %r0, 4, %data; ld.u32 %r0, [%rd0];"), "an address");
  EXPECT_STOP(run(kLoad + "and.b32 %r0, %r0, 4; add.u32 %r0, %r0, %r9; st.shared.u32 [%r0], 0;"),
              "an address");
  EXPECT_STOP(run("ld.shared.u32 %r0, [a];" + kBranch), "unwritten");
  EXPECT_STOP(run("ld.local.u32 %r0, [own];" + kBranch), "unwritten");
}

TEST(Unwritten, ItIsFollowedThroughMemoryAndAcrossLanes) {
  EXPECT_STOP(run(kLoad + "st.local.u32 [own], %r0; ld.local.u32 %r0, [own];" + kBranch),
              "thread 4 ");
  EXPECT_STOP(run(kLoad + "shfl.sync.idx.b32 %r0, %r0, 4, 31, -1;" + kBranch), "thread 0 ");
  EXPECT_STOP(run(kLoad + "redux.sync.add.u32 %r0, %r0, -1;" + kBranch), "thread 0 ");
  EXPECT_STOP(run("red.add.u32 [%mine], 1; ld.u32 %r0, [%mine];" + kBranch), "thread 4 ");
  EXPECT_STOP(
      run("setp.ge.u32 %p2, %t, 4; @%p2 exit; shfl.sync.idx.b32 %r0, %t, 4, 31, 15;" + kBranch),
      "unwritten.*shfl");
  run(kLoad + "shfl.sync.idx.b32 %r0, %r0, 3, 31, -1;" + kBranch);
}

TEST(Unwritten, ItMayBeMaskedAway) {
  const std::string compare = kLoad + "setp.gt.u32 %p2, %r0, 2;";
  run(kLoad + "selp.u32 %r0, %r0, 0, %p1;" + kBranch);
  run(compare + "and.pred %p2, %p2, %p1; selp.u32 %r0, 3, 0, %p2;" + kBranch);
  run(compare + "selp.u32 %r0, 16, 0, %p2; or.b32 %r0, %r0, 3; and.b32 %r0, %r0, 15;" + kBranch);
  const std::string ballot = compare + "vote.sync.ballot.b32 %r0, %p2, -1;";
  run(ballot + "and.b32 %r0, %r0, 15;" + kBranch);
  EXPECT_STOP(run(ballot + "and.b32 %r0, %r0, 31;" + kBranch), "unwritten");
}

TEST(Unwritten, PaddingMayBeCopied) {
  const std::string copy =
      "st.local.u8 [own], 1; ld.local.u64 %rd0, [own]; st.local.u64 [own+8], %rd0;";
  run(copy + "ld.local.u8 %r0, [own+8];" + kBranch);
  run(copy + "cvt.u32.u64 %r0, %rd0; shl.b32 %r0, %r0, 24;" + kBranch);
  EXPECT_STOP(run(copy + "ld.local.u8 %r0, [own+9];" + kBranch), "unwritten");
}

TEST(Unwritten, ItMayIndexASmallTableAndTaintsTheEntry) {
  const std::string look_up =
      kLoad + "and.b32 %r0, %r0, 3; mad.wide.u32 %rd0, %r0, 4, %data; ld.u32 %r0, [%rd0];";
  run(look_up);
  EXPECT_STOP(run(look_up + kBranch), "a branch.*thread 4 ");
}

TEST(Races, LanesNeedAWarpBarrierBetweenThem) {
  const std::string write = "st.shared.u32 [%r9], %t;";
  const std::string read = "xor.b32 %r8, %r9, 4; ld.shared.u32 %r0, [%r8];";
  const std::string rewrite = "st.shared.u32 [%r9], 99;", barrier = "bar.warp.sync -1;";
  run(write + barrier + read + barrier + rewrite + "ld.shared.u32 %r0, [%r9];");
  EXPECT_STOP(run(write + read), "race in shared memory: no barrier since another lane wrote");
  EXPECT_STOP(run(write + barrier + read + rewrite), "another lane read");
  run("st.shared.u32 [a], 5;");
  EXPECT_STOP(run("st.shared.u32 [a], %t;"), "another lane wrote");
}

TEST(Races, WarpsNeedABlockBarrierBetweenThem) {
  const std::string write = "st.shared.u32 [%r9], %t;";
  const std::string read = "xor.b32 %r8, %r9, 128; ld.shared.u32 %r0, [%r8];";
  run(write + "bar.sync 0;" + read, 64);
  EXPECT_STOP(run(write + "bar.warp.sync -1;" + read, 64), "race.*another warp");
}

TEST(Races, AtomicOperationsAndNeighbouringBytesDoNotRace) {
  const std::string add = "st.shared.u32 [b], 0; bar.sync 0; red.shared.add.u32 [b], 1;";
  run(add + "bar.sync 0; ld.shared.u32 %r0, [b];", 64);
  EXPECT_STOP(run(add + "ld.shared.u32 %r0, [b];", 64), "race");
  run("mov.u32 %r0, b; add.u32 %r0, %r0, %t; st.shared.u8 [%r0], %t; ld.shared.u8 %r1, [%r0];", 64);
}

}  // namespace
}  // namespace simulator
