#pragma once

#include "engine/exec/launch.hpp"
#include "engine/tree/hilbert.hpp"

namespace parallax::tree {

/// The narrow position of anything that `find_keys` takes.
template <class Point>
PARALLAX_KERNEL Vec3i narrow_of(const Point& point) {
  if constexpr (std::is_same_v<Point, Position>) {
    return to_narrow(point);
  } else if constexpr (std::is_same_v<Point, Vec3i>) {
    return point;
  } else {
    return point.at;
  }
}

template <class Point>
struct FindKeys {
  static constexpr const char* kName = "Hilbert keys";
  static constexpr Index kWork = 4;
  exec::View<const Point> position;
  exec::View<const std::uint16_t> table;
  exec::View<Key> keys;

  PARALLAX_KERNEL void operator()(Index i) const {
    keys[i] = hilbert_key(narrow_of(position[i]), table);
  }
};

/// Each look-up of `hilbert_key` waits for the one before. A CPU takes half the time if it makes
/// one for all particles of a batch before the next.
template <class Point>
struct FindKeysInBatches {
  static constexpr const char* kName = FindKeys<Point>::kName;
  static constexpr int kBatch = 64, kLookUps = kKeyLevels / 3;
  static constexpr Index kWork = Index{2} * kBatch;
  FindKeys<Point> all;

  PARALLAX_KERNEL void operator()(Index batch) const {
    const auto count = static_cast<int>(exec::min<Index>(kBatch, all.keys.size() - batch * kBatch));
    const Point* const places = all.position.window(batch * kBatch);
    Key* const keys = all.keys.window(batch * kBatch);
    std::uint16_t entries[kLookUps][kBatch];
    PARALLAX_LANES
    for (int k = 0; k < count; ++k) {
      const Vec3i narrow = narrow_of(places[k]);
      PARALLAX_UNROLL
      for (int i = 0; i < kLookUps; ++i)
        entries[i][k] = static_cast<std::uint16_t>(hilbert_cell(narrow, i));
    }
    PARALLAX_UNROLL
    for (int i = 0; i < kLookUps; ++i) {
      for (int k = 0; k < count; ++k)
        entries[i][k] = hilbert_step(all.table, i == 0 ? 0 : entries[i - 1][k], entries[i][k]);
    }
    PARALLAX_LANES
    for (int k = 0; k < count; ++k) {
      Key key = 0;
      PARALLAX_UNROLL
      for (const auto& entry : entries) key = with_digits_of(key, entry[k]);
      keys[k] = key;
    }
  }
};

template <class Point>
void find_keys(exec::View<const Point> position, exec::View<const std::uint16_t> table,
               exec::View<Key> keys) {
  const FindKeys<Point> kernel{position, table, keys.part(0, position.size())};
  if constexpr (exec::kOffloads) {
    exec::launch(position.size(), kernel);
  } else {
    exec::launch(exec::divide_up(position.size(), FindKeysInBatches<Point>::kBatch),
                 FindKeysInBatches<Point>{kernel});
  }
}

}  // namespace parallax::tree
