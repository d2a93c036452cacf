#pragma once

#include <string>

#include "engine/subgrid/inventory.hpp"
#include "engine/subgrid/ledger.hpp"
#include "engine/subgrid/scales.hpp"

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
