#pragma once

#include "engine/exec/source_list.hpp"
#include "engine/exec/vec3.hpp"

namespace parallax::exec {

/// A particle at an integer place, which is that of its periodic image near the group.
struct alignas(16) Candidate {
  Vec3i at;
  LocalIndex index;
};

/// Element i of an array that starts at an allocation, in the widest loads that its size allows.
template <class T>
PARALLAX_KERNEL T load_record(View<const T> records, Index i) {
  if constexpr (!kWarps) return records[i];
  struct alignas(sizeof(T) % 16 == 0 ? 16 : sizeof(T) % 8 == 0 ? 8 : 4) Aligned {
    T record;
  };
  const Aligned aligned = *reinterpret_cast<const Aligned*>(records.window(i));
  return aligned.record;
}

/// From the source to the target. A difference of integers, and so exactly antisymmetric.
template <class Real>
struct Separation {
  Vec3<Real> apart;
  Real distance;
  Real per_distance;  ///< 1 for coincident particles, which thus have no direction.

  template <class Math>
  PARALLAX_KERNEL static Separation of(const Vec3<Real>& apart) {
    const Real distance2 = norm2(apart);
    const Real per_distance = Math::rsqrt(max(distance2, constant<Real>(1)));
    return {apart, distance2 * per_distance, per_distance};
  }
};

/// What one thread's walk appends to.
struct CandidateList {
  using Team = Solo;
  SourceList<Candidate> candidates;
};

/// What the drivers share that walk anew for each sum.
class WalkingDriver {
 public:
  static bool had_room() { return true; }
  template <class Search>
  void keep(const Search& /*search*/) {
    kept_ = true;
  }
  void forget() { kept_ = false; }

 protected:
  /// Kept lists are mutual, and exact mode needs their order.
  template <class Task>
  [[nodiscard]] bool walks_mutually() const {
    return Task::kMutual || (kept_ && exact());
  }

  template <class Task, class Search>
  PARALLAX_KERNEL static SourceList<Candidate> walk(const Search& search, bool mutual, Index group,
                                                    const SourceList<Candidate>& empty) {
    CandidateList list{empty};
    if (Task::kMutual || mutual) {
      search.template walk<true>(group, list);
    } else {
      search.template walk<false>(group, list);
    }
    return list.candidates;
  }

 private:
  bool kept_ = false;
};

}  // namespace parallax::exec
