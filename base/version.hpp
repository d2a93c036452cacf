#pragma once

namespace parallax {

/// Defined in a file that the build writes.
extern const char* const kVersion;
extern const char* const kCommit;

}  // namespace parallax
