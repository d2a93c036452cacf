#pragma once

#include <cstring>

#include "engine/exec/buffer.hpp"
#include "engine/exec/host/list_part.hpp"

namespace parallax::exec {

/// What a walk appends to.
struct Walked {
  using Team = Solo;
  static constexpr int kMostImages = 27;

  SourceList<Candidate> candidates;
  int images = 0;
  int numbers[kMostImages]{};
  LocalIndex firsts[kMostImages + 1]{};

  void begin_image(int number) {
    numbers[images] = number;
    firsts[images++] = candidates.size;
  }
};

/// One thread's room for the candidates of a group, from which it makes the list of each batch.
class Culler {
 public:
  template <bool kMutual, class Search>
  Walked walk(const Search& search, Index group) {
    for (Index wanted = kFirstRoom;;) {
      if (!holds(wanted)) {
#pragma omp critical
        grow(wanted);
      }
      Walked walked{{candidates_.view()}};
      search.template walk<kMutual>(group, walked);
      wanted = walked.firsts[walked.images] = walked.candidates.size;
      if (!holds(wanted)) continue;
      if constexpr (kMutual) {
        const View<float> radii = radii_.view();
        for (Index j = 0; j < wanted; ++j) radii[j] = search.radius(walked.candidates[j].index);
      }
      return walked;
    }
  }

  /// The list lasts until the next call. It tests a vector of candidates at a time, in floats from
  /// the first member. Their rounding only widens the radii, so no pair is lost.
  template <bool kMutual>
  [[gnu::noinline]] View<const LocalIndex> cull(const Members& batch, const Walked& walked) {
    const Vec3i origin{batch.at.x[0], batch.at.y[0], batch.at.z[0]};
    const Vec3<WideFloats> members = batch.from(origin);
    const WideFloats extents2 = norm2(members);
    float extent2 = 0;
    for (int lane = 0; lane < kVectorWidth; ++lane) extent2 = max(extent2, extents2[lane]);
    const auto limit_of = [slack =
                               broadcast<WideFloats>(1e-6F * sqrt(extent2))](WideFloats radius) {
      radius = fma(radius, 1 + 2e-6F, slack);
      return radius * radius;
    };
    const WideFloats limits = limit_of(batch.radius);
    const SourceList<Candidate> candidates = walked.candidates;
    const float* radii = radii_.view().window(0);
    LocalIndex* const marks = marks_.view().window(0);
    const View<LocalIndex> words = words_.view();
    Index size = 0;
    for (int image = 0; image < walked.images; ++image) {
      const LocalIndex end = walked.firsts[image + 1];
      const View<LocalIndex> part =
          words.part(size, ListPart::words(end - walked.firsts[image]) + kVectorWidth);
      LocalIndex* const kept = part.window(ListPart::kHeader);
      LocalIndex count = 0;
      for (LocalIndex j = walked.firsts[image]; j < end; j += kVectorWidth) {
        const auto along = [&](int axis) {
          return convert<WideFloats>(bit_cast<WideInts>(
              load<Vector<std::uint32_t, kVectorWidth>>(candidates.column(axis) + j) -
              static_cast<std::uint32_t>(origin[axis])));
        };
        const Vec3<WideFloats> at{along(0), along(1), along(2)};
        const WideFloats their_limits =
            kMutual ? limit_of(load<WideFloats>(radii + j)) : WideFloats{};
        WideInts mark{};
        for (int quartet = 0; quartet * Tile::kTargets < batch.size; ++quartet) {
          WideFloats nearest = broadcast<WideFloats>(kLargestFloat), excess = nearest;
#pragma GCC unroll 4
          for (int lane = quartet * Tile::kTargets; lane < (quartet + 1) * Tile::kTargets; ++lane) {
            const WideFloats distance2 = norm2(Vec3<WideFloats>{
                at.x - members.x[lane], at.y - members.y[lane], at.z - members.z[lane]});
            nearest = min(nearest, distance2);
            excess = min(excess, distance2 - limits[lane]);
          }
          mark = excess < 0
                     ? mark | (ListPart::mark_of<false>(quartet) | ListPart::mark_of<true>(quartet))
                     : mark;
          if constexpr (kMutual)
            mark = nearest < their_limits ? mark | ListPart::mark_of<true>(quartet) : mark;
        }
        const std::uint32_t chosen = bits(mark != 0) & first_lanes(end - j);
        pack(load<WideInts>(candidates.column(3) + j), chosen, kept + count);
        pack(mark, chosen, marks + count);
        count += count_bits(chosen);
      }
      if (count == 0) continue;
      part[0] = walked.numbers[image];
      part[1] = count;
      for (LocalIndex j = 0; j < count; j += kVectorWidth) {
        const auto narrow = convert<ListPart::Marks>(load<WideInts>(marks + j));
        std::memcpy(reinterpret_cast<std::uint8_t*>(kept + count) + j, &narrow, sizeof narrow);
      }
      size += ListPart::words(count);
    }
    return words.part(0, size);
  }

 private:
  static constexpr Index kFirstRoom = 4096;

  /// With a vector to spare, which the loops over candidates read and write whole.
  [[nodiscard]] bool holds(Index count) const { return count + kVectorWidth <= radii_.size(); }

  void grow(Index count) {
    const Index size = room_for(count) + kVectorWidth;
    candidates_.reset(size);
    radii_.reset(size);
    marks_.reset(size);
    words_.reset(ListPart::words(size) + ListPart::words(1) * Walked::kMostImages);
  }

  Buffer<Candidate> candidates_;
  Buffer<float> radii_;
  Buffer<LocalIndex> marks_, words_;
};

}  // namespace parallax::exec
