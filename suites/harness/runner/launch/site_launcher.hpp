#pragma once

#include <utility>

#include "suites/harness/runner/launch/site.hpp"

namespace parallax::suites {

/// Starts a program in the site's way. Under Slurm each run is a job, and `run` waits for it.
class SiteLauncher : public Launcher {
 public:
  explicit SiteLauncher(Site site) : site_(std::move(site)) {}

  [[nodiscard]] ExitStatus run(const Command& command) const override;

 private:
  Site site_;
};

/// Throws InputError if the program that the site's launcher needs is missing.
void require_launcher(const Site& site);

/// Why `engine` cannot run on several ranks at this site, or nothing if it can.
std::optional<std::string> objection_to_ranks(const Site& site,
                                              const std::filesystem::path& engine);

}  // namespace parallax::suites
