#pragma once

#include <string>

#include "suites/problems/gas/problem.hpp"

namespace parallax::suites::gas {

/// Kinetic plus thermal, of gas without a field.
double total_energy(const Gas& gas);

/// The kinetic and thermal energy that particles have given up or taken, over `total`. Energy that
/// has not moved is conserved by any code.
Signal exchanged_energy(const Gas& start, const Gas& end, double total);

/// Judges how far the total energy of a run without expansion or field strays from its start, and
/// keeps its parts for the report under "energies/PROBLEM/BUILD".
void check_energy(const Runs& runs, Build build, const std::string& problem, const Limit& limit,
                  SuiteResult& result);

}  // namespace parallax::suites::gas
