#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace parallax::testing {

/// Writes a small file in GADGET's format 1 or 2: two gas particles with masses of their own, three
/// of type 1 with a mass in the table, and a star. Particle i is at (i, 10 + i, 20 + i), with the
/// opposite velocity.
struct BinarySample {
  bool labelled = false;
  bool swapped = false;
  bool wide = false;
  int files = 0;
  std::uint64_t first_id = 0;
  bool info = false;     ///< With the INFO block of GADGET-3, in part.
  bool gadget4 = false;  ///< With its header.

  [[nodiscard]] std::string bytes() const {
    std::vector<double> places;
    std::vector<double> velocities;
    std::string ids;
    for (int i = 0; i < 6; ++i) {
      places.insert(places.end(), {0.0 + i, 10.0 + i, 20.0 + i});
      velocities.insert(velocities.end(), {-0.0 - i, -10.0 - i, -20.0 - i});
      ids += wide ? encoded<std::uint64_t>({first_id + i}) : encoded({std::uint32_t(first_id + i)});
    }
    std::string header = encoded({2, 3, 0, 0, 1, 0}) +
                         encoded({0.0, 7.0, 0.0, 0.0, 0.0, 0.0, 0.25, 3.0}) +
                         encoded({0, 0, 2 * files, 3 * files, 0, 0, files, 0, 424242, files}) +
                         encoded({100.0, 0.3, 0.7, 0.68});
    header.resize(256, '\x55');
    if (gadget4) {
      header = encoded<std::int64_t>({2, 3, 0, 0, 1, 2 * files, 3 * files, 0, 0, files}) +
               encoded({0.0, 7.0, 0.0, 0.0, 0.0, 0.25, 3.0, 100.0}) +
               encoded({files, 0, 0, 0, 0, 0});
    }
    const std::string real = wide ? "DOUBLEN " : "FLOATN  ";
    const std::string entries = "POS " + real + encoded({3, 1, 1, 1, 1, 1, 1}) + "VEL " + real +
                                encoded({3, 1, 1, 0, 0, 1, 0});
    return block("HEAD", header) + (info ? block("INFO", entries) : "") +
           block("POS ", reals(places)) + block("VEL ", reals(velocities)) +
           (labelled ? block("XTRA", "odd") : "") + block("ID  ", ids) +
           block("MASS", reals({1, 2, 3})) + block("U   ", reals({0, 0.5})) +
           block("RHO ", reals({9, 9}));
  }

 private:
  template <class T>
  [[nodiscard]] std::string encoded(std::initializer_list<T> values) const {
    std::string all;
    for (const T& value : values) {
      std::string one(reinterpret_cast<const char*>(&value), sizeof value);
      if (swapped) std::ranges::reverse(one);
      all += one;
    }
    return all;
  }

  [[nodiscard]] std::string reals(const std::vector<double>& values) const {
    std::string all;
    for (const double value : values) all += wide ? encoded({value}) : encoded({float(value)});
    return all;
  }

  [[nodiscard]] std::string block(const std::string& label, const std::string& content) const {
    const auto record = [&](const std::string& body) {
      const std::string length = encoded({std::uint32_t(body.size())});
      return length + body + length;
    };
    return (labelled ? record(label + encoded({std::uint32_t(content.size() + 8)})) : "") +
           record(content);
  }
};

}  // namespace parallax::testing
