#include "engine/analysis/halos/candidates.hpp"

#include <algorithm>
#include <numeric>

namespace parallax::halos {
namespace {

/// Regions that grow and merge as the contour falls. Each is a linked list, named by its head.
class Regions {
 public:
  explicit Regions(std::size_t points)
      : head_(points), tail_(points), length_(points, 1), next_(points, tree::kNone) {
    std::iota(head_.begin(), head_.end(), 0);
    std::iota(tail_.begin(), tail_.end(), 0);
  }

  [[nodiscard]] LocalIndex head(LocalIndex point) const { return head_[point]; }
  [[nodiscard]] LocalIndex next(LocalIndex point) const { return next_[point]; }
  /// The length of the region that `point` heads, or that it headed until that was merged.
  [[nodiscard]] LocalIndex length(LocalIndex point) const { return length_[point]; }

  /// Appends the shorter region to the longer, so every region stays one run of its list.
  void merge(LocalIndex a, LocalIndex b) {
    a = head_[a];
    b = head_[b];
    if (a == b) return;
    if (length_[a] < length_[b]) std::swap(a, b);
    for (LocalIndex point = b; point != tree::kNone; point = next_[point]) head_[point] = a;
    next_[tail_[a]] = b;
    tail_[a] = tail_[b];
    length_[a] += length_[b];
  }

 private:
  std::vector<LocalIndex> head_, tail_, length_, next_;
};

}  // namespace

Candidates find_candidates(const std::vector<Slope>& slopes,
                           const std::vector<LocalIndex>& starts) {
  Candidates candidates;
  Regions regions(slopes.size());
  for (std::size_t set = 0; set + 1 < starts.size(); ++set) {
    std::vector<LocalIndex> points(starts[set + 1] - starts[set]);
    std::iota(points.begin(), points.end(), starts[set]);
    std::ranges::sort(points, {}, [&](LocalIndex i) { return std::pair(-slopes[i].density, i); });
    for (const LocalIndex i : points) {
      const auto [first, second] = slopes[i].uphill;
      if (second != tree::kNone) regions.merge(first, second);
      if (first != tree::kNone) regions.merge(first, i);
    }
    for (const LocalIndex i : points) regions.merge(points.front(), i);

    std::vector<LocalIndex> open_ends;
    for (LocalIndex i = regions.head(points.front()); i != tree::kNone; i = regions.next(i)) {
      const auto place = static_cast<LocalIndex>(candidates.order.size());
      candidates.order.push_back(i);
      if (regions.length(i) < kLeastSubhalo) continue;
      while (!open_ends.empty() && open_ends.back() <= place) open_ends.pop_back();
      if (candidates.by_depth.size() == open_ends.size()) candidates.by_depth.emplace_back();
      candidates.by_depth[open_ends.size()].push_back({place, place + regions.length(i)});
      open_ends.push_back(place + regions.length(i));
    }
  }
  return candidates;
}

}  // namespace parallax::halos
