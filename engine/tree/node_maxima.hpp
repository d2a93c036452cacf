#pragma once

#include <algorithm>

#include "engine/exec/atomic.hpp"
#include "engine/particles/archive_buffer.hpp"
#include "engine/tree/tree.hpp"

namespace parallax::tree {

/// For each node, the greatest of a value that its particles have. The value is never negative, so
/// its bits compare as integers in the same order.
class NodeMaxima {
 public:
  [[nodiscard]] bool known() const { return bits_.size() > 0; }
  void forget() { bits_.reset(0); }

  /// Starts anew, from value(i) of all particles.
  template <exec::Kernel Value>
  void find(const Tree& tree, const Value& value) {
    bits_.reset(tree.blocks().size() * kOctants);
    find(tree, value, bits_.view().as<float>());
  }

  /// Likewise, for maxima that need not be kept.
  template <exec::Kernel Value>
  static void find(const Tree& tree, const Value& value, exec::View<float> by_node) {
    const auto bits = by_node.as<std::uint32_t>();
    exec::fill(bits, 0);
    raise(tree, Selection::all(tree.leaf_of().size()), value, bits);
  }

  /// Takes in new values of some particles. A node's value never falls.
  template <exec::Kernel Value>
  void raise(const Tree& tree, Selection chosen, const Value& value) {
    raise(tree, chosen, value, bits_.view());
  }

  [[nodiscard]] exec::View<const float> view() const { return bits_.view().as<const float>(); }

  [[nodiscard]] float greatest() const {
    return std::ranges::max(exec::download(view().part(0, kOctants)));
  }

  void exchange(Archive& archive, const std::string& name) {
    exchange_buffer(archive, name, bits_);
  }

  // Kernels, which nvcc launches only if their types are public.
  /// An item that raises a node goes on to its parent, so an item that does not can stop.
  template <class Value>
  struct Climb {
    static constexpr const char* kName = Value::kName;
    static constexpr Index kWork = 4;
    Value value;
    Selection chosen;
    exec::View<const Block> blocks;
    exec::View<const LocalIndex> leaf_of;
    exec::View<std::uint32_t> bits;

    PARALLAX_KERNEL void operator()(Index j) const {
      const LocalIndex i = chosen[j];
      const auto own = exec::bit_cast<std::uint32_t>(value(i));
      for (LocalIndex node = leaf_of[i]; node != kNone && exec::atomic::load(bits[node]) < own;
           node = blocks[node / kOctants].parent)
        exec::atomic::raise(bits[node], own);
    }
  };

 private:
  template <class Value>
  static void raise(const Tree& tree, Selection chosen, const Value& value,
                    exec::View<std::uint32_t> bits) {
    exec::launch(chosen.count, Climb<Value>{value, chosen, tree.blocks(), tree.leaf_of(), bits});
  }

  exec::Buffer<std::uint32_t> bits_;
};

/// The value of `NodeMaxima` that an array holds.
struct StoredValue {
  static constexpr const char* kName = "node maxima";
  exec::View<const float> values;

  PARALLAX_KERNEL float operator()(Index i) const { return values[i]; }
};

}  // namespace parallax::tree
