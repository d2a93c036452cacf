#pragma once

#include "engine/exec/expand.hpp"
#include "engine/exec/sort.hpp"

namespace parallax::subgrid {

/// A guest's dealing with one of this rank's particles.
struct Contact {
  LocalIndex particle, guest;
  float weight;
  std::int32_t claims;  ///< Not zero if the guest is to swallow the particle.
};

/// All contacts of a pass, by guest and by particle. One item then serves each particle, in the
/// order of its guests, so no sum depends on the schedule.
class Contacts {
 public:
  /// From kernel(guest, emit).
  template <exec::Kernel K>
  void find(Index guests, const K& kernel) {
    exec::expand(guests, kernel, all_);
    sort();
  }

  struct View {
    exec::View<Contact> all;  ///< By guest.
    exec::View<const LocalIndex> order, starts;

    [[nodiscard]] PARALLAX_KERNEL Index particles() const { return starts.size(); }
    [[nodiscard]] PARALLAX_KERNEL Index count(Index p) const {
      return (p + 1 < starts.size() ? starts[p + 1] : all.size()) - starts[p];
    }
    /// The k-th of the p-th particle that has any.
    [[nodiscard]] PARALLAX_KERNEL Contact& of(Index p, Index k) const {
      return all[order[starts[p] + k]];
    }
  };

  [[nodiscard]] View view() { return {all_.view(), order_.view(), starts_.view()}; }

  /// Appends each particle that has a contact.
  void list_particles(exec::Buffer<LocalIndex>& particles);

 private:
  void sort();

  exec::Buffer<Contact> all_;
  exec::Buffer<LocalIndex> order_, starts_;
};

/// Sorts particles, and leaves each once.
void make_distinct(exec::Buffer<LocalIndex>& particles);

}  // namespace parallax::subgrid
