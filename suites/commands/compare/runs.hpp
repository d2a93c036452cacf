#pragma once

#include "suites/harness/measures/compare/criteria.hpp"

namespace parallax::suites::compare {

/// A snapshot, or the folder of a run.
struct Run {
  std::filesystem::path path;
  std::vector<std::filesystem::path> snapshots;
  std::string unfinished;  ///< How that shows; empty if it does not.

  /// Throws InputError if there is no snapshot.
  static Run at(const std::filesystem::path& path, const Criteria& criteria);

  /// The other files of its folder, in words; empty if there are none.
  [[nodiscard]] std::string other_files() const;
};

}  // namespace parallax::suites::compare
