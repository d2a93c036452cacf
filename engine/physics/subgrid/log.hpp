#pragma once

#include <string>

#include "engine/physics/subgrid/inventory.hpp"
#include "engine/physics/subgrid/ledger.hpp"
#include "engine/physics/subgrid/scales.hpp"

namespace parallax::run {

/// A row of subgrid.csv.
struct SubgridRecord {
  double time;
  subgrid::Inventory inventory;
  subgrid::Ledger ledger;

  static std::string header();
  [[nodiscard]] std::string row(const subgrid::Scales& scales) const;
};

}  // namespace parallax::run
