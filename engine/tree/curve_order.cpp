#include "engine/tree/curve_order.hpp"

#include "engine/exec/sort.hpp"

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

}  // namespace

void CurveOrder::sort(Particles& particles, exec::View<Key> keys) const {
  exec::launch(particles.size(), ComputeKeys{particles.position.view(), table_.view(), keys});
  const exec::Scratch<LocalIndex> order(particles.size());
  exec::sort_keys(keys, order.view());
  particles.for_each_field(
      [&](const char* /*name*/, auto& field) { exec::permute(field.view(), order.view()); });
}

}  // namespace parallax::tree
