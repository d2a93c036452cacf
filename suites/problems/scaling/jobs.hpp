#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "suites/harness/runner/launch/job_script.hpp"
#include "suites/problems/scaling/request.hpp"
#include "suites/problems/scaling/workload.hpp"

namespace parallax::suites::scaling {

inline constexpr const char* kDoneMark = "done";
inline constexpr const char* kDigestFile = "digest.json";

/// The folder of a point's timed run, counted from 1.
inline std::string run_folder(int repeat) { return "run-" + std::to_string(repeat); }

/// A job's name ends in a hash of all that its results depend on. So a folder of that name holds
/// results that can be used again, and no other does.
struct Job {
  JobScript script;
  std::string input;  ///< The job that must succeed before this one starts, if any.
  std::map<std::string, std::string> files;  ///< Put into its folder beforehand.
  std::vector<std::string> outputs;          ///< The files that the engine writes in its folder.
  std::vector<std::string> runs;             ///< The folders of its runs.
};

class JobMaker {
 public:
  /// Each job gets a folder inside `folder`.
  JobMaker(const Request& request, std::filesystem::path folder);

  /// Makes the particles, and a snapshot of them in the engine's units.
  [[nodiscard]] Job input(const Workload& workload, const Layout& layout) const;

  /// Sums the true forces on a sample of that snapshot.
  [[nodiscard]] Job truth(const Workload& workload, const Job& input) const;

  /// Runs the workload `repeats` times, and keeps a digest in place of each run's snapshots.
  [[nodiscard]] Job point(const Workload& workload, const Job& input, const Layout& layout,
                          int repeats) const;

 private:
  struct Engine {
    std::string program;
    std::map<std::string, std::string> hashes;  ///< Of its files.
  };

  [[nodiscard]] const Engine& engine_for(const Layout& layout) const;
  [[nodiscard]] JobStep run_step(const Workload& workload, const Layout& layout,
                                 const std::string& input,
                                 const std::vector<std::string>& settings) const;
  [[nodiscard]] Job named(Job job, const std::string& label, const std::string& context) const;

  const Request& request_;
  std::filesystem::path folder_;
  PerBuild<Engine> engines_;
};

}  // namespace parallax::suites::scaling
