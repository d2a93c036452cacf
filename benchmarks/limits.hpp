#pragma once

namespace parallax::benchmarks {

/// What this device can do at best, against which each stage is weighed.
struct Limits {
  double pairs_per_second;  ///< Full groups, against a long list of unsoftened sources.
  double bytes_per_second;  ///< Read plus written, by a copy that fits no cache.

  /// Measured once, at the first call.
  static const Limits& measured();
};

}  // namespace parallax::benchmarks
