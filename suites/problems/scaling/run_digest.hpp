#pragma once

#include <filesystem>
#include <string>

#include "suites/harness/measures/digest.hpp"

namespace parallax::suites::scaling {

/// The first and the last snapshot of a run.
struct RunDigest {
  Digest first, last;
  std::string no_truth;  ///< Why true forces were asked for and `first` does not hold them.
};

/// With `exact`, the first snapshot's sample gets the true forces.
RunDigest digest_run(const std::filesystem::path& folder, bool exact);

void write_digest(const std::filesystem::path& file, const RunDigest& digest);

/// Throws RunError if the file is missing or damaged.
RunDigest read_digest(const std::filesystem::path& file);

}  // namespace parallax::suites::scaling
