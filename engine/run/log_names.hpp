#pragma once

#include <array>

namespace parallax::run {

inline constexpr const char* kEnergyLog = "energy.csv";
inline constexpr const char* kStepLog = "steps.csv";  ///< Every run writes it.
inline constexpr const char* kSubgridLog = "subgrid.csv";
inline constexpr const char* kTraceLog = "trace.csv";

inline constexpr std::array kLogNames{kEnergyLog, kStepLog, kSubgridLog, kTraceLog};

}  // namespace parallax::run
