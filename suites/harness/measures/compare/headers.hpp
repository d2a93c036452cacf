#pragma once

#include "suites/harness/measures/compare/criteria.hpp"

namespace parallax::suites::compare {

/// What the user says of files that do not say it themselves.
struct Declarations {
  std::optional<UnitSystem> units{};
  bool code_units = false;
  std::optional<bool> periodic{};
};

/// Throws InputError if the file contradicts itself.
snapshot::Snapshot open_for_comparison(const std::filesystem::path& name,
                                       const Criteria& criteria = {},
                                       const Declarations& declared = {});

/// Copies into each header what only the other states, where it would otherwise be misread.
void align(snapshot::Header& a, snapshot::Header& b);

struct HeaderDifferences {
  std::map<std::string, std::string> differing;  ///< By name, with both values in words.
  std::set<std::string> left_out;
};

/// Judges all that gives the numbers their meaning, and every other number that both have under
/// /Header. The settings of a run are left out, since builds may well differ in those.
HeaderDifferences compare_headers(const snapshot::Snapshot& a, const snapshot::Snapshot& b,
                                  const Criteria& criteria);

}  // namespace parallax::suites::compare
