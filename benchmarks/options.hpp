#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace parallax::benchmarks {

struct Options {
  int particles_per_side = 32;
  int copies_of = 0;  ///< If given, the clustered box is copies of one with this side.
  std::string early;  ///< A snapshot to use, in place of a generated one.
  std::string clustered;
  double softening = 30;  ///< In kpc/h.
  std::vector<std::int64_t> small_step_particles{100'000, 1'000'000, 4'000'000};
};

/// Returns nothing, and sets `status`, if the program should end.
std::optional<Options> parse_options(int argc, const char* const* argv, int& status);

}  // namespace parallax::benchmarks
