#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace parallax {

enum class TraceDumps : std::uint8_t { kNone, kStep, kStages };
inline constexpr std::array<std::string_view, 3> kTraceDumpNames{"none", "step", "stages"};

/// What `parallax bisect` asks of a run. None of it changes the result.
struct TraceConfig {
  bool hashes = false;
  TraceDumps dumps = TraceDumps::kNone;  ///< Of the last step.
};

}  // namespace parallax
