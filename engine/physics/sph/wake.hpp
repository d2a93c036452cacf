#pragma once

#include "engine/physics/sph/neighbourhood.hpp"

namespace parallax::sph {

/// A particle's step is at most 2^kWakeGap times an active neighbour's (Saitoh & Makino 2009).
inline constexpr int kWakeGap = 1;

/// A particle and a bin that it must at least have. They are ordered by particle, and then by bin.
struct Call {
  std::uint64_t key;

  PARALLAX_KERNEL static Call to(LocalIndex particle, std::uint32_t bin) {
    return {static_cast<std::uint64_t>(particle) << 8 | bin};
  }
  [[nodiscard]] PARALLAX_KERNEL LocalIndex particle() const {
    return static_cast<LocalIndex>(key >> 8);
  }
  [[nodiscard]] PARALLAX_KERNEL std::uint8_t bin() const { return static_cast<std::uint8_t>(key); }
};

class Waker {
 public:
  /// For when the groups of `search` have their new bins. Lists the calls to this rank's particles
  /// whose steps are too long, from whichever rank. A particle's last call is its deepest.
  exec::View<const Call> find_calls(const Particles& particles, Neighbourhood& near,
                                    const Search& search);

 private:
  tree::NodeMaxima node_sleep_;
  exec::Buffer<Call> calls_;
};

}  // namespace parallax::sph
