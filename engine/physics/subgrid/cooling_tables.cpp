#include "engine/physics/subgrid/cooling_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/errors.hpp"
#include "base/hdf5.hpp"
#include "base/io/text_table.hpp"
#include "engine/physics/subgrid/grids.hpp"

namespace parallax::subgrid {
namespace {

constexpr double kMostTableValues = 1 << 25;

void check_treecool_row(const std::vector<double>& row) {
  if (row.size() != 7) {
    throw InputError(
        "{} columns, but TREECOOL has seven: log10(1 + z), three ionisation rates and three "
        "heating "
        "rates, with decimal points",
        row.size());
  }
  if (row[0] < -0.5 || row[0] > 2)
    throw InputError("the first column is {}, but must be log10(1 + z), from -0.5 to 2", row[0]);
  for (int step = 1; step <= 3; ++step) {
    if (row[step] < 0 || row[step] > 1e-4)
      throw InputError("the ionisation rate {} is not from 0 to 1e-4 per second", row[step]);
    if (row[step + 3] < 0 || row[step + 3] > 1e-15)
      throw InputError("the heating rate {} is not from 0 to 1e-15 erg per second", row[step + 3]);
  }
}

std::vector<double> read_whole(const hdf5::Object& file, const char* name) {
  if (!file.has(name)) throw InputError("the dataset {} is missing", name);
  const hdf5::Object dataset = file.open(name);
  const std::vector<hsize_t> shape = dataset.shape();
  const double size = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies());
  if (shape.empty() || size < 1 || size > kMostTableValues)
    throw InputError("{} must be an array of 1 to 2^25 values", name);
  std::vector<double> values(static_cast<std::size_t>(size));
  dataset.read_rows(0, shape[0], values.data());
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
    throw InputError("{} has a value that is not finite", name);
  return values;
}

std::vector<double> read_axis(const hdf5::Object& file, const char* name, const char* meaning,
                              double least, double most) {
  std::vector<double> nodes = read_whole(file, name);
  if (const auto at = std::ranges::adjacent_find(nodes, std::greater_equal()); at != nodes.end())
    throw InputError("{} must increase, but {} follows {}", name, at[1], at[0]);
  if (nodes.front() < least || nodes.back() > most) {
    throw InputError("{} runs from {} to {}, but must be {}, from {} to {}", name, nodes.front(),
                     nodes.back(), meaning, least, most);
  }
  return nodes;
}

MetalCooling read_cloudy(const hdf5::Object& file) {
  MetalCooling table{read_axis(file, "Redshift_bins", "z", 0, 1000),
                     read_axis(file, "HydrogenNumberDensity_bins", "log10(n_H cm^3)", -15, 15),
                     read_axis(file, "Temperature_bins", "log10(T / K)", 0, 12),
                     read_whole(file, "NetCoolingRate"), false};
  const std::vector<hsize_t> shape = file.open("NetCoolingRate").shape();
  const std::vector<hsize_t> wanted{table.epochs.size(), 1, table.log_densities.size(),
                                    table.log_temperatures.size()};
  if (shape != wanted) {
    throw InputError(
        "NetCoolingRate has the shape {}, but its redshifts, one metallicity, densities and "
        "temperatures make {}",
        fmt::join(shape, " x "), fmt::join(wanted, " x "));
  }
  if (file.has("MetallicityInSolar_bins") &&
      read_whole(file, "MetallicityInSolar_bins") != std::vector{0.0})
    throw InputError("MetallicityInSolar_bins must be 0: the logarithm of solar metallicity");
  if (std::ranges::any_of(table.rates, [](double rate) { return std::abs(rate) > 1e-15; }))
    throw InputError("NetCoolingRate exceeds 1e-15, but must be in erg cm^3 / s, not a logarithm");
  for (double& epoch : table.epochs) epoch = std::log10(1 + epoch);
  return table;
}

}  // namespace

UvBackground UvBackground::read(const std::filesystem::path& path) {
  UvBackground table;
  io::for_each_row(path, "a TREECOOL table", {}, [&](const std::vector<double>& row) {
    check_treecool_row(row);
    if (!table.epochs.empty() && row[0] <= table.epochs.back())
      throw InputError("log10(1 + z) must increase, but {} follows {}", row[0],
                       table.epochs.back());
    table.epochs.push_back(row[0]);
    table.radiation.push_back({{row[1], row[2], row[3]}, {row[4], row[5], row[6]}});
  });
  if (table.epochs.size() < 2)
    throw InputError("{}: one row, but a TREECOOL table needs two or more", path.string());
  return table;
}

Radiation UvBackground::at(double epoch) const {
  if (epochs.empty() || epoch > epochs.back()) return {};
  const Place place = place_among(epochs, epoch);
  const auto blend = [&](const PerStep& a, const PerStep& b) {
    return PerStep{std::lerp(a.hydrogen, b.hydrogen, place.share),
                   std::lerp(a.helium, b.helium, place.share),
                   std::lerp(a.helium_ion, b.helium_ion, place.share)};
  };
  return {blend(radiation[place.low].ionisation, radiation[place.high].ionisation),
          blend(radiation[place.low].heating, radiation[place.high].heating)};
}

MetalCooling MetalCooling::read(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) throw InputError("{}: no such file", path.string());
  try {
    return read_cloudy(hdf5::Object::open_file(path));
  } catch (const std::runtime_error& error) {
    throw InputError("{}: as a CLOUDY table in HDF5: {}", path.string(), error.what());
  }
}

}  // namespace parallax::subgrid
