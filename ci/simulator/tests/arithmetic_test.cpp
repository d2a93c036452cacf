#include <bit>
#include <cmath>
#include <functional>

#include "tests/test_kernel.hpp"

namespace simulator {
namespace {

struct Case {
  std::string code;
  u64 answer;
};

/// Each case leaves its result in %r0, or else in %rd0.
void expect_answers(const std::vector<Case>& cases) {
  for (const auto& [code, answer] : cases) {
    const bool wide = code.find("%rd0") != std::string::npos;
    const auto words =
        TestKernel{code + (wide ? "; st.u64 [%data], %rd0;" : "; st.u32 [%data], %r0;")}
            .run()
            .words;
    EXPECT_EQ(u64{words[1]} << 32 | words[0], answer) << code;
  }
}

TEST(Arithmetic, IntegersWrapAndKeepTheirSigns) {
  expect_answers({{"add.s32 %r0, 0x7fffffff, 1", 0x80000000},
                  {"sub.s64 %rd0, 1, 2", ~u64{0}},
                  {"mul.lo.s32 %r0, -3, 5", 0xfffffff1},
                  {"mul.hi.s32 %r0, -3, 5", 0xffffffff},
                  {"mul.hi.u32 %r0, -3, 5", 4},
                  {"mul.hi.u64 %rd0, -1, -1", 0xfffffffffffffffe},
                  {"mul.wide.s32 %rd0, -2, 0x7fffffff", 0xffffffff00000002},
                  {"mul.wide.u16 %r0, 0xffff, 0xffff", 0xfffe0001},
                  {"mad.wide.u32 %rd0, -1, 2, 3", 0x200000001},
                  {"div.s32 %r0, -7, 2", 0xfffffffd},
                  {"div.s32 %r0, 0x80000000, -1", 0x80000000},
                  {"rem.s64 %rd0, -7, 2", ~u64{0}},
                  {"rem.u32 %r0, -7, 10", 9},
                  {"min.s32 %r0, -1, 1", 0xffffffff},
                  {"min.u32 %r0, -1, 1", 1},
                  {"max.s16 %h0, -1, 1; cvt.u32.u16 %r0, %h0", 1},
                  {"abs.s32 %r0, -5", 5},
                  {"add.cc.u32 %r1, -1, 1; addc.u32 %r0, 10, 20", 31},
                  {"sub.cc.s64 %rd1, 0, 1; subc.cc.s64 %rd0, 10, 3", 6},
                  {"mad.lo.cc.u32 %r1, -1, -1, -1; madc.hi.u32 %r0, -1, -1, 0", 0xffffffff}});
}

TEST(Arithmetic, BitsGoWhereTheManualSays) {
  expect_answers({{"shl.b32 %r0, 1, 32", 0},
                  {"shr.s32 %r0, -8, 99", 0xffffffff},
                  {"shr.u64 %rd0, -1, 60", 15},
                  {"shr.s16 %h0, 0x8000, 4; cvt.u32.u16 %r0, %h0", 0xf800},
                  {"popc.b64 %r0, -2", 63},
                  {"clz.b32 %r0, 0", 32},
                  {"clz.b64 %r0, 1", 63},
                  {"bfind.u32 %r0, 0x50", 6},
                  {"bfind.u32 %r0, 0", 0xffffffff},
                  {"bfind.s32 %r0, -17", 4},
                  {"bfind.shiftamt.u32 %r0, 0x50", 25},
                  {"brev.b32 %r0, 0x13", 0xc8000000},
                  {"bfe.u32 %r0, 0xabcd, 4, 8", 0xbc},
                  {"bfe.s32 %r0, 0xabcd, 4, 8", 0xffffffbc},
                  {"bfe.s32 %r0, 0x80000000, 28, 8", 0xfffffff8},
                  {"bfe.s32 %r0, -1, 4, 0", 0},
                  {"bfi.b32 %r0, 0x12, 0xffffffff, 8, 8", 0xffff12ff},
                  {"bfi.b64 %rd0, 0xff, 0, 60, 8", 0xf000000000000000},
                  {"prmt.b32 %r0, 0x33221100, 0x87665544, 0xf714", 0xff871144},
                  {"shf.l.wrap.b32 %r0, 0xf0000000, 1, 36", 0x1f},
                  {"shf.r.clamp.b32 %r0, 1, 2, 40", 2},
                  {"lop3.b32 %r0, 0xf0, 0xcc, 0xaa, 0x1a", 0x1a},
                  {"mov.b64 %rd0, {1, 2}", 0x200000001},
                  {"mov.b64 %rd0, {1, 2, 3, 4}", 0x0004000300020001},
                  {"mov.b64 {_, %r0}, 0x500000007", 5}});
}

TEST(Arithmetic, FloatsRoundAsIeeeSays) {
  // 0f3F800001 is 1 + 2^-23, and 0f33800000 is 2^-24.
  expect_answers(
      {{"add.rn.f32 %r0, 0f3F800000, 0f33800000", 0x3f800000},
       {"add.rn.f32 %r0, 0f3F800001, 0f33800000", 0x3f800002},
       {"add.rp.f32 %r0, 0f3F800000, 0f33800000", 0x3f800001},
       {"add.rz.f32 %r0, 0f3F800001, 0f33800000", 0x3f800001},
       {"fma.rn.f32 %r0, 0f3F800001, 0f3F800001, 0fBF800002", 0x28800000},
       {"fma.rm.f32 %r0, 0fBF800001, 0f3F800001, 0f00000000", 0xbf800003},
       {"mul.rn.f32 %r0, 0f00800000, 0.5", 0x00400000},
       {"mul.rn.ftz.f32 %r0, 0f00800000, 0.5", 0},
       {"add.sat.f32 %r0, 1.0, 1.0", 0x3f800000},
       {"div.rn.f32 %r0, 1.0, 3.0", 0x3eaaaaab},
       {"sqrt.rn.f64 %rd0, 2.0", 0x3ff6a09e667f3bcd},
       {"min.f32 %r0, 0f7FC00000, 1.0", 0x3f800000},
       {"max.f32 %r0, 1.0, 0f7FC00000", 0x3f800000},
       {"min.f32 %r0, 0f00000000, 0f80000000", 0x80000000},
       {"max.f32 %r0, 0f80000000, 0f00000000", 0},
       {"copysign.f32 %r0, -1.0, 2.0", 0xc0000000},
       {"setp.lt.f32 %p0, 0f7FC00000, 1.0; selp.u32 %r0, 1, 2, %p0", 2},
       {"setp.ltu.f32 %p0, 0f7FC00000, 1.0; selp.u32 %r0, 1, 2, %p0", 1},
       {"setp.ne.f32 %p0, 0f7FC00000, 1.0; selp.u32 %r0, 1, 2, %p0", 2},
       {"mov.pred %p1, 1; setp.eq.and.s32 %p0, 1, 1, !%p1; selp.u32 %r0, 1, 2, %p0", 2}});
}

TEST(Arithmetic, ConversionsRoundAndSaturate) {
  expect_answers({{"cvt.rni.s32.f32 %r0, 2.5", 2},
                  {"cvt.rzi.s32.f32 %r0, -2.75", 0xfffffffe},
                  {"cvt.rmi.f64.f64 %rd0, -0.5", 0xbff0000000000000},
                  {"cvt.rzi.s32.f32 %r0, 0f7F000000", 0x7fffffff},
                  {"cvt.rzi.u32.f32 %r0, -1.0", 0},
                  {"cvt.rzi.s32.f32 %r0, 0f7FC00000", 0},
                  {"cvt.rzi.u64.f64 %rd0, 0d43E0000000000000", 0x8000000000000000},
                  {"cvt.rn.f32.u32 %r0, -1", 0x4f800000},
                  {"cvt.rz.f32.u32 %r0, -1", 0x4f7fffff},
                  {"cvt.rn.f32.s64 %r0, 16777219", 0x4b800002},
                  {"cvt.rn.f32.f64 %r0, 0.1", 0x3dcccccd},
                  {"cvt.rz.f32.f64 %r0, 0.1", 0x3dcccccc},
                  {"cvt.s32.s8 %r0, 0x180", 0xffffff80},
                  {"mov.b64 %rd1, 0x180000000; cvt.s64.s32 %rd0, %rd1", 0xffffffff80000000},
                  {"st.u8 [%data], 0xfe; ld.s8 %rd0, [%data]", 0xfffffffffffffffe}});
}

TEST(Arithmetic, ApproximationsAreWithinAnUlpAndOftenNotTheNearest) {
  const std::vector<std::pair<std::string, std::function<double(double)>>> functions{
      {"rsqrt.approx.ftz", [](double x) { return 1 / std::sqrt(x); }},
      {"rcp.approx", [](double x) { return 1 / x; }},
      {"sqrt.approx", [](double x) { return std::sqrt(x); }},
      {"ex2.approx", [](double x) { return std::exp2(x); }},
      {"lg2.approx", [](double x) { return std::log2(x); }},
      {"sin.approx", [](double x) { return std::sin(x); }}};
  std::vector<u32> inputs(1024);
  for (std::size_t i = 0; i < inputs.size(); ++i)
    inputs[i] = std::bit_cast<u32>(1.1F + 0.0017F * i);
  for (const auto& [name, function] : functions) {
    const auto results =
        TestKernel{.body = "ld.f32 %f0, [%mine];" + name + ".f32 %f0, %f0; st.f32 [%mine], %f0;",
                   .threads = 1024,
                   .words = inputs}
            .run()
            .words;
    int not_nearest = 0;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const double exact = function(std::bit_cast<float>(inputs[i]));
      const auto found = std::bit_cast<float>(results[i]);
      ASSERT_LT(std::abs(found / exact - 1), 0x1p-23) << name;
      not_nearest += static_cast<int>(found != static_cast<float>(exact));
    }
    EXPECT_NEAR(not_nearest, 512, 100) << name;
  }
}

TEST(Arithmetic, AtomicOperationsReturnTheOldValueAndLeaveTheNew) {
  for (const auto& [code, answer] : std::vector<Case>{{"add.u32 %r0, [%data], 3", 13},
                                                      {"min.s32 %r0, [%data], -1", 0xffffffff},
                                                      {"min.u32 %r0, [%data], -1", 10},
                                                      {"max.u32 %r0, [%data], 11", 11},
                                                      {"and.b32 %r0, [%data], 3", 2},
                                                      {"or.b32 %r0, [%data], 3", 11},
                                                      {"xor.b32 %r0, [%data], 3", 9},
                                                      {"inc.u32 %r0, [%data], 10", 0},
                                                      {"dec.u32 %r0, [%data], 5", 5},
                                                      {"exch.b32 %r0, [%data], 7", 7},
                                                      {"cas.b32 %r0, [%data], 10, 4", 4},
                                                      {"cas.b32 %r0, [%data], 9, 4", 10}}) {
    const TestKernel kernel{.body = "atom.relaxed.gpu." + code + "; st.u32 [%data+4], %r0;",
                            .threads = 1,
                            .words = {10, 0}};
    EXPECT_EQ(kernel.run().words, (std::vector<u32>{static_cast<u32>(answer), 10})) << code;
  }
}

TEST(Decoding, AnUnknownInstructionStopsByName) {
  EXPECT_STOP(result_of("wmma.load.a.sync %r0, [%data];"), "unknown instruction.*wmma.load.a.sync");
  EXPECT_STOP(result_of("add.f16 %r0, %r1, %r1;"), "unknown instruction.*add.f16");
  EXPECT_STOP(result_of("add.sat.s32 %r0, %r1, %r1;"), "unknown instruction.*add.sat.s32");
  EXPECT_STOP(result_of("mov.u32 %r0, %clock;"), "unknown instruction.*%clock");
}

TEST(Decoding, CallsPassParametersAndResults) {
  const TestKernel kernel{.body = R"({ .param .b32 in; .param .b32 out; st.param.b32 [in], %t;
                   call.uni (out), triple_odd, (in); ld.param.b32 %r0, [out]; }
                 ld.global.u32 %r1, [table+4]; add.u32 %r0, %r0, %r1; st.u32 [%mine], %r0;)",
                          .declarations = R"(.global .align 4 .u32 table[2] = {5, 100};
          .func (.param .b32 y) triple_odd(.param .b32 x) {
            .reg .b32 %r<2>; .reg .pred %p<1>;
            ld.param.u32 %r0, [x]; st.param.b32 [y], %r0;
            and.b32 %r1, %r0, 1; setp.eq.u32 %p0, %r1, 0; @%p0 ret;
            mul.lo.u32 %r0, %r0, 3; st.param.b32 [y], %r0; ret; })"};
  EXPECT_EQ(kernel.run().words, each_lane([](u32 t) { return 100 + (t % 2 == 1 ? 3 * t : t); }));
}

}  // namespace
}  // namespace simulator
