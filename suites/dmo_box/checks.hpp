#pragma once

#include <filesystem>

#include "suites/dmo_box/box.hpp"
#include "suites/harness/suite_result.hpp"

// The parts of the suite. Each adds its checks and arrays to `result`.
namespace parallax::suites::dmo_box {

/// Generates the box's initial conditions, compares their spectrum with linear theory, and
/// returns their file.
std::filesystem::path check_initial_spectrum(const Box& box, const Engines& engines, Build build,
                                             SuiteResult& result);

/// Evolves a box so smooth that it stays linear, and compares its growth with D(a).
void check_linear_growth(const Box& box, const Engines& engines, Build build, SuiteResult& result);

/// Evolves a Zel'dovich plane wave, and compares it with the exact solution.
void check_plane_wave(const Box& box, const Engines& engines, Build build, SuiteResult& result);

enum class Epoch { kEarly, kLate };

/// Evaluates the forces on the same `particles` with both builds, and compares them with an Ewald
/// sum and with each other.
void check_forces(const Box& box, const Engines& engines, Epoch epoch,
                  const std::filesystem::path& particles, SuiteResult& result);

/// Judges a run's Layzer-Irvine balance.
void check_energy(const RunOutput& run, Build build, SuiteResult& result);

}  // namespace parallax::suites::dmo_box
