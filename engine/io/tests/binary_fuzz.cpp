#include <sstream>

#include "base/errors.hpp"
#include "engine/io/gadget_file.hpp"
#include "engine/io/tests/binary_sample.hpp"

namespace {

// The first byte picks a sample, so that the fuzzer starts from valid files of every flavour. The
// rest are edits to it, or for half of its values the whole file.
std::string file_from(const std::uint8_t* data, std::size_t size) {
  if (data[0] >= 128) return {data + 1, data + size};
  const int flavour = data[0];
  std::string bytes =
      parallax::testing::BinarySample{(flavour & 1) != 0, (flavour & 2) != 0, (flavour & 4) != 0}
          .bytes();
  for (std::size_t i = 1; i + 2 < size; i += 3) {
    const std::size_t place = (data[i] * 256 + data[i + 1]) % bytes.size();
    bytes[place] = static_cast<char>(data[i + 2]);
    if (i == 1 && (flavour & 8) != 0) bytes.resize(place + 1);
  }
  return bytes;
}

}  // namespace

/// Any bytes give an InputError, or arrays of one length.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  std::istringstream file(file_from(data, size));
  parallax::io::ParticleArrays particles;
  try {
    parallax::io::append_binary_file(
        file, particles, {static_cast<int>(size % 3 / 2), 1 + static_cast<int>(size % 3)});
  } catch (const parallax::InputError&) {
    return 0;
  }
  for (const std::size_t length : {particles.coordinates.size(), particles.velocities.size(),
                                   particles.masses.size(), particles.types.size()}) {
    if (length != particles.size()) __builtin_trap();
  }
  return 0;
}
