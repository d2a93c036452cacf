#pragma once

#include <string>

#include "engine/physics/subgrid/inventory.hpp"
#include "engine/physics/subgrid/ledger.hpp"
#include "engine/physics/subgrid/scales.hpp"

namespace parallax::subgrid {

/// A row of subgrid.csv.
std::string log_row(double time, const Inventory& stock, const Ledger& ledger,
                    const Scales& scales);

}  // namespace parallax::subgrid
