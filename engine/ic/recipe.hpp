#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/volume.hpp"

namespace parallax::ic {

inline constexpr int kMaxParticlesPerSide = 2730;  ///< So that 2LPT fits the largest mesh.

struct SpectrumSource {
  std::optional<std::filesystem::path> file;  ///< Without one, Eisenstein & Hu's fit is used.
  std::optional<double> redshift;             ///< Of the file.
  std::optional<double> sigma8;
  double n_s = 0;
};

/// The first member of a pair has the independent field; the second has its negative.
enum class Phases : std::uint8_t { kIndependent, kPairA, kPairB };
inline constexpr std::array<std::string_view, 3> kPhaseNames{"independent", "pair_a", "pair_b"};

/// How to resample the region of one halo. The rest of the recipe is then the parent box.
struct Zoom {
  std::optional<std::array<double, 3>> centre;  ///< In kpc/h; without it, the most massive halo.
  int levels = 0;                               ///< Each halves the spacing.
  double redshift = 0;                          ///< Of the halo.
  double radius = 3;                            ///< Of the traced sphere, in R200.
  int outer_per_side = 0;                       ///< Zero until `resolve` chooses it.
  double kpc_per_unit = 1;                      ///< Of the recipe's file, for messages.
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
  Phases phases = Phases::kIndependent;
  int max_mode = 0;  ///< K. This and `mesh` are zero until `resolve` chooses them.
  int mesh = 0;
  std::optional<double> gas_temperature;  ///< In kelvin; without it there is no gas.
  CosmologicalParameters cosmology{};
  SpectrumSource spectrum;
  std::optional<Zoom> zoom;

  [[nodiscard]] double scale_factor() const { return 1 / (1 + redshift); }
};

Recipe read_recipe(const std::filesystem::path& file, const std::vector<std::string>& overrides);

/// The keys with their values, as a recipe in kpc/h.
nlohmann::ordered_json recipe_json(const Recipe& recipe);

/// The manual's sections on the keys of a recipe.
std::string recipe_manual();

}  // namespace parallax::ic
