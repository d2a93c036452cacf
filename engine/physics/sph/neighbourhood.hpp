#pragma once

#include "engine/physics/sph/ghost_finder.hpp"
#include "engine/physics/sph/prediction.hpp"
#include "engine/tree/curve_order.hpp"

namespace parallax::sph {

/// The gas that one step works on: the active particles and all their possible neighbours, ghosts
/// among them. Each has a slot, in the order of a tree over their present positions.
class Neighbourhood {
 public:
  explicit Neighbourhood(KernelShape shape = kDefaultKernel) : shape_(shape) {}

  /// All ranks call this and the other functions that concern ghosts together.
  void gather(const Particles& particles, const LocalTree& where, Selection active,
              const Prediction& now);

  /// Passes on the supports that the active particles have found, to slots, ghosts and nodes.
  void update_supports(const Particles& particles, const tree::Tree& tree, Selection active,
                       const Prediction& now);

  /// Sets values[slot] to value(i) of its particle, on whichever rank that is.
  template <exec::Kernel Value, class T>
  void spread(const Value& value, exec::View<T> values) const;

  /// Makes groups of the `count` slots whose particles are this rank's and satisfy wanted(i). The
  /// search lasts until the next call.
  template <exec::Kernel Wanted>
  Search search_for(const Wanted& wanted, Index count) {
    pick(wanted, count, some_);
    return search_of(some_.view);
  }

  /// Likewise for the `count` active ones, whose groups last until the next `gather`.
  Search search_for_active(const Prediction& now, Index count);

  [[nodiscard]] Index size() const { return origin_.size(); }
  [[nodiscard]] double quantum() const { return frame_.length * kNarrowQuantum; }

  /// By slot: the index of one of this rank's particles, or ~g for ghost g.
  [[nodiscard]] exec::View<const LocalIndex> origin() const { return origin_.view(); }
  [[nodiscard]] exec::View<const LocalIndex> ghost_slots() const { return ghost_slots_.view(); }
  [[nodiscard]] exec::View<const float> mass() const { return mass_.view(); }
  [[nodiscard]] exec::View<float> support() { return support_.view(); }  ///< In quanta.
  [[nodiscard]] const tree::Tree& tree() const { return tree_; }
  [[nodiscard]] GhostFinder& ghost_finder() { return ghost_finder_; }

  // Kernels, which nvcc launches only if their types are public.
  template <class Wanted>
  struct PickSlots {
    static constexpr const char* kName = Wanted::kName;
    Wanted wanted;
    exec::View<const LocalIndex> origin;

    PARALLAX_KERNEL LocalIndex operator()(Index slot) const {
      const LocalIndex i = origin[slot];
      return i >= 0 && wanted(i) ? static_cast<LocalIndex>(slot) : exec::kNotChosen;
    }
  };

  template <class Value, class T>
  struct Evaluate {
    static constexpr const char* kName = Value::kName;
    static constexpr Index kWork = exec::work_of<Value>();
    Value value;
    exec::View<const LocalIndex> particles;
    exec::View<T> values;

    PARALLAX_KERNEL void operator()(Index j) const {
      if (particles[j] >= 0) values[j] = value(particles[j]);
    }
  };

 private:
  struct Targets {
    exec::Buffer<LocalIndex> slots;
    tree::Groups groups;
    tree::GroupsView view{};
  };

  template <class Wanted>
  void pick(const Wanted& wanted, Index count, Targets& targets) {
    exec::select(size(), PickSlots<Wanted>{wanted, origin()}, count, targets.slots);
    targets.view =
        targets.groups.form_uncounted(tree_, tree_.view(mass()), Selection::of(targets.slots), 1);
  }
  [[nodiscard]] Search search_of(const tree::GroupsView& groups) const;

  KernelShape shape_;
  GhostFinder ghost_finder_;
  Frame frame_{};
  tree::CurveOrder curve_;
  tree::Tree tree_;
  tree::NodeMaxima node_support_;
  Targets active_, some_;
  bool active_picked_ = false;
  exec::Buffer<LocalIndex> origin_, ghost_slots_;
  exec::Buffer<float> mass_, support_;
  exec::Buffer<PointMass> point_masses_;
};

template <exec::Kernel Value, class T>
void Neighbourhood::spread(const Value& value, exec::View<T> values) const {
  const Evaluate<Value, T> own{value, origin(), values};
  const std::optional<domain::SendList>& exports = ghost_finder_.exports();
  if (!exports) return exec::launch(size(), own);
  const exec::Scratch<T> leaving(exports->items().size());
  const exec::Scratch<T> arriving(ghost_slots_.size());
  exec::launch(exports->items().size(),
               Evaluate<Value, T>{value, exports->items(), leaving.view()});
  domain::Delivery delivery(exports->route(), leaving.view(), arriving.view());
  exec::launch(size(), own);
  delivery.finish();
  exec::launch(ghost_slots_.size(), exec::PutAt<T>{arriving.view(), ghost_slots(), values});
}

}  // namespace parallax::sph
