// Barriers and fences.
#include "decode/decoder.hpp"

namespace simulator {
namespace {

void do_nothing(Warp& /*warp*/, const Instruction& /*instruction*/) {}

void pass_warp_barrier(Warp& warp, const Instruction& /*instruction*/) {
  warp.block->races.pass_warp_barrier(warp, warp.mask);
}

void wait_for_block(Warp& warp, const Instruction& instruction) {
  warp.state = Warp::State::kAtBarrier;
  warp.barrier = &instruction;
}

/// The inputs are the barrier's number, the number of threads if it is given, and bar.red's vote.
void decode_block_barrier(Decoder& decoder) {
  decoder.take("cta");
  decoder.take("aligned");
  const bool reduces = decoder.take("red");
  if (!reduces && !decoder.take("sync")) throw Unknown();
  Instruction barrier{
      .run = wait_for_block, .flow = Flow::kBlockBarrier, .poison = Poison::kControl};
  const std::size_t first = reduces ? 1 : 0;
  barrier.in[0] = decoder.input(first, kU32);
  if (decoder.argument_count() == 2 * first + 2) barrier.in[1] = decoder.input(first + 1, kU32);
  if (!reduces) return decoder.emit(barrier);

  barrier.in[2] = decoder.input(decoder.argument_count() - 1, kPred);
  barrier.out = {decoder.builder.new_register(kU32), decoder.builder.new_register(kU32)};
  decoder.emit(barrier);
  Handler run = lanewise([](u32 votes, u32) { return votes; });
  const std::string_view operation = decoder.take_any({"popc", "and", "or"});
  if (operation == "and") run = lanewise([](u32 votes, u32 threads) { return votes == threads; });
  if (operation == "or") run = lanewise([](u32 votes, u32) { return votes != 0; });
  decoder.emit({.run = run,
                .out = {decoder.output(0, decoder.take_type())},
                .in = {barrier.out[0], barrier.out[1]}});
}

}  // namespace

bool decode_barrier(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode;
  if (opcode == "bar" && decoder.take("warp") && decoder.take("sync")) {
    Instruction barrier{
        .run = pass_warp_barrier, .flow = Flow::kWarpBarrier, .poison = Poison::kControl};
    barrier.in.back() = decoder.input(0, kU32);
    decoder.emit(barrier);
  } else if (opcode == "bar" || opcode == "barrier") {
    decode_block_barrier(decoder);
  } else if (opcode == "membar" || opcode == "fence") {
    // Every store is visible at once.
    decoder.take_any({"sc", "acq_rel", "acquire", "release"});
    decoder.take_any({"cta", "gl", "gpu", "sys"});
    decoder.emit({.run = do_nothing});
  } else if (opcode == "nanosleep" && decoder.take("u32")) {
    decoder.emit({.run = do_nothing, .flow = Flow::kPoll});
  } else {
    return false;
  }
  return true;
}

}  // namespace simulator
