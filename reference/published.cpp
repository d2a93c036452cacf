#include "reference/published.hpp"

#include <gsl/gsl_const_cgsm.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace parallax::reference {
namespace {

/// The rows of Haardt & Madau (2012) on either side of z = 3. Each has z, the photoionisations of
/// H, He and He+ in 1e12 s, and the heat that each of those gives in eV.
constexpr double kBackground[2][7] = {{2.83, 0.875, 0.508, 0.0053, 3.95, 7.24, 20.9},
                                      {3.02, 0.822, 0.476, 0.00351, 3.95, 7.06, 22.1}};

/// The cooling efficiency of solar metals in collisional equilibrium (Gnat & Sternberg 2007), in
/// 1e-23 erg cm^3 / s, from log10 T = 4.2 to 8 in steps of 0.04.
constexpr double kMetalEfficiency[] = {
    2.1,   2.3,   2.4,   2.5,  2.7,   3.2,   3.75,  4.54,  5.54,  6.76,  8.32,  10.2,  12.3, 15,
    17.9,  21.2,  24.7,  28,   31.2,  34.1,  36.1,  37,    36.6,  36,    36.6,  38.3,  40.1, 41.7,
    43.2,  44.6,  44.3,  40.5, 33.8,  27.8,  24.5,  23.2,  22.8,  22.5,  21.7,  19.8,  17.4, 15.4,
    14.4,  14,    13.9,  13.6, 13.1,  12.5,  12,    11.5,  10.8,  9.92,  8.75,  7.57,  6.56, 5.71,
    4.97,  4.33,  3.8,   3.41, 3.12,  2.89,  2.71,  2.56,  2.44,  2.36,  2.29,  2.26,  2.22, 2.18,
    2.12,  2.03,  1.88,  1.72, 1.52,  1.32,  1.13,  0.981, 0.851, 0.761, 0.691, 0.651, 0.62, 0.601,
    0.601, 0.601, 0.601, 0.62, 0.631, 0.651, 0.671, 0.681, 0.681, 0.68,  0.671, 0.65};

/// A star's mass and the mass that it ejects. Then come the thousandths of that in all metals, He,
/// C, N, O, Ne, Mg, Si and Fe.
using StarRow = double[11];

/// Core-collapse supernovae, from Kobayashi et al. (2006).
constexpr StarRow kSupernovaRows[] = {
    {13, 11.25, 75.1, 359, 7.82, 0.808, 34.4, 11.8, 4.13, 5.54, 6.66},
    {15, 12.89, 64.5, 384, 6.85, 1, 22.7, 9.77, 6.09, 8.18, 5.85},
    {18, 14.98, 96.9, 405, 11, 8.42, 38.3, 13.7, 5.6, 6.72, 6.28},
    {20, 17.76, 100, 396, 5.5, 1.04, 56, 15.7, 5.66, 7.14, 4.37},
    {25, 22.35, 166, 379, 5.92, 1.41, 98.5, 36.9, 11, 5.48, 3.46},
    {30, 25, 278, 317, 7.29, 0.804, 192, 37.8, 9.29, 16.1, 3.31},
    {40, 30.12, 389, 270, 15.2, 0.863, 264, 62.6, 13.4, 17.7, 2.83},
};

/// Giants, from Karakas (2010), and from Doherty et al. (2014) for the heaviest.
constexpr StarRow kGiantRows[] = {
    {1, 0.39, 3.81, 268, 0.515, 0.349, 1.91, 0.35, 0.132, 0.142, 0.255},
    {1.25, 0.608, 4.11, 272, 0.734, 0.418, 1.92, 0.354, 0.132, 0.142, 0.255},
    {1.5, 0.872, 6.02, 270, 2.53, 0.456, 1.96, 0.39, 0.132, 0.142, 0.255},
    {1.75, 1.12, 9.05, 276, 5.37, 0.495, 2.02, 0.478, 0.132, 0.142, 0.255},
    {1.9, 1.26, 11.2, 279, 7.41, 0.505, 2.04, 0.599, 0.133, 0.142, 0.255},
    {2, 1.45, 12.5, 276, 8.55, 0.473, 2.04, 0.705, 0.134, 0.142, 0.255},
    {2.25, 1.586, 19.8, 295, 15, 0.506, 2.05, 1.48, 0.147, 0.143, 0.255},
    {2.5, 1.829, 24.7, 309, 19.1, 0.54, 1.98, 2.3, 0.174, 0.143, 0.254},
    {3, 2.269, 22.4, 300, 17.2, 0.536, 1.93, 1.91, 0.242, 0.144, 0.253},
    {3.5, 2.686, 13.3, 273, 9.22, 0.614, 1.96, 0.731, 0.217, 0.146, 0.253},
    {4, 3.148, 14.4, 289, 3.47, 7.52, 1.93, 0.667, 0.253, 0.148, 0.252},
    {4.5, 3.628, 17.7, 307, 1.68, 12.6, 1.69, 0.839, 0.317, 0.151, 0.251},
    {5, 4.095, 20.7, 335, 1.43, 16, 1.25, 0.924, 0.45, 0.157, 0.249},
    {5.5, 4.568, 14.7, 331, 1.33, 10.6, 1.22, 0.611, 0.288, 0.151, 0.251},
    {6, 5.023, 13.9, 348, 0.999, 10.8, 0.766, 0.533, 0.296, 0.151, 0.252},
    {6.5, 5.494, 8.75, 349, 0.877, 5.5, 1.07, 0.458, 0.2, 0.166, 0.285},
    {7, 5.936, 6.63, 349, 0.639, 3.56, 1.18, 0.424, 0.176, 0.164, 0.286},
    {7.5, 6.342, 6.17, 350, 0.604, 3.02, 1.3, 0.42, 0.177, 0.164, 0.286},
};

/// Type Ia supernovae, from the model W7 of Nomoto et al. (1997).
constexpr StarRow kTypeIaRow = {0, 1.374, 1000, 0, 35.1, 0.000844, 104, 3.28, 6.24, 111, 541};

/// It rises from zero at 1e4 K to the table, and beyond 1e8 K it goes as bremsstrahlung does.
double metal_efficiency(double kelvin) {
  const double log_kelvin = std::log10(kelvin), place = (log_kelvin - 4.2) / 0.04;
  constexpr int kLast = std::size(kMetalEfficiency) - 1;
  if (place < 0) return kMetalEfficiency[0] * std::max(0.0, (log_kelvin - 4) / 0.2);
  if (!(place < kLast)) return kMetalEfficiency[kLast] * std::sqrt(kelvin / 1e8);
  const int below = static_cast<int>(place);
  return std::lerp(kMetalEfficiency[below], kMetalEfficiency[below + 1], place - below);
}

StellarPopulation::Ejecta ejected_by(const StarRow& star) {
  std::valarray<double> shares(10);
  std::copy_n(star + 3, 8, &shares[1]);
  shares[9] = std::max(0.0, star[2] - std::valarray(star + 4, 7).sum());
  shares[0] = std::max(0.0, 1000 - shares.sum());
  return shares * (star[1] / 1000);
}

std::map<double, StellarPopulation::Ejecta> ejecta_by_mass(std::span<const StarRow> stars) {
  std::map<double, StellarPopulation::Ejecta> table;
  for (const StarRow& star : stars) table.emplace(star[0], ejected_by(star));
  return table;
}

}  // namespace

Medium published_medium(double hydrogen, double metals) {
  const auto& [low, high] = kBackground;
  const double share =
      std::log((1 + kMediumRedshift) / (1 + low[0])) / std::log((1 + high[0]) / (1 + low[0]));
  Medium medium{hydrogen, {}, {}, 2.7255 * (1 + kMediumRedshift), [metals](double kelvin) {
                  return 1e-23 * metals * metal_efficiency(kelvin);
                }};
  for (int ion = 0; ion < 3; ++ion) {
    medium.photoionisation[ion] = 1e-12 * std::lerp(low[ion + 1], high[ion + 1], share);
    medium.photoheating[ion] =
        1e-12 * GSL_CONST_CGSM_ELECTRON_VOLT *
        std::lerp(low[ion + 1] * low[ion + 4], high[ion + 1] * high[ion + 4], share);
  }
  return medium;
}

StellarPopulation published_population() {
  return {ejecta_by_mass(kGiantRows), ejecta_by_mass(kSupernovaRows), ejected_by(kTypeIaRow)};
}

}  // namespace parallax::reference
