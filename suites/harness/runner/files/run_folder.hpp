#pragma once

#include <filesystem>
#include <set>

// The engine records its own files. But the build under test may be of version 0.1.0, which does
// not, and then the harness does it.
namespace parallax::suites {

/// Makes the folder of a run for as long as the engine is at work, and leaves no empty one.
class RunFolder {
 public:
  explicit RunFolder(std::filesystem::path folder);
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;
  ~RunFolder();

 private:
  void record_new_files() const;

  std::filesystem::path folder_;
  std::set<std::filesystem::path> others_;  ///< There beforehand, and not recorded.
};

/// For a run that no RunFolder saw to its end: records what its run.json lists, if need be.
void record_by_run_json(const std::filesystem::path& folder);

}  // namespace parallax::suites
