#include <sstream>

#include "base/errors.hpp"
#include "base/snapshot/binary/binary_file.hpp"
#include "base/snapshot/dialects/dialect.hpp"
#include "base/snapshot/tests/binary_sample.hpp"

namespace {

// The first byte picks a sample, so that the fuzzer starts from valid files of every flavour. The
// rest are edits to it, or for a few of its values the whole file.
std::string file_from(const std::uint8_t* data, std::size_t size) {
  if (data[0] >= 240) return {data + 1, data + size};
  const auto has = [&](int bit) { return (data[0] >> bit & 1) != 0; };
  std::string bytes = parallax::testing::BinarySample{.labelled = has(0),
                                                      .swapped = has(1),
                                                      .wide = has(2),
                                                      .files = has(3) ? 1 : 0,
                                                      .info = has(4),
                                                      .gadget4 = has(5)}
                          .bytes();
  for (std::size_t i = 1; i + 2 < size; i += 3) {
    const std::size_t place = (data[i] * 256 + data[i + 1]) % bytes.size();
    bytes[place] = static_cast<char>(data[i + 2]);
    if (i == 1 && has(6) && has(7)) bytes.resize(place + 1);
  }
  return bytes;
}

}  // namespace

/// Any bytes give an InputError, or arrays that can be read whole.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace parallax::snapshot;
  if (size == 0) return 0;
  std::istringstream stream(file_from(data, size));
  File file;
  try {
    file = list_binary(stream, size % 4 == 0 ? Layouts{{"Extra-1", {{0, 4}, 2}}} : Layouts{});
    interpret(file);
  } catch (const parallax::InputError&) {
    return 0;
  }
  std::ignore = file.header.facts(file.header);
  for (const Array& array : file.arrays) {
    if (array.type != kNoType && array.rows != file.counts.at(array.type)) __builtin_trap();
    if (array.source.empty() && array.table_mass != 0) continue;
    std::vector<std::byte> bytes(array.rows * array.columns * array.number.bytes);
    read_block(stream, file.swapped, array, {0, array.rows}, bytes.data());
    std::vector<double> values(array.rows * array.columns);
    if (array.number.kind != Number::kBytes)
      read_block(stream, file.swapped, array, {0, array.rows}, values.data());
  }
  return 0;
}
