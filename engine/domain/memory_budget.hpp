#pragma once

#include <algorithm>
#include <string>

namespace parallax::domain {

/// The bytes that a rank holds at the peak of some work. They are lower bounds, so that nothing is
/// refused that would fit.
struct MemoryNeed {
  double device = 0;
  double host = 0;           ///< At the same time.
  double host_at_start = 0;  ///< Before the device has anything.

  /// For work that is done before or after.
  void merge(const MemoryNeed& other) {
    const double alone = std::max({host, other.host, host_at_start, other.host_at_start});
    if (other.device + other.host > device + host) *this = other;
    host_at_start = alone;
  }
};

/// Throws InputError, with the amount and `advice`, if the ranks of a host or of a device need more
/// than it has. All ranks call it together, before they hold much on the device.
void require_memory(const MemoryNeed& need, const std::string& work, const std::string& advice);

}  // namespace parallax::domain
