#pragma once

namespace parallax::snapshot {

/// Of Parallax's own snapshots. Attributes that an older reader can do without do not change it.
inline constexpr int kFormatVersion = 1;

}  // namespace parallax::snapshot
