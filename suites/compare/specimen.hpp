#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/units.hpp"

namespace parallax::suites::compare {

/// A row for each particle, in the order of their IDs.
struct Field {
  std::size_t columns;
  std::vector<double> values;
  bool whole = false;  ///< Counts and labels, which rounding cannot change.
};

/// Particles that have the same fields. A field is read when it is asked for.
struct Family {
  std::vector<std::uint64_t> ids;  ///< Increasing.
  std::map<std::string, std::function<Field()>> fields;
};

/// Particles at one moment, from any code.
struct Specimen {
  std::string name;
  double time = 0;
  std::array<double, 3> box{};  ///< Zero where it is open.
  bool expands = false;
  std::optional<UnitSystem> units{};
  std::map<std::string, Family> families{};
};

inline bool is_periodic(const Specimen& specimen) { return std::ranges::min(specimen.box) > 0; }

inline constexpr const char* kPositions = "Coordinates";

/// A family for each particle type, with every numeric dataset or block of the file. Its values
/// are in `units`, if both it and they are given.
Specimen read_specimen(const std::filesystem::path& snapshot,
                       const std::optional<UnitSystem>& units = {});

/// One family, from the dumps of a stage that all ranks wrote.
Specimen read_dumps(const std::vector<std::filesystem::path>& files, bool with_structure);

}  // namespace parallax::suites::compare
