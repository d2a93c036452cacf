#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "reference/growth.hpp"
#include "reference/mass_function.hpp"
#include "suites/harness/measures/statistics.hpp"
#include "suites/problems/dmo_box/box.hpp"
#include "suites/tests/outside/reference_data.hpp"

namespace parallax::suites {
namespace {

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

/// CAMB's spectrum at z = 0, as a power law between its rows and beyond its ends.
std::function<double(double)> camb_spectrum() {
  return [rows = read_outside_rows("spectra/wmap7_linear_z0.txt")](double k) {
    const auto above =
        std::lower_bound(rows.begin() + 1, rows.end() - 1, k,
                         [](const auto& row, double value) { return row[0] < value; });
    const std::vector<double>&low = *(above - 1), &high = *above;
    return low[1] * std::pow(k / low[0], std::log(high[1] / low[1]) / std::log(high[0] / low[0]));
  };
}

TEST(LinearTheory, MassFunctionMatchesCcl) {
  constexpr std::size_t kWatsonColumn = 6;
  const auto today = camb_spectrum();
  std::vector<double> sigma_errors, errors;
  for (const int redshift : {0, 1, 2}) {
    const double growth = reference::growth_factor(kWmap7.omega_m, 1.0 / (1 + redshift));
    const reference::MassFunction fit{[&](double k) { return growth * growth * today(k); },
                                      kWmap7.omega_m};
    for (const auto& row : read_outside_rows("spectra/wmap7_massfunction.txt")) {
      const double mass = row.at(0), sigma = growth * row.at(2);
      if (mass < 1e11 || sigma < 0.5) continue;
      sigma_errors.push_back(fit.sigma(mass) / sigma - 1);
      errors.push_back(fit.per_log_mass(mass) / row.at(kWatsonColumn + redshift) - 1);
    }
  }
  fmt::print("sigma(M) differs from CCL's by at most {:.2g}, and dn/dlnM by {:.2g}\n",
             largest_magnitude(sigma_errors), largest_magnitude(errors));
  // A tenth of the fit's own accuracy. At sigma = 0.5, the fit magnifies an error in it ten times.
  EXPECT_LT(largest_magnitude(errors), 0.01);
  EXPECT_LT(largest_magnitude(sigma_errors), 0.001);
}

}  // namespace
}  // namespace parallax::suites
