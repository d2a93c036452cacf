#include "engine/ic/spectrum_table.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <numbers>

#include "base/tests/fixtures.hpp"

namespace parallax::io {
namespace {

class SpectrumHeaders : public ::testing::Test {
 protected:
  using Row = std::pair<double, double>;
  using Form = std::function<Row(double k, double power)>;
  static constexpr double kH = 0.7;

  static double transfer(double k) { return 1 / (1 + std::pow(k / 0.03, 1.6)); }
  static double power(double k) { return 3e6 * k * transfer(k) * transfer(k); }
  static Row usual(double k, double p) { return {k, p}; }
  static Row without_h(double k, double p) { return {k * kH, p / (kH * kH * kH)}; }
  static Row dimensionless(double k, double p) {
    return {k, k * k * k * p / (2 * std::numbers::pi * std::numbers::pi)};
  }
  static Row as_transfer(double k, double /*p*/) { return {k, transfer(k)}; }

  [[nodiscard]] SpectrumTable read(const std::string& header, const Form& form = usual,
                                   std::optional<double> redshift = {}) const {
    std::string text = header + "\n";
    for (int i = 0; i <= 24; ++i) {
      const double k = std::pow(10, -4 + i / 4.0);
      const auto [first, second] = form(k, power(k));
      text += fmt::format("{} {}\n", first, second);
    }
    return read_spectrum_table(folder.write("pk.txt", text), kH, redshift);
  }

  // The rows have all their digits, so only a few roundings part them from the truth.
  void expect_all(const Form& form, const std::vector<std::string>& headers) const {
    for (const std::string& header : headers) {
      SCOPED_TRACE(header);
      SpectrumTable table;
      EXPECT_NO_THROW(table = read(header, form));
      if (table.k.empty()) continue;
      EXPECT_NEAR(table.k[12], 0.1, 1e-13);
      EXPECT_NEAR(table.power[12] / power(0.1), 1, 1e-12);
      EXPECT_EQ(table.redshift, 0);
    }
  }

  void expect_refusal(const std::string& header, const char* cause,
                      const Form& form = usual) const {
    EXPECT_THAT(testing::message_of([&] { std::ignore = read(header, form); }),
                ::testing::HasSubstr(cause))
        << header;
  }

  testing::TemporaryFolder folder;
};

TEST_F(SpectrumHeaders, UnitsWithH) {
  expect_all(usual,
             {"",
              "#           k/h    P   ",
              "kh,Pk",
              "k_h P_k",
              "k/h [Mpc^-1]  P [h^-3 Mpc^3]",
              ("# Matter power spectrum P(k) at redshift z=0\n# for k=1e-4 to 100 h/Mpc,\n#  1:k "
               "(h/Mpc)   2:P (Mpc/h)^3"),
              R"(# $k\,[h\,{\rm Mpc}^{-1}]$ $P(k)\,[(h^{-1}\,\mathrm{Mpc})^3]$)",
              R"(k [\frac{h}{Mpc}] P)",
              "k [h Mpc⁻¹]; P [h⁻³ Mpc³]",
              "k / (h/Mpc), P / (Mpc/h)**3",
              "k in h/Mpc and P(k) in Mpc^3/h^3",
              "k_h_per_Mpc,Pk_Mpc3_per_h3",
              "k [(Mpc/h)^-1] P_lin(k) [(h/Mpc)^-3]",
              "k P\nh/Mpc (Mpc/h)^3",
              "k [h/cMpc] P",
              "k [h/cMpc] P [(cMpc/h)^3]",
              "hubble_units=True, k_hunit=True",
              "# all in h units",
              "lengths in Mpc/h",
              "k [h/Mpc] P [(Mpc/h)^3]\nphysical units"});
}

TEST_F(SpectrumHeaders, UnitsWithoutH) {
  expect_all(
      without_h,
      {"k [Mpc^{-1}]  P [Mpc^3]", "# k (1/Mpc) P", "k[/Mpc],P(k)[Mpc3]", "K [MPC-1] PK [MPC**3]",
       R"($k / \mathrm{Mpc}^{-1}$ $P / \mathrm{Mpc}^{3}$)", "k [Mpc⁻¹] P [Mpc³]",
       "# k P\n# 1/Mpc Mpc^3", "wavenumber in inverse Mpc; power in Mpc^3", "k_invMpc,P_Mpc3",
       "# units: Mpc", "k [Mpc^(-1)] P",
       "# column 1: k, in units of 1/Mpc\n# column 2: P(k), in units of Mpc^3", "k (per Mpc) h=0.7",
       "k in 1/cMpc, P in cMpc^3", "k in inverse megaparsecs",
       "k in inverse megaparsecs, P in cubic megaparsecs", "k [1/comoving Mpc] P [Mpc cubed]",
       "k P, h-free units", "k P\nhubble_units=False, k_hunit=False"});
  expect_all(
      [](double k, double p) { return Row{k, p / (kH * kH * kH)}; },
      {"k [h/Mpc] P [Mpc^3]", "k [h/Mpc] P [cubic Mpc]", "hubble_units=False, k_hunit=True"});
  expect_all([](double k, double p) { return Row{k / 1e3, p * 1e9}; }, {"k [h/kpc] P [(kpc/h)^3]"});
}

TEST_F(SpectrumHeaders, DimensionlessPowerAndLogarithms) {
  expect_all(dimensionless,
             {"k Delta^2", R"(k [h/Mpc] $\Delta^{2}(k)$)", "k Δ²(k)", "k,Delta2", "k Delta(k)^2",
              "k  k^3 P(k) / (2 pi^2)", "# dimensionless matter power spectrum", "k Delta_sq",
              "# Delta^2 = k**3*P/(2*pi**2)"});
  expect_all([](double k, double p) { return Row{k * kH, dimensionless(k, p).second}; },
             {"k [1/Mpc] Delta^2"});
  expect_all([](double k, double p) { return Row{std::log10(k), std::log10(p)}; },
             {"log10(k) log10(P)", R"(\log_{10} k, \log_{10} P(k))", "log10k,log10Pk",
              "lg(k/h) lg(P/(Mpc/h)^3)"});
  expect_all([](double k, double p) { return Row{std::log(k * kH), p / (kH * kH * kH)}; },
             {"ln(k [1/Mpc]) P [Mpc^3]", "lnk [1/Mpc] P"});
  expect_all(
      [](double k, double p) { return Row{std::log10(k), std::log10(dimensionless(k, p).second)}; },
      {"log10 k  log10 Delta^2", "log10(k) log10(k^3 P/2pi^2)"});
}

TEST_F(SpectrumHeaders, ParametersAndProseChangeNothing) {
  expect_all(
      usual,
      {"# H0 = 70 km/s/Mpc, H0 [km s^-1 Mpc^-1], k_pivot = 0.05 1/Mpc, pivot 0.05/Mpc",
       "# P_k_max_1/Mpc = 10, k_max [1/Mpc] = 70, box 100 Mpc, V = 1 Gpc^3, Omega_k (1/2 of it)",
       "# z_reio = 7.7, z_eq=3400, w_a = 0.1, A = 2.1e-9, n_z = 5, reionization redshift = 8",
       "# z2_pk.dat", "# Seljak & Zaldarriaga 1996, Zel'dovich 1970, z_star = 1090, z_max_pk = 10",
       "# transfer_num_redshifts = 1, number of redshifts: 1, transfer_redshift(1) = 0",
       "# k Pk_z0, BoxSize [Mpc]: 100, in real and not redshift space, 200 points",
       "# 200 points evenly spaced in log k, log-spaced, dimensionless Hubble parameter h = 0.7",
       "# power spectrum from the transfer function of Eisenstein & Hu, T_cmb = 2.7255 K",
       "# P(k) = A k^n T(k)^2", "# Delta^2_R = 2.1e-9, Delta k = 0.1, ln(10^10 A_s) = 3.04"});
}

TEST_F(SpectrumHeaders, Redshifts) {
  for (const char* header :
       {"z = 3", "Z=3.0e+00", "z: .3E1", "redshift 3", "Redshift,3", "$z=3$", "P(k, z=3)",
        "z_pk = 3", "a = 0.25", "scale factor: 1/4", "1+z = 4", "z=3, a=0.25",
        "at a redshift of 3, 200 points", "z=3, sigma8(z=0) = 0.8", "z = 3 (z_start = 49)",
        "k,Pk_z=3", "z=3 1:k 2:P"})
    EXPECT_NEAR(read(header).redshift, 3, 1e-12) << header;
  for (const char* header :
       {"transfer_redshift(1) = 0.5", "z_eff = 0.5", "zeff=0.5", "zout = 0.5", "Redshift (z): 0.5",
        "redshift[0] = 0.5", "scalefactor = 0.6666667", "a_out = 2/3", "scale factor (a): 2/3",
        "k Pk_z0.5", "k Pk_z0p5", "k Pkz0p5", "k P_nl_z0.5", "k P(k, 0.5)", "output_z = 0.5",
        "redshift (0.5)", "at redshift z=0.5"})
    EXPECT_NEAR(read(header).redshift, 0.5, 1e-6) << header;
  EXPECT_EQ(read("z = 1, 2", usual, 2).redshift, 2);
}

TEST_F(SpectrumHeaders, WhatIsAmbiguousIsRefusedByName) {
  for (const char* header : {"z = 0,5 linear", "z=1\nz=2", "z = 0 to 3", "z=1, a=1"})
    expect_refusal(header, "several redshifts");
  expect_refusal("z_init = 49", "may or may not");
  expect_refusal("z = -2", "z = -2");
  expect_refusal("log k, log P", "base 10 or e");
  expect_refusal("log10 k, P", "holds none");
  expect_refusal("k P [Mpc^3]", "unit of k open");
  expect_refusal("all without h", "unit of k open");
  expect_refusal("k [h/Mpc]\nk [1/Mpc]", "two units for k");
  for (const char* header : {"k [Mpc/h] P", "k [s/km] P", "k [1/(h Mpc)] P"})
    expect_refusal(header, "unit of k is not understood");
  expect_refusal("k [h/Mpc] P [Mpc^3/h]", "unit of P is not understood");
  expect_refusal("k Delta(k)", "or its root", dimensionless);
  expect_refusal("k  k^3 P(k)", "only as k^3 P / (2 pi^2)", dimensionless);
  expect_refusal("k Delta^2", "falls with k");
  expect_refusal("", "as Delta^2 does", dimensionless);
}

TEST_F(SpectrumHeaders, WhatLooksLikeARedshiftIsRefusedUntilOneIsStated) {
  for (const char* header : {"z_lens = 0.5", "zbin=0.5", "mean_z = 0.5", "pk_z2.dat", "z -> 0.5",
                             "a_lens = 0.5", "redshift of the table: 0.5", "targetredshift=0.5",
                             "# 0.5 redshift", "z = 0\nz_lens = 0.5"}) {
    expect_refusal(header, "may or may not be the table's redshift: state spectrum.redshift");
    EXPECT_EQ(read(header, usual, 2).redshift, 2) << header;
  }
  expect_refusal("h = 0.7, z_lens = 0.5", "'z_lens = 0.5'");
}

TEST_F(SpectrumHeaders, WhatLooksLikeAUnitIsRefusedUntilBothColumnsHaveOne) {
  for (const std::string header :
       {"physical units", "units: SI", "lengths are in Mpc", "k in 1/pMpc", "k in inverse metres",
        "k in cm^-1", "k_hunit=False", "hubble_units = 0", "k [1/proper Mpc]"}) {
    expect_refusal(header, "is not understood: give both columns their units");
    expect_all(without_h, {header + "\nk [1/Mpc] P [Mpc^3]"});
  }
  expect_refusal("physical units", "'physical units'");
}

TEST_F(SpectrumHeaders, ATransferFunctionIsRefusedAsSuch) {
  for (const char* header :
       {"", "k T(k)", "k/h  T", "k,Tk", "# Transfer functions T_i(k) at redshift z=0",
        "# transfer function for P(k)"})
    expect_refusal(header, "a transfer function", as_transfer);
}

}  // namespace
}  // namespace parallax::io
