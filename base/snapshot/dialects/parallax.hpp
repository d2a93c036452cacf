#pragma once

namespace parallax::snapshot {

/// The version of Parallax's snapshot format. Attributes that readers can ignore do not raise it.
inline constexpr int kFormatVersion = 1;

}  // namespace parallax::snapshot
