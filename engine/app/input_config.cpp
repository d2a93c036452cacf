#include "engine/app/input_config.hpp"

#include <algorithm>
#include <cmath>

#include "base/settings.hpp"

namespace parallax {

bool InputConfig::gives(std::string_view key) const { return std::ranges::count(given, key) > 0; }

InputConfig read_input(const Settings& settings) {
  InputConfig input{settings.flag("ic.entropy"),
                    settings.flag("units.gadget_conventions").value_or(false),
                    settings.number("units.magnetic_field", kPositive),
                    {}};
  for (const char* key : {"box.periodic", "hydro.gamma"}) {
    if (settings.has(key)) input.given.emplace_back(key);
  }
  const double flat = 1 - settings.number("cosmology.omega_m").value_or(0);
  for (const auto& [key, only] : {std::pair("cosmology.omega_lambda", flat),
                                  {"cosmology.omega_r", 0},
                                  {"cosmology.omega_nu", 0},
                                  {"cosmology.w0", -1},
                                  {"cosmology.wa", 0}}) {
    const std::optional<double> value = settings.number(key);
    if (!value) continue;
    if (std::abs(*value - only) > 1e-9) {
      throw InputError(
          "{} must be {:g}: the engine's universe is flat, with matter and a cosmological constant",
          key, only);
    }
    input.given.emplace_back(key);
  }
  return input;
}

}  // namespace parallax
