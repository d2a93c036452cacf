#pragma once

#include <array>
#include <cstring>
#include <utility>

#include "engine/exec/host/record_lanes.hpp"

namespace parallax::exec {

/// The pairs of four targets and a few sources, as the lanes of one vector. Each 128 bits belong to
/// one source, so spreading its fields takes only the cheapest shuffles.
class Tile {
 public:
  static constexpr int kTargets = 4;
  static constexpr int kSources = kVectorWidth / kTargets;

  /// Four values, for each source.
  template <class Scalar>
  PARALLAX_KERNEL static auto of_targets(const Scalar* values) {
    return bit_cast<Vector<Scalar, kVectorWidth>>(
        joined([&](int /*source*/) { return bit_cast<Quad>(load<Vector<Scalar, 4>>(values)); }));
  }

  /// The four records from lane `first` on.
  template <template <class> class Record>
  PARALLAX_KERNEL static Record<WideFloats> of_targets(const RecordLanes<Record>& all, int first) {
    std::array<WideFloats, RecordLanes<Record>::kFields> fields;
#pragma GCC unroll 64
    for (std::size_t field = 0; field < fields.size(); ++field)
      fields[field] = of_targets(all.columns[field] + first);
    return bit_cast<Record<WideFloats>>(fields);
  }

  /// The fields of record(k) for each source k, as a record of vectors.
  template <class Lanes, class Get>
  PARALLAX_KERNEL static Lanes of_sources(const Get& record) {
    constexpr int kFields = sizeof(Lanes) / sizeof(WideFloats);
    decltype(record(0)) records[kSources];
#pragma GCC unroll 4
    for (int k = 0; k < kSources; ++k) records[k] = record(k);
    const auto field_of = [&](int k, int field) {
      return reinterpret_cast<const float*>(&records[k]) + field;
    };
    constexpr int kInQuads = kFields / 4 * 4;
    std::array<WideFloats, kFields> fields;
#pragma GCC unroll 16
    for (int field = 0; field < kInQuads; field += 4) {
      const WideFloats quads = joined([&](int k) { return load<Quad>(field_of(k, field)); });
      fields[field] = spread<0>(quads);
      fields[field + 1] = spread<1>(quads);
      fields[field + 2] = spread<2>(quads);
      fields[field + 3] = spread<3>(quads);
    }
#pragma GCC unroll 4
    for (int field = kInQuads; field < kFields; ++field)
      fields[field] =
          joined([&](int k) { return broadcast<Quad>(load<float>(field_of(k, field))); });
    return bit_cast<Lanes>(fields);
  }

  /// The number of each lane's source.
  PARALLAX_KERNEL static WideInts sources() {
    return bit_cast<WideInts>(joined([](int k) { return bit_cast<Quad>(k + QuadInts{}); }));
  }

  /// Joins the sums of all sources with merge(a, b), into the four lanes from `first` on.
  template <class Sums, class Merge, template <class> class Record>
  PARALLAX_KERNEL static void fold(const Sums& sums, const Merge& merge, RecordLanes<Record>& all,
                                   int first) {
    Sums total = merge(sums, exchanged<kTargets>(sums));
    if constexpr (kSources > 2) total = merge(total, exchanged<2 * kTargets>(total));
    const auto lanes = RecordLanes<Record>::of(total);
#pragma GCC unroll 64
    for (int field = 0; field < lanes.kFields; ++field)
      std::memcpy(all.columns[field] + first, lanes.columns[field], sizeof(Quad));
  }

 private:
  using EachLane = std::make_integer_sequence<int, kVectorWidth>;

  template <class Lanes>
  PARALLAX_KERNEL static auto side_by_side(Lanes a, Lanes b) {
    return [&]<int... kLane>(std::integer_sequence<int, kLane...>) {
      return __builtin_shufflevector(a, b, kLane...);
    }(std::make_integer_sequence<int, 2 * sizeof(Lanes) / sizeof(float)>{});
  }

  /// quad(k) for each of `kCount` sources from `first` on.
  template <int kCount = kSources, class Get>
  PARALLAX_KERNEL static Vector<float, 4 * kCount> joined(const Get& quad, int first = 0) {
    if constexpr (kCount == 1) {
      return quad(first);
    } else {
      return side_by_side(joined<kCount / 2>(quad, first),
                          joined<kCount / 2>(quad, first + kCount / 2));
    }
  }

  /// One element of each quad, in all its four places.
  template <int kElement>
  PARALLAX_KERNEL static WideFloats spread(WideFloats quads) {
    return [&]<int... kLane>(std::integer_sequence<int, kLane...>) {
      return __builtin_shufflevector(quads, quads, (kLane / 4 * 4 + kElement)...);
    }(EachLane{});
  }

  /// Each field's lanes change places with those `kStep` away.
  template <int kStep, class Record>
  PARALLAX_KERNEL static Record exchanged(const Record& record) {
    auto fields = bit_cast<std::array<WideFloats, sizeof(Record) / sizeof(WideFloats)>>(record);
#pragma GCC unroll 64
    for (WideFloats& lanes : fields) {
      lanes = [&]<int... kLane>(std::integer_sequence<int, kLane...>) {
        return __builtin_shufflevector(lanes, lanes, (kLane ^ kStep)...);
      }(EachLane{});
    }
    return bit_cast<Record>(fields);
  }
};

}  // namespace parallax::exec
