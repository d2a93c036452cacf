#pragma once

#include <array>

#include "engine/exec/buffer.hpp"
#include "engine/physics/subgrid/cooling_curve.hpp"
#include "engine/physics/subgrid/tables.hpp"

namespace parallax::subgrid {

/// Where the tables of cooling hold.
struct CoolingRange {
  float thinnest, densest, coldest, hottest;
  bool covers_epoch;
};

/// Tabulates the cooling on the device, for the two epochs of its tables around the present.
class Cooling {
 public:
  Cooling(const CoolingConfig& config, const Tables& tables);

  /// Lasts until the next call, and depends on no earlier one.
  CoolingView at(double redshift);

  [[nodiscard]] CoolingRange range(double redshift) const;

 private:
  struct Table {
    double epoch = NAN;
    bool lit = false;
    exec::Buffer<CoolingNode> nodes;
  };

  /// Keeps the table of the epoch `kept`.
  exec::View<const CoolingNode> table(double epoch, bool lit, double kept);

  CoolingConfig config_;
  const Tables& tables_;
  std::vector<double> epochs_;  ///< Of the UV background and of the metals together.
  exec::Buffer<AtomicRates> rates_;
  exec::Buffer<float> metal_rates_;
  exec::Buffer<Place> metal_rows_, metal_columns_;
  std::array<Table, 2> held_;
};

}  // namespace parallax::subgrid
