#include "engine/tree/curve_order.hpp"

#include <vector>

#include "engine/exec/sort.hpp"
#include "engine/exec/warp/permute.hpp"

namespace parallax::tree {
namespace {

struct ComputeKeys {
  static constexpr const char* kName = "Hilbert keys";
  static constexpr Index kWork = 4;
  exec::View<const Position> position;
  exec::View<const std::uint16_t> table;
  exec::View<Key> keys;

  PARALLAX_KERNEL void operator()(Index i) const {
    keys[i] = hilbert_key(to_narrow(position[i]), table);
  }
};

struct SendToTheEnd {
  static constexpr const char* kName = "keys of the departed";
  exec::View<const LocalIndex> gone;
  exec::View<Key> keys;

  PARALLAX_KERNEL void operator()(Index j) const { keys[gone[j]] = ~Key{0}; }
};

struct alignas(4) HalfPosition {
  std::byte bytes[sizeof(Position) / 2];
};

struct GatherHalves {
  static constexpr const char* kName = "gather half positions";
  exec::View<const HalfPosition> from;
  exec::View<const LocalIndex> order;
  exec::View<HalfPosition> to;
  int half;

  PARALLAX_KERNEL void operator()(Index i) const { to[i] = from[2 * Index{order[i]} + half]; }
};

struct PlaceHalves {
  static constexpr const char* kName = "place half positions";
  exec::View<const HalfPosition> from;
  exec::View<HalfPosition> to;
  int half;

  PARALLAX_KERNEL void operator()(Index i) const { to[2 * i + half] = from[i]; }
};

template <class T>
void put_in_order(exec::View<T> values, exec::View<const LocalIndex> order) {
  exec::permute(values, order);
}

/// A whole copy, beside the keys and the order, would need more room than the mesh.
[[maybe_unused]] void put_in_order(exec::View<Position> position,
                                   exec::View<const LocalIndex> order) {
  const exec::Scratch<HalfPosition> ordered(order.size());
  for (const int half : {0, 1}) {
    exec::launch(order.size(),
                 GatherHalves{position.as<const HalfPosition>(), order, ordered.view(), half});
    exec::launch(order.size(), PlaceHalves{ordered.view(), position.as<HalfPosition>(), half});
  }
}

}  // namespace

void CurveOrder::find_order(exec::View<const Position> position, exec::View<Key> keys,
                            exec::View<LocalIndex> order, exec::View<const LocalIndex> last) const {
  exec::launch(position.size(), ComputeKeys{position, table(), keys});
  exec::launch(last.size(), SendToTheEnd{last, keys});
  exec::sort_keys(keys, order);
}

void CurveOrder::sort(Particles& particles, exec::View<Key> keys,
                      exec::View<const LocalIndex> gone) const {
  const Index kept = particles.size() - gone.size();
  const exec::Scratch<LocalIndex> order(particles.size());
  find_order(particles.position.view(), keys, order.view(), gone);
  std::vector<exec::Column> columns;
  particles.for_each_field([&]<class T>(const char* /*name*/, exec::Buffer<T>& field) {
    static_assert(sizeof(T) == 1 || (sizeof(T) % 4 == 0 && sizeof(T) <= exec::Column::kWidest));
    if (field.size() == 0) return;
    if constexpr (exec::kWarps) {
      columns.push_back({field.view().template as<std::byte>(), sizeof(T)});
    } else {
      put_in_order(field.view(), order.view().part(0, kept));
    }
    field.resize(kept);
  });
  if constexpr (exec::kWarps) exec::permute_columns(columns, order.view().part(0, kept));
}

}  // namespace parallax::tree
