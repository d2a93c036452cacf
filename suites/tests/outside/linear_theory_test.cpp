#include <gtest/gtest.h>

#include "reference/growth.hpp"
#include "suites/analysis/statistics.hpp"
#include "suites/dmo_box/box.hpp"
#include "suites/tests/outside/reference_data.hpp"

namespace parallax::suites {
namespace {

using dmo_box::kWmap7;

TEST(LinearTheory, GrowthMatchesCcl) {
  std::vector<double> errors;
  for (const auto& row : read_outside_rows("spectra/wmap7_growth.txt")) {
    errors.push_back(reference::expansion_rate(kWmap7.omega_m, row.at(0)) / row.at(2) - 1);
    errors.push_back(reference::growth_factor(kWmap7.omega_m, row.at(0)) / row.at(7) - 1);
    errors.push_back(reference::growth_rate(kWmap7.omega_m, row.at(0)) / row.at(8) - 1);
  }
  fmt::print("H, D and f differ from CCL's by at most {:.2g}\n", largest_magnitude(errors));
  EXPECT_LT(largest_magnitude(errors), 5e-6);
}

TEST(LinearTheory, SpectrumMatchesCambAsWellAsItsFitCan) {
  const reference::LinearSpectrum spectrum(kWmap7);
  std::vector<double> errors;
  for (const auto& row : read_outside_rows("spectra/wmap7_linear_z0.txt")) {
    if (row.at(0) < 10) errors.push_back(spectrum(row.at(0)) / row.at(1) - 1);
  }
  fmt::print("Below k = 10 h/Mpc, P(k) differs from CAMB's by at most {:.2f}%\n",
             100 * largest_magnitude(errors));
  EXPECT_LT(largest_magnitude(errors), 0.05);
}

}  // namespace
}  // namespace parallax::suites
