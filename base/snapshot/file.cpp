#include "base/snapshot/file.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>

#include "base/errors.hpp"
#include "base/snapshot/binary/binary_file.hpp"
#include "base/snapshot/dialects/dialect.hpp"
#include "base/snapshot/hdf5_file.hpp"

namespace parallax::snapshot {
namespace {

template <class T>
void read_stored(const File& file, const Array& array, Rows rows, T* values) {
  if (!file.binary) return read_dataset(file.path, array, rows, values);
  std::ifstream stream(file.path, std::ios::binary);
  read_block(stream, file.swapped, array, rows, values);
}

/// Scripts sometimes store IDs as reals.
void read_whole_reals(const File& file, const Array& array, Rows rows, std::uint64_t* values) {
  std::vector<double> reals(rows.count * array.columns);
  read_stored(file, array, rows, reals.data());
  std::ranges::transform(reals, values, [](double value) {
    if (!(value >= 0 && value < 0x1p64 && value == std::floor(value)))
      throw InputError("it holds {}, which is no whole number", value);
    return static_cast<std::uint64_t>(value);
  });
}

template <class T>
void read_values(const File& file, const Array& array, Rows rows, T* values) {
  if (!array.fault.empty()) throw InputError("{}", array.fault);
  if (!std::is_same_v<T, std::byte> && array.number.kind == Number::kBytes)
    throw InputError("it holds no numbers of a known layout");
  if constexpr (std::is_floating_point_v<T>) {
    T* const end = values + rows.count * array.columns;
    if (array.source.empty()) return std::fill(values, end, static_cast<T>(array.table_mass));
    read_stored(file, array, rows, values);
    if (array.logarithm)
      std::transform(values, end, values, [](T x) { return std::pow(T{10}, x); });
    if (array.table_mass == 0) return;
    const T* const other = std::find_if_not(
        values, end, [&](T mass) { return std::abs(mass / array.table_mass - 1) < 1e-6; });
    if (other != end)
      throw InputError("it holds {}, but the header's MassTable has {}", *other, array.table_mass);
  } else if constexpr (std::is_same_v<T, std::uint64_t>) {
    if (array.number.kind == Number::kReal) return read_whole_reals(file, array, rows, values);
    read_stored(file, array, rows, values);
  } else {
    read_stored(file, array, rows, values);
  }
}

}  // namespace

File open_file(const std::filesystem::path& path, const Layouts& layouts) {
  try {
    std::ifstream stream(path, std::ios::binary);
    if (!stream) throw InputError("cannot open it: {}", std::strerror(errno));
    File file = is_binary(stream) ? list_binary(stream, layouts) : list_hdf5(path);
    file.path = path;
    interpret(file);
    return file;
  } catch (const std::runtime_error& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
}

template <class T>
void read(const File& file, const Array& array, Rows rows, T* values) {
  try {
    if (rows.count > 0 || !array.fault.empty()) read_values(file, array, rows, values);
  } catch (const std::runtime_error& error) {
    throw InputError("{}: {}{}: {}", file.path.string(), file.binary ? "the block " : "",
                     array.source, error.what());
  }
}

template void read(const File&, const Array&, Rows, double*);
template void read(const File&, const Array&, Rows, float*);
template void read(const File&, const Array&, Rows, std::uint64_t*);
template void read(const File&, const Array&, Rows, std::byte*);

}  // namespace parallax::snapshot
