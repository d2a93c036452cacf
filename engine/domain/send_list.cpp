#include "engine/domain/send_list.hpp"

namespace parallax::domain {
namespace {

struct FindEndsByRank {
  static constexpr const char* kName = "find ends by rank";
  static constexpr Index kWork = 32;
  exec::View<const std::uint64_t> sorted_targets;
  exec::View<Index> ends;

  PARALLAX_KERNEL void operator()(Index rank) const {
    ends[rank] = exec::count_up_to(sorted_targets, static_cast<std::uint64_t>(rank));
  }
};

struct PickAddressed {
  static constexpr const char* kName = "pick addressed items";
  exec::View<const LocalIndex> targets;

  PARALLAX_KERNEL LocalIndex operator()(Index i) const {
    return targets[i] == exec::kNotChosen ? exec::kNotChosen : static_cast<LocalIndex>(i);
  }
};

struct ReadTargets {
  static constexpr const char* kName = "read targets";
  exec::View<const LocalIndex> targets, items;
  exec::View<std::uint64_t> keys;

  PARALLAX_KERNEL void operator()(Index j) const { keys[j] = targets[items[j]]; }
};

}  // namespace

SendList::SendList(exec::Buffer<LocalIndex> items, exec::View<std::uint64_t> targets)
    : items_(std::move(items)) {
  const exec::Scratch<LocalIndex> order(targets.size());
  exec::sort_keys(targets, order.view());
  exec::permute(items_.view(), order.view());
  const exec::Scratch<Index> ends(ranks());
  exec::launch(ranks(), FindEndsByRank{targets, ends.view()});
  std::vector<SendCount> outgoing;
  for (Index start = 0; const Index end : exec::download(ends.view()))
    outgoing.push_back({static_cast<int>(outgoing.size()), end - std::exchange(start, end)});
  route_ = Route(std::move(outgoing));
}

SendList SendList::to_ranks(exec::View<const LocalIndex> targets) {
  exec::Buffer<LocalIndex> items;
  exec::select(targets.size(), PickAddressed{targets}, items);
  const exec::Scratch<std::uint64_t> keys(items.size());
  exec::launch(items.size(), ReadTargets{targets, items.view(), keys.view()});
  return {std::move(items), keys.view()};
}

}  // namespace parallax::domain
