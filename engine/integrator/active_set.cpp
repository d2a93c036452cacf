#include "engine/integrator/active_set.hpp"

namespace parallax::run {
namespace {

struct PickActive {
  static constexpr const char* kName = "pick active";
  static constexpr bool kCheap = true;
  Selection candidates;
  exec::View<const std::uint8_t> bin;
  int level;

  PARALLAX_KERNEL LocalIndex operator()(Index j) const {
    const LocalIndex i = candidates[j];
    return bin[i] >= level ? i : exec::kNotChosen;
  }
};

}  // namespace

Selection ActiveSet::deepest_list(const Particles& particles) const {
  return levels_.empty() ? Selection::all(particles.size())
                         : Selection::of(lists_[levels_.size() - 1]);
}

bool ActiveSet::lacks(int level) {
  forget_deeper_than(level);
  return level > (levels_.empty() ? 0 : levels_.back());
}

void ActiveSet::prepare([[maybe_unused]] const Particles& particles, [[maybe_unused]] int level) {
  if constexpr (exec::kWarps) {
    if (!lacks(level)) return;
    const Selection candidates = deepest_list(particles);
    prepared_.emplace(candidates.count, PickActive{candidates, particles.bin.view(), level});
  }
}

Selection ActiveSet::at(const Particles& particles, int level) {
  if (lacks(level)) {
    exec::Buffer<LocalIndex>& list = lists_[levels_.size()];
    if (prepared_) {
      prepared_->finish(list);
    } else {
      const Selection candidates = deepest_list(particles);
      exec::select(candidates.count, PickActive{candidates, particles.bin.view(), level}, list);
    }
    levels_.push_back(level);
  }
  prepared_.reset();
  return deepest_list(particles);
}

}  // namespace parallax::run
