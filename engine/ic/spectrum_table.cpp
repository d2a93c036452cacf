#include "engine/ic/spectrum_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/errors.hpp"
#include "base/io/text_table.hpp"
#include "engine/ic/spectrum_header.hpp"

namespace parallax::io {
namespace {

constexpr std::size_t kMinRows = 4;
// A scale factor beside a redshift may be rounded to three digits.
constexpr double kRounding = 5e-3;
constexpr const char* kNoSpectrum =
    "a transfer function, and not a power spectrum: give CAMB's matterpower file or CLASS's pk "
    "file";

void read_line(const std::string& line, SpectrumHeader& header, SpectrumTable& table) {
  const std::vector<std::string> fields = split_fields(line);
  if (fields.empty() || (table.k.empty() && !to_number(fields[0]))) return header.read(line);
  if (header.names_transfer && !header.says_spectrum && !header.describes_power())
    throw InputError("by its header this is {}", kNoSpectrum);
  std::vector<double> values = to_numbers(fields);
  if (values.size() > 4)
    throw InputError("{} columns, but a spectrum has two; this looks like {}", values.size(),
                     kNoSpectrum);
  if (values.size() != 2) {
    throw InputError("{} columns, but a spectrum has two, k and P(k); {}", values.size(),
                     values.size() > 2 ? "numbers must have decimal points, and no commas inside"
                                       : "one is missing");
  }
  if (header.k.log_base) values[0] = std::pow(*header.k.log_base, values[0]);
  if (header.power.log_base) values[1] = std::pow(*header.power.log_base, values[1]);
  if (!(values[0] > 0 && values[1] > 0 && std::isfinite(values[0] + values[1]))) {
    throw InputError(
        "k and P(k) must be positive and finite, but are {} and {}; logarithms need a header such "
        "as '# log10(k) log10(P)'",
        values[0], values[1]);
  }
  if (!table.k.empty() && values[0] <= table.k.back()) {
    throw InputError("k must increase, and be the first column, but {} follows {}", values[0],
                     table.k.back());
  }
  table.k.push_back(values[0]);
  table.power.push_back(values[1]);
}

void convert_units(const SpectrumHeader& header, double h, SpectrumTable& table) {
  using Length = SpectrumHeader::Length;
  if (!header.k.unit && (header.says_no_h || header.power.unit.value_or(Length{}) != Length{}))
    throw InputError("the header leaves the unit of k open: write [h/Mpc] or [1/Mpc] behind it");
  if (!header.unclear_units.empty() &&
      !(header.k.unit && (header.power.unit || header.dimensionless))) {
    throw InputError(
        "'{}' in the header is not understood: give both columns their units, as in '# k [h/Mpc] P "
        "[(Mpc/h)^3]' or '# k [1/Mpc] P [Mpc^3]'",
        header.unclear_units.front());
  }
  if (header.dimensionless && header.power.unit)
    throw InputError("the header gives P a unit, and also calls it dimensionless");
  const auto in_mpc_over_h = [&](const Length& unit) { return unit.mpc * (unit.over_h ? 1 : h); };
  const Length of_k = header.k.unit.value_or(Length{});
  const double volume = std::pow(in_mpc_over_h(header.power.unit.value_or(of_k)), 3);
  for (std::size_t row = 0; row < table.k.size(); ++row) {
    const double k = table.k[row] /= in_mpc_over_h(of_k);
    table.power[row] *=
        header.dimensionless ? 2 * std::numbers::pi * std::numbers::pi / (k * k * k) : volume;
  }
}

/// d ln P / d ln k from the first row to the last of those between two k; NaN without two rows.
double slope_between(const SpectrumTable& table, double low, double high) {
  const auto first = std::ranges::lower_bound(table.k, low) - table.k.begin();
  const auto last = std::ranges::upper_bound(table.k, high) - table.k.begin() - 1;
  if (last <= first) return std::nan("");
  return std::log(table.power[last] / table.power[first]) /
         std::log(table.k[last] / table.k[first]);
}

// Rescaling to a sigma8 would hide a column that is something else. Well below the turnover at
// 0.02 h/Mpc, a transfer function has a slope of 0, P one of n_s, and Delta^2 one of n_s + 3. Well
// above it P falls, but never faster than k^-3 before 1 h/Mpc.
void check_shape(const SpectrumHeader& header, const SpectrumTable& table) {
  const double large_scales = slope_between(table, 0, 2e-3);
  const double small_scales = slope_between(table, 0.1, 1);
  if (header.dimensionless && small_scales < -3.5)
    throw InputError("the header speaks of Delta^2, but the second column falls with k, as P does");
  if (header.k.log_base && table.k.front() >= 1 && table.k.back() > 1e6)
    throw InputError("the header speaks of the logarithm of k, but the first column holds none");
  const bool unnamed = !header.describes_power();
  const char* otherwise = "If it is P(k), name the columns in a header: '# k P(k)'";
  if ((unnamed || header.names_transfer) && std::abs(large_scales) < 0.3 && small_scales < -0.5)
    throw InputError("it is flat at small k, so it looks like {}. {}", kNoSpectrum, otherwise);
  if (unnamed && small_scales > 0 && !(large_scales < 3)) {
    throw InputError("it rises with k, as Delta^2 does: write '# k Delta^2' above it. {}",
                     otherwise);
  }
}

double redshift_in(const SpectrumHeader& header) {
  const std::vector<double>& given = header.redshifts;
  if (given.empty() && !header.start_redshifts.empty()) {
    throw InputError(
        "the header's starting redshift, {:g}, may or may not be the table's: state "
        "spectrum.redshift",
        header.start_redshifts[0]);
  }
  const double understood = given.empty() ? 0 : given.front();
  for (const auto& [text, redshift] : header.unclear_redshifts) {
    if (!(std::abs(redshift - understood) <= kRounding * (1 + std::abs(understood))) &&
        std::ranges::count(header.start_redshifts, redshift) == 0) {
      throw InputError(
          "'{}' in the header may or may not be the table's redshift: state spectrum.redshift",
          text);
    }
  }
  if (given.empty()) return 0;
  const auto [least, most] = std::ranges::minmax(given);
  if (!(least > -1e-6 && std::isfinite(most)))
    throw InputError("the header gives z = {:g}: state spectrum.redshift",
                     fmt::join(given, " and "));
  if (most - least > kRounding * (1 + least)) {
    throw InputError("the header gives several redshifts, {:g}: state spectrum.redshift",
                     fmt::join(given, " and "));
  }
  return given.front();
}

}  // namespace

SpectrumTable read_spectrum_table(const std::filesystem::path& path, double h,
                                  std::optional<double> redshift) {
  SpectrumTable table;
  SpectrumHeader header;
  for_each_line(path, "a spectrum table",
                [&](const std::string& line) { read_line(line, header, table); });
  try {
    if (table.k.size() < kMinRows) {
      throw InputError("{} rows of k and P(k), but {} are needed; it must be UTF-8 text",
                       table.k.size(), kMinRows);
    }
    convert_units(header, h, table);
    check_shape(header, table);
    table.redshift = redshift ? *redshift : redshift_in(header);
  } catch (const InputError& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
  return table;
}

}  // namespace parallax::io
