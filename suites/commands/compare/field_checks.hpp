#pragma once

#include "suites/harness/measures/compare/differences.hpp"
#include "suites/harness/verdicts/suite_result.hpp"

// The checks and tables of one pair of snapshots. `prefix` tells those of several pairs apart.
namespace parallax::suites::compare {

void check_headers(const Differences& found, const std::string& prefix, SuiteResult& result);

/// Checks that nothing is missing, and that all values are finite.
void check_completeness(const Differences& found, const std::string& prefix, SuiteResult& result);

/// Checks one field against its tolerance.
void check_field(const FieldDifference& field, const std::string& prefix, SuiteResult& result);

/// Checks the baryons' total mass. It replaces the check of their IDs where stars form by chance.
void check_baryon_mass(const snapshot::Snapshot& a, const snapshot::Snapshot& b, double tolerance,
                       const std::string& prefix, SuiteResult& result);

void tabulate(const Differences& found, double time, SuiteResult& result);

}  // namespace parallax::suites::compare
