#pragma once

#include <optional>
#include <string>

namespace parallax::benchmarks {

struct Options {
  int particles_per_side = 32;
  std::string early;  ///< A snapshot to use, in place of a generated one.
  std::string clustered;
  double softening = 30;  ///< In kpc/h.
};

/// Returns nothing, and sets `status`, if the program should end.
std::optional<Options> parse_options(int argc, const char* const* argv, int& status);

}  // namespace parallax::benchmarks
