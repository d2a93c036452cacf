#include "execute/access.hpp"

#include <fmt/format.h>

namespace simulator {
namespace {

constexpr int kSectorShift = 5;

/// Returns an empty region if the address is in none.
Region region_of(Warp& warp, u64 address) {
  Launch& launch = *warp.launch;
  const u64 window = address >> kWindowShift << kWindowShift;
  const u64 index = (address - window) >> kSlotShift;
  const u64 start = window + (index << kSlotShift);
  if (window == generic_base(Space::kShared) && index < launch.kernel.shared.size()) {
    const Slot slot = index == kDynamicSlot
                          ? Slot{launch.kernel.shared_bytes, launch.shape.dynamic_shared_bytes}
                          : launch.kernel.shared[index];
    return {start, slot.bytes, warp.block->shared.data() + slot.offset,
            warp.block->shared_written.data() + slot.offset, Space::kShared};
  }
  if (window == generic_base(Space::kLocal) && index < launch.kernel.local.size()) {
    const Slot slot = launch.kernel.local[index];
    return {start, slot.bytes, warp.local.data() + slot.offset,
            warp.local_written.data() + slot.offset, Space::kLocal};
  }
  if (window == generic_base(Space::kParameter)) {
    return {window, launch.parameters.size(), launch.parameters.data(),
            launch.parameters_written.data(), Space::kParameter};
  }
  const Region* region = launch.memory.find(address);
  return region == nullptr ? Region{} : *region;
}

[[noreturn]] void refuse(const Warp& warp, const Instruction& instruction, int lane, u64 address,
                         u32 bytes, const Region& region) {
  constexpr std::array kNames{"", "an allocation", "a shared variable", "a local variable",
                              "the parameters"};
  if (region.address == 0) {
    fault(warp, instruction, lane,
          fmt::format("out of bounds: {:#x} is in no memory of the device", address));
  }
  fault(
      warp, instruction, lane,
      fmt::format("{}: {} bytes at offset {} of {} of {} bytes",
                  address % bytes != 0 ? "misaligned access" : "out of bounds", bytes,
                  address - region.address, kNames[static_cast<int>(region.space)], region.bytes));
}

__m256i load(const void* from) { return _mm256_loadu_si256(static_cast<const __m256i*>(from)); }

/// Counts distinct keys by comparing each with all before it. No key may be all ones.
int count_distinct(const Row& keys) {
  alignas(32) std::array<u32, 8 + kLanes> padded;
  std::fill_n(padded.begin(), 8, kAllLanes);
  std::copy(keys.words.begin(), keys.words.end(), padded.begin() + 8);
  Row repeated;
#pragma GCC unroll 4
  for (int start = 0; start < kLanes; start += 8) {
    const __m256i mine = load(&keys.words[start]);
    __m256i found = _mm256_setzero_si256();
#pragma GCC unroll 32
    for (int back = 1; back < start + 8; ++back)
      found = _mm256_or_si256(found, _mm256_cmpeq_epi32(mine, load(&padded[8 + start - back])));
    _mm256_store_si256(reinterpret_cast<__m256i*>(&repeated.words[start]), found);
  }
  return kLanes - std::popcount(compress(repeated));
}

void count_global_sectors(Warp& warp, const Access& access) {
  if (access.uniform) {
    ++warp.work->global_sectors;
    return;
  }
  Row sectors;
  for (int lane = 0; lane < kLanes; ++lane)
    sectors.words[lane] = access.offsets.words[lane] >> kSectorShift;
  warp.work->global_sectors += count_distinct(sectors);
}

/// The hardware interleaves local memory by words, so a sector holds one word of eight lanes.
void count_local_sectors(Warp& warp, const Access& access, u32 bytes) {
  const u32 first = first_lane(access.lanes);
  const Row active = expand(access.lanes);
  Row sectors;
  for (u32 lane = 0; lane < kLanes; ++lane) {
    sectors.words[lane] =
        (access.offsets.words[lane] & ~3U) | (active.words[lane] != 0 ? lane : first) / 8;
  }
  warp.work->local_sectors += count_distinct(sectors) * ((bytes + 3) / 4);
}

/// Adds `shift` to each address. Sums that do not fit into 32 bits become all ones.
Row offsets_of(const Warp& warp, Operand addresses, u64 shift) {
  Row offsets;
  if (!addresses.is_wide()) {
    const u32* words = warp.read<u32>(addresses);
    for (int lane = 0; lane < kLanes; ++lane) offsets.words[lane] = words[lane] + shift;
    return offsets;
  }
  const auto* wide = warp.read<__m256i>(addresses);
  const __m256i shifts = _mm256_set1_epi64x(static_cast<s64>(shift));
  for (int part = 0; part < 4; ++part) {
    const __m256 a = _mm256_castsi256_ps(_mm256_add_epi64(wide[2 * part], shifts));
    const __m256 b = _mm256_castsi256_ps(_mm256_add_epi64(wide[2 * part + 1], shifts));
    const __m256i low = _mm256_castps_si256(_mm256_shuffle_ps(a, b, 0x88));
    const __m256i high = _mm256_castps_si256(_mm256_shuffle_ps(a, b, 0xdd));
    const __m256i fits = _mm256_cmpeq_epi32(high, _mm256_setzero_si256());
    const __m256i both = _mm256_or_si256(low, _mm256_xor_si256(fits, _mm256_set1_epi32(-1)));
    reinterpret_cast<__m256i*>(&offsets)[part] = _mm256_permute4x64_epi64(both, 0xd8);
  }
  return offsets;
}

/// Whether the active lanes all have the address of lane `first`.
bool all_equal(const Warp& warp, Operand addresses, int first) {
  const auto* vectors = warp.read<__m256i>(addresses);
  __m256i differences = _mm256_setzero_si256();
  if (addresses.is_wide()) {
    const __m256i address = _mm256_set1_epi64x(warp.read<s64>(addresses)[first]);
    const auto* masks = reinterpret_cast<const __m128i*>(&warp.mask_words);
    for (int i = 0; i < 8; ++i)
      differences |= (vectors[i] ^ address) & _mm256_cvtepi32_epi64(masks[i]);
  } else {
    const __m256i address = _mm256_set1_epi32(warp.read<s32>(addresses)[first]);
    const auto* masks = reinterpret_cast<const __m256i*>(&warp.mask_words);
    for (int i = 0; i < 4; ++i) differences |= (vectors[i] ^ address) & masks[i];
  }
  return _mm256_testz_si256(differences, differences) != 0;
}

/// Takes the lanes whose offsets are aligned and at most `last`. The rest are left to a later call
/// of `locate`, which finds them in another region or reports the fault.
void take_lanes(const Row& offsets, u32 lanes, u32 first, u32 last, u32 bytes, Access& access) {
  const Row wanted = expand(lanes);
  Row taken;
#pragma omp simd
  for (int lane = 0; lane < kLanes; ++lane) {
    const u32 offset = offsets.words[lane];
    const u32 take =
        (offset <= last ? wanted.words[lane] : 0) & ((offset & (bytes - 1)) == 0 ? kAllLanes : 0);
    taken.words[lane] = take;
    access.offsets.words[lane] = (offset & take) | (first & ~take);
  }
  access.lanes = compress(taken);
  access.uniform = false;
}

}  // namespace

void locate(Warp& warp, const Instruction& instruction, u32 lanes, u32 bytes, Access& access) {
  const Operand base = instruction.in[0];
  const int first = first_lane(lanes);
  const u64 window = generic_base(instruction.space);
  const u64 address = base.is_wide() ? window + warp.read<u64>(base)[first] + instruction.offset
                                     : window + (warp.read<u32>(base)[first] + instruction.offset);
  Region region = region_of(warp, address);
  if (instruction.space != Space::kGeneric && instruction.space != region.space) region = {};
  if (region.bytes < bytes || address - region.address > region.bytes - bytes ||
      (address & (bytes - 1)) != 0)
    refuse(warp, instruction, first, address, bytes, region);

  const auto offset = static_cast<u32>(address - region.address);
  if (all_equal(warp, base, first)) {
    access.offsets.words.fill(offset);
    access.lanes = lanes;
    access.uniform = true;
  } else {
    take_lanes(offsets_of(warp, base, window + instruction.offset - region.address), lanes, offset,
               region.bytes - bytes, bytes, access);
  }
  access.data = region.data;
  access.written = region.written;
  access.space = region.space;

  if (region.space == Space::kGlobal) {
    if (warp.launch->counts_sectors) count_global_sectors(warp, access);
  } else if (region.space == Space::kShared) {
    access.shared_offset = region.data - warp.block->shared.data();
  } else if (region.space == Space::kLocal) {
    if (warp.launch->counts_sectors) count_local_sectors(warp, access, bytes);
    const u32 stride = warp.launch->kernel.local_bytes;
    for (u32 lane = 0; lane < kLanes; ++lane) access.offsets.words[lane] += lane * stride;
    access.uniform = false;
  }
}

}  // namespace simulator
