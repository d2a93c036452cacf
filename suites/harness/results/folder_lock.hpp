#pragma once

#include <filesystem>

#include "base/output_lock.hpp"
#include "suites/harness/results/unrecorded_results.hpp"
#include "suites/harness/runner/files/temporary_folder.hpp"

namespace parallax::suites {

/// Makes and locks a folder of results, and clears away the scratch of killed commands. Take it
/// before looking at the folder.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder) : lock_(folder, "--out") {
    TemporaryFolder::remove_abandoned(folder, lock_.held());
    record_unrecorded_results(folder);
  }

 private:
  OutputLock lock_;
};

}  // namespace parallax::suites
