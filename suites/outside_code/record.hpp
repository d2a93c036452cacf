#pragma once

#include "base/io/particle_arrays.hpp"
#include "suites/launch/launcher.hpp"
#include "suites/launch/table.hpp"
#include "suites/outside_code/code.hpp"

namespace parallax::suites::outside {

struct Outcome {
  std::size_t particles;
  std::filesystem::path ic;
  std::vector<std::string> snapshots{};
  Table energy{};

  /// For gas without gravity or expansion.
  void add_energies(double time, const io::ParticleArrays& gas);
};

/// Runs `command` in the script's own folder, where each rank notes its host and its times.
std::string timed_script(const std::string& command);

/// Writes run.json and any energy.csv into `folder`, from what that script left in `work`.
void write_record(const std::filesystem::path& folder, const std::filesystem::path& work,
                  const Code& code, const Layout& layout, const Outcome& outcome);

}  // namespace parallax::suites::outside
