#pragma once

#include "suites/harness/runner/launch/launcher.hpp"

namespace parallax::suites::bisect {

/// One of the two programs that are compared, with its settings.
class Side {
 public:
  /// `command` has the configuration and its overrides. The checkpoint from which it goes on is
  /// kept in `home`, and it works in `run`.
  Side(const Launcher& launcher, Command command, const std::filesystem::path& home,
       const std::filesystem::path& run);

  struct Outcome {
    std::int64_t last_step;  ///< The last that it completed.
    bool finished;
    std::string failure;  ///< Its last words, if it did not get as far as it should.
  };

  /// From the kept checkpoint, or else from the start. Throws InputError if the engine does.
  Outcome run_to(std::int64_t step, const std::string& trace_setting) const;

  /// Later runs go on from where the last one stopped.
  void keep_checkpoint() const;

  /// Lines of shell that repeat a step from the kept checkpoint, with dumps of its stages, into
  /// HOME-step. They run beside `home`.
  [[nodiscard]] std::string script_for(std::int64_t step) const;

  [[nodiscard]] const std::filesystem::path& folder() const { return run_; }

  struct StageHash {
    std::int64_t step;
    std::string stage, time, hash;

    bool operator==(const StageHash&) const = default;
  };

  /// The hash of each stage in the last run.
  [[nodiscard]] std::vector<StageHash> hashes() const;

 private:
  [[nodiscard]] Command command_for(std::int64_t step, const std::string& trace_setting) const;

  const Launcher& launcher_;
  Command command_;
  std::filesystem::path home_, run_;
};

}  // namespace parallax::suites::bisect
