#pragma once

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <vector>

#include "base/errors.hpp"
#include "engine/exec/host/culler.hpp"

namespace parallax::exec {

/// Calls work(group) on all threads, and returns the sum of its results.
template <class Work>
std::int64_t sum_over_groups(Index groups, const Work& work) {
  ++counters().launches;
  const Index chunk = std::clamp<Index>(groups / (64 * Index{omp_get_max_threads()}), 1, 64);
  std::int64_t sum = 0;
#pragma omp parallel for if (groups > 1) schedule(dynamic, chunk) reduction(+ : sum)
  for (Index group = 0; group < groups; ++group) sum += work(group);
  return sum;
}

/// For each batch, the sources that any of its members reaches.
class NeighbourLists {
 public:
  struct Head {
    Index first, size;
  };

  /// Lists the groups that `only` flags, or all, behind the first `spared` words of earlier lists.
  /// Returns their members times their candidates.
  template <bool kMutual, class Search>
  std::int64_t make(const Search& search, View<const std::uint8_t> only, Index spared,
                    Buffer<Head>& heads) {
    heads.reset(search.groups.size() * Members::kInGroup);
    cullers_.resize(omp_get_max_threads());
    for (;;) {
      used_ = spared;
      const std::int64_t interactions = sum_over_groups(search.groups.size(), [&](Index group) {
        if (only.size() > 0 && only[group] == 0) return Index{0};
        return list<kMutual>(search, group, cullers_[omp_get_thread_num()], heads.view());
      });
      // The last list is read in whole vectors too.
      if (used_ + kVectorWidth <= words_.size()) return interactions;
      if (used_ > kMostWordsPerTarget * std::max(search.targets(), kFewTargets)) {
        throw RunError(
            "the neighbour lists need {} GiB on one rank, because a clump of very many particles "
            "lies within one support",
            used_ * sizeof(LocalIndex) >> 30);
      }
      if (spared == 0) words_ = {};  // Nothing need be copied.
      // Without room to spare, lists that grow slowly would all be made twice.
      words_.resize(used_ + used_ / 16 + kVectorWidth);
    }
  }

  [[nodiscard]] Index used() const { return used_; }
  [[nodiscard]] View<const LocalIndex> of(const Head& head) const {
    return words_.view().part(head.first, head.size);
  }

 private:
  /// Ordinary gas takes about 40. Up to 4 GiB are always allowed.
  static constexpr Index kMostWordsPerTarget = 1024, kFewTargets = 1 << 20;

  template <bool kMutual, class Search>
  Index list(const Search search, Index group, Culler& culler, View<Head> heads) {
    const Walked walked = culler.walk<kMutual>(search, group);
    Members::for_each(search, group, [&](Index number, const Members& batch) {
      heads[number] = store(culler.cull<kMutual>(batch, walked));
    });
    return Index{search.members(group)} * walked.candidates.size;
  }

  /// Past the room it only counts.
  Head store(View<const LocalIndex> list) {
    const Index first = std::atomic_ref(used_).fetch_add(list.size(), std::memory_order_relaxed);
    if (first + list.size() <= words_.size())
      std::copy_n(list.window(0), list.size(), words_.view().window(first));
    return {first, list.size()};
  }

  std::vector<Culler> cullers_;  ///< By thread.
  Buffer<LocalIndex> words_;
  Index used_ = 0;
};

}  // namespace parallax::exec
