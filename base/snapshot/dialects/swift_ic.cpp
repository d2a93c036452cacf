#include "base/errors.hpp"
#include "base/snapshot/dialects/dialect.hpp"

// Initial conditions for SWIFT, from its read_ic_single. They have peculiar velocities and no h, as
// its snapshots do, but their energies are physical.
namespace parallax::snapshot {
namespace {

constexpr const char* kSwiftLength = "Units/Unit length in cgs (U_L)";

bool is_swift_ic(const File& file) { return file.attributes.has(kSwiftLength); }

}  // namespace

void read_swift_units(File& file) {
  file.header.conventions = kSwiftConventions;
  if (!is_swift_ic(file)) return;
  const auto length = file.attributes.positive(kSwiftLength);
  const auto mass = file.attributes.positive("Units/Unit mass in cgs (U_M)");
  const auto time = file.attributes.positive("Units/Unit time in cgs (U_t)");
  if (!length || !mass || !time) throw InputError("/Units lacks a length, a mass or a time");
  file.header.units = {*length, *mass, *length / *time};
}

const Dialect kSwiftIc{"an IC for SWIFT", is_swift_ic, read_swift_units};

}  // namespace parallax::snapshot
