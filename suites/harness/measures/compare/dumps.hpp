#pragma once

#include "base/snapshot/snapshot.hpp"

namespace parallax::suites::compare {

inline constexpr const char* kDumpDialect = "a dump";

/// The dumps of a stage that all ranks wrote, with all particles as one type.
snapshot::Snapshot open_dumps(const std::vector<std::filesystem::path>& paths, bool with_structure);

}  // namespace parallax::suites::compare
