#pragma once

#include "engine/exec/host/members.hpp"

namespace parallax::exec {

/// A bit for each of the first `count` lanes, which may be more than there are.
PARALLAX_KERNEL std::uint32_t first_lanes(Index count) {
  return (1U << min<Index>(count, kVectorWidth)) - 1;
}

/// A batch's list has a part for each periodic image: the image's number, the count of its sources,
/// their indices, and a byte for each, which marks the quartets that need it.
struct ListPart {
  using Marks = Vector<std::uint8_t, kVectorWidth>;
  static constexpr Index kHeader = 2;

  int image;
  LocalIndex count;
  const LocalIndex* sources;

  static constexpr Index words(Index count) { return kHeader + count + (count + 3) / 4; }

  /// Bits 0 to 3 say that a source is within the radius of one of a quartet's members. Bits 4 to 7
  /// also count the source's own radius.
  template <bool kMutual>
  static constexpr int mark_of(int quartet) {
    static_assert(Members::kQuartets <= 4);
    return (kMutual ? 16 : 1) << quartet;
  }

  /// Takes the first part off a list.
  PARALLAX_KERNEL static ListPart take(View<const LocalIndex>& list) {
    const ListPart part{list[0], list[1], list.window(kHeader)};
    list = list.part(words(part.count), list.size() - words(part.count));
    return part;
  }
};

/// For each quartet, the sources that it needs from a piece of a part. A vector of valid indices
/// follows them.
struct Picks {
  static constexpr int kMost = 1024;

  LocalIndex sources[Members::kQuartets][kMost + kVectorWidth];
  int counts[Members::kQuartets];

  template <bool kMutual>
  PARALLAX_KERNEL void take(const ListPart& part, LocalIndex begin) {
    const auto* marks = reinterpret_cast<const std::uint8_t*>(part.sources + part.count);
    const LocalIndex end = std::min(begin + kMost, part.count);
    int picked[Members::kQuartets]{};
    for (LocalIndex j = begin; j < end; j += kVectorWidth) {
      const auto mark = convert<WideInts>(load<ListPart::Marks>(marks + j));
      const auto indices = load<WideInts>(part.sources + j);
#pragma GCC unroll 4
      for (int quartet = 0; quartet < Members::kQuartets; ++quartet) {
        const std::uint32_t chosen =
            bits((mark & ListPart::mark_of<kMutual>(quartet)) != 0) & first_lanes(end - j);
        pack(indices, chosen, sources[quartet] + picked[quartet]);
        picked[quartet] += count_bits(chosen);
      }
    }
    for (int quartet = 0; quartet < Members::kQuartets; ++quartet) {
      counts[quartet] = picked[quartet];
      std::fill_n(sources[quartet] + picked[quartet], kVectorWidth, part.sources[begin]);
    }
  }
};

}  // namespace parallax::exec
