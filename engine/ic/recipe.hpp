#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/cosmological_parameters.hpp"

namespace parallax::ic {

struct SpectrumSource {
  std::optional<std::filesystem::path> file;  ///< Without one, Eisenstein & Hu's fit is used.
  std::optional<double> redshift;             ///< Of the file.
  std::optional<double> sigma8;
  double n_s = 0;
};

struct Recipe {
  std::filesystem::path file;
  bool overwrite = false;
  int particles_per_side = 0;
  double box = 0;  ///< In kpc/h.
  double redshift = 0;
  std::uint64_t seed = 1;
  int order = 2;
  bool fixed_amplitudes = false;
  CosmologicalParameters cosmology{};
  SpectrumSource spectrum;
};

Recipe read_recipe(const std::filesystem::path& file, const std::vector<std::string>& overrides);

}  // namespace parallax::ic
