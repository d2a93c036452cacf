#pragma once

#include "base/file_record.hpp"

namespace parallax::run {

/// For a folder that has no record, because version 0.1.0 wrote it or it was copied without hidden
/// files: adopts what its run.json lists. Returns false if it has no run.json of the engine.
bool adopt_listed_files(FileRecord& record);

/// Adopts run.json and the logs, where they begin as the engine's do. A restart goes on with them
/// even if they were copied, or cut short.
void adopt_logs(FileRecord& record);

}  // namespace parallax::run
