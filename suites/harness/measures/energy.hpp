#pragma once

#include "suites/harness/runner/table.hpp"

namespace parallax::suites {

/// The imbalance in each row of a run's energy log, over the run's largest sum of kinetic, thermal
/// and magnetic energy. If the box `expands`, that sum is multiplied by the scale factor, as in the
/// Layzer-Irvine equation. The first row is balanced by definition, so alone it gives NaN.
std::vector<double> energy_imbalance(const Table& log, bool expands);

}  // namespace parallax::suites
