#pragma once

#include <array>

#include "base/file_record.hpp"

// What the engine and the harness both know of a run's output folder.
namespace parallax::run {

inline constexpr const char* kEnergyLog = "energy.csv";
inline constexpr const char* kStepLog = "steps.csv";  ///< Every run writes it.
inline constexpr const char* kSubgridLog = "subgrid.csv";
inline constexpr const char* kTraceLog = "trace.csv";

inline constexpr std::array kLogNames{kEnergyLog, kStepLog, kSubgridLog, kTraceLog};

inline constexpr const char* kCheckpointFolder = "checkpoint";

/// How a refusal of exact mode starts. The suites look for it.
inline constexpr const char* kNoExactMode = "run.exact cannot hold on";

/// Of all checkpoints and ranks. `suffix` is a regular expression.
std::vector<std::filesystem::path> checkpoint_files_in(const std::filesystem::path& folder,
                                                       const std::string& suffix = "");

/// The checkpoints that a run may remove. If their folder has no record, they are those that are
/// `vouched_for` by a restart or by run.json, and end in their own hash.
FileRecord checkpoint_record(const std::filesystem::path& folder, bool vouched_for);

/// For a folder that has no record, because version 0.1.0 wrote it or it was copied without hidden
/// files: adopts what its run.json lists. Returns false if it has no run.json of the engine.
bool adopt_listed_files(FileRecord& record);

/// Adopts run.json and the logs, where they begin as the engine's do. A restart goes on with them
/// even if they were copied, or cut short.
void adopt_logs(FileRecord& record);

}  // namespace parallax::run
