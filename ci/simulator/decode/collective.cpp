// Instructions by which the lanes of a warp exchange values.
#include <algorithm>

#include "decode/decoder.hpp"
#include "execute/poison.hpp"

namespace simulator {
namespace {

enum class Shuffle { kUp, kDown, kButterfly, kIndex };

template <Shuffle kMode>
void shuffle(Warp& warp, const Instruction& instruction) {
  const u32* values = warp.read<u32>(instruction.in[0]);
  const u32* steps = warp.read<u32>(instruction.in[1]);
  const u32* limits = warp.read<u32>(instruction.in[2]);
  const u32* members = warp.read<u32>(instruction.members());
  const u32 active = warp.mask;
  Row sources, in_range, absent;
#pragma omp simd
  for (s32 lane = 0; lane < kLanes; ++lane) {
    const s32 step = steps[lane] & 31, segment = limits[lane] >> 8 & 31;
    const s32 bound = (lane & segment) | (limits[lane] & 31 & ~segment);
    s32 source = (lane & segment) | (step & ~segment);
    if (kMode == Shuffle::kUp) source = lane - step;
    if (kMode == Shuffle::kDown) source = lane + step;
    if (kMode == Shuffle::kButterfly) source = lane ^ step;
    const bool valid = kMode == Shuffle::kUp ? source >= bound : source <= bound;
    sources.words[lane] = valid ? source : lane;
    in_range.words[lane] = valid ? kAllLanes : 0;
    absent.words[lane] = ((members[lane] & active) >> sources.words[lane] & 1) - 1;
  }
  alignas(32) Lanes<u32> results;
  for (int lane = 0; lane < kLanes; ++lane) results[lane] = values[sources.words[lane]];
  commit(warp, instruction.out[0], results);
  if (instruction.out[1]) warp.set_predicate(instruction.out[1], compress(in_range));
  // What comes from a lane that takes no part is undefined.
  for_each_lane(compress(absent) & active, [&](int lane) {
    warp.tainted = true;
    warp.last_unwritten_load = &instruction;
    set_poisoned_bits(warp, instruction.out[0], lane, kAllLanes);
  });
}

/// Calls `visit` for each set of active lanes that have one member mask.
template <class F>
void for_each_team(Warp& warp, const Instruction& instruction, F visit) {
  const u32 active = warp.mask;
  for (u32 left = active; left != 0;) {
    const u32 team = warp.read<u32>(instruction.members())[first_lane(left)] & left;
    left &= ~team;
    warp.set_mask(team);
    visit(team);
  }
  warp.set_mask(active);
}

void broadcast(Warp& warp, Operand to, u32 value) {
  alignas(32) Lanes<u32> values;
  values.fill(value);
  commit(warp, to, values);
}

template <class F>
Handler vote(F /*function*/) {
  return [](Warp& warp, const Instruction& instruction) {
    for_each_team(warp, instruction, [&](u32 team) {
      const auto result = F{}(warp.predicate(instruction.in[0]) & team, team);
      if constexpr (std::is_same_v<decltype(result), const bool>) {
        warp.set_predicate(instruction.out[0], result ? kAllLanes : 0);
      } else {
        broadcast(warp, instruction.out[0], result);
      }
    });
  };
}

template <class T, class F>
Handler reduce(F /*function*/) {
  return [](Warp& warp, const Instruction& instruction) {
    for_each_team(warp, instruction, [&](u32 team) {
      const T* values = warp.read<T>(instruction.in[0]);
      T result = values[first_lane(team)];
      for_each_lane(team & (team - 1), [&](int lane) { result = F{}(result, values[lane]); });
      broadcast(warp, instruction.out[0], result);
    });
  };
}

template <class T>
Handler reduction(std::string_view operation) {
  if (operation == "add") return reduce<T>(std::plus<T>());
  if (operation == "and") return reduce<T>(std::bit_and<T>());
  if (operation == "or") return reduce<T>(std::bit_or<T>());
  if (operation == "xor") return reduce<T>(std::bit_xor<T>());
  if (operation == "min") return reduce<T>([](T a, T b) { return std::min(a, b); });
  if (operation == "max") return reduce<T>([](T a, T b) { return std::max(a, b); });
  throw Unknown();
}

template <class T, bool kAll>
void match(Warp& warp, const Instruction& instruction) {
  for_each_team(warp, instruction, [&](u32 team) {
    const T* values = warp.read<T>(instruction.in[0]);
    alignas(32) Lanes<u32> results{};
    for (u32 left = team; left != 0;) {
      u32 equal = 0;
      for (int lane = 0; lane < kLanes; ++lane)
        equal |= static_cast<u32>(values[lane] == values[first_lane(left)]) << lane;
      equal &= team;
      left &= ~equal;
      for_each_lane(equal, [&](int lane) { results[lane] = !kAll || equal == team ? equal : 0; });
    }
    commit(warp, instruction.out[0], results);
    if (instruction.out[1])
      warp.set_predicate(instruction.out[1], results[first_lane(team)] != 0 ? kAllLanes : 0);
  });
}

/// The last argument is the member mask, and the result may have the form d|p.
void emit(Decoder& decoder, Handler run, Poison poison, Type result, Type input) {
  if (!decoder.take("sync")) throw Unknown();
  Instruction instruction{.run = run, .flow = Flow::kCollective, .poison = poison};
  const std::size_t last = decoder.argument_count() - 1;
  if (last < 2 || last > 4) throw Unknown();
  for (std::size_t i = 1; i < last; ++i) instruction.in[i - 1] = decoder.input(i, input);
  instruction.in.back() = decoder.input(last, kU32);
  if (const auto& pair = decoder.argument(0).items; pair.size() == 2) {
    instruction.out = {decoder.output(pair[0], result), decoder.output(pair[1], kPred)};
  } else {
    instruction.out = {decoder.output(0, result)};
  }
  decoder.emit(instruction);
}

Handler shuffle_mode(Decoder& decoder) {
  if (decoder.take("up")) return shuffle<Shuffle::kUp>;
  if (decoder.take("down")) return shuffle<Shuffle::kDown>;
  if (decoder.take("bfly")) return shuffle<Shuffle::kButterfly>;
  if (decoder.take("idx")) return shuffle<Shuffle::kIndex>;
  throw Unknown();
}

void decode_vote(Decoder& decoder, Type type) {
  if (decoder.take("ballot")) {
    emit(decoder, vote([](u32 votes, u32) { return votes; }), Poison::kBallot, type, kPred);
  } else if (decoder.take("any")) {
    emit(decoder, vote([](u32 votes, u32) { return votes != 0; }), Poison::kAny, type, kPred);
  } else if (decoder.take("all")) {
    emit(decoder, vote([](u32 votes, u32 team) { return votes == team; }), Poison::kAll, type,
         kPred);
  } else if (decoder.take("uni")) {
    emit(decoder, vote([](u32 votes, u32 team) { return votes == team || votes == 0; }),
         Poison::kAcrossLanes, type, kPred);
  } else {
    throw Unknown();
  }
}

}  // namespace

bool decode_collective(Decoder& decoder) {
  if (decoder.opcode == "shfl" && decoder.take("b32")) {
    emit(decoder, shuffle_mode(decoder), Poison::kMove, kU32, kU32);
  } else if (decoder.opcode == "vote") {
    decode_vote(decoder, decoder.take_type());
  } else if (decoder.opcode == "redux") {
    const Type type = decoder.take_type();
    if (type.is_float()) throw Unknown();
    const std::string_view operation = decoder.take_any({"add", "min", "max", "and", "or", "xor"});
    emit(decoder, by_sign<s32, u32>(type, [&]<class T>(T) { return reduction<T>(operation); }),
         Poison::kAcrossLanes, kU32, kU32);
  } else if (decoder.opcode == "match") {
    const Type type = decoder.take_type();
    const bool all = decoder.take_any({"all", "any"}) == "all";
    emit(decoder,
         by_width(type,
                  [&]<class T>(T) -> Handler { return all ? match<T, true> : match<T, false>; }),
         Poison::kAcrossLanes, kU32, type);
  } else if (decoder.opcode == "activemask" && decoder.take("b32")) {
    decoder.emit(
        [](Warp& warp, const Instruction& self) { broadcast(warp, self.out[0], warp.mask); }, kU32,
        {});
  } else {
    return false;
  }
  return true;
}

}  // namespace simulator
