#include "base/snapshot/dialects/dialect.hpp"

#include <algorithm>

#include "base/errors.hpp"

namespace parallax::snapshot {
namespace {

/// Codes imitate each other's headers, so the imitators come first.
constexpr std::array kDialects{&kParallax,    &kSwift,   &kMusic, &kMonofonic,
                               &kSwiftIc,     &kGizmo,   &kArepo, &kGadget4,
                               &kOpenGadget3, &kGadget3, &kNGenIc};

std::uint64_t count_of(const File& file, int type) {
  return type < std::ssize(file.counts) ? file.counts[type] : 0;
}

void give_usual_names(File& file) {
  for (Array& array : file.arrays) {
    const std::string usual = usual_name(array.name);
    if (array.type != kNoType && file.find(array.type, usual) == nullptr) array.name = usual;
  }
}

/// A dataset in a type's group need not have a row for each particle, but a usual field must.
void match_counts(File& file) {
  std::erase_if(file.arrays, [&](const Array& array) {
    return array.type != kNoType && array.rows + count_of(file, array.type) == 0;
  });
  for (Array& array : file.arrays) {
    if (array.type == kNoType || !array.fault.empty()) continue;
    const std::uint64_t count = count_of(file, array.type);
    if (array.rows == count) continue;
    const std::string fault =
        fmt::format("it has {} rows, but NumPart_ThisFile has {} particles", array.rows, count);
    if (count == 0 && is_usual(array.name)) throw InputError("{}: {}", array.source, fault);
    if (is_usual(array.name)) {
      array.fault = fault;
    } else {
      array.name = array.source;
      array.type = kNoType;
    }
  }
  for (int type = 0; type < std::ssize(file.counts); ++type) {
    if (file.counts[type] > 0 && std::ranges::count(file.arrays, type, &Array::type) == 0) {
      throw InputError("NumPart_ThisFile has {} particles of type {}, but the file holds none",
                       file.counts[type], type);
    }
  }
}

void add_mass_table(File& file) {
  const std::vector<double> table = file.attributes.numbers("Header/MassTable");
  for (int type = 0; type < std::ssize(table); ++type) {
    if (table[type] == 0 || count_of(file, type) == 0) continue;
    if (file.find(type, kMasses) == nullptr)
      file.arrays.push_back({kMasses, "", type, file.counts[type], 1, kDouble});
    for_each_array(file, kMasses, [&](Array& masses) {
      if (masses.type != type) return;
      // The table is in the file's unit, and a dataset may have its own.
      const Header& header = file.header;
      masses.table_mass = table[type] * header.conversion(*usual_unit(kMasses, header), header,
                                                          *unit_of(masses, header));
    });
  }
}

}  // namespace

void interpret(File& file) {
  if (!file.groups.contains("Header"))
    throw InputError("no /Header group, so not a GADGET HDF5 file");
  read_counts(file);
  const auto found = std::ranges::find_if(
      kDialects, [&](const Dialect* dialect) { return dialect->recognises(file); });
  give_usual_names(file);
  read_gadget2(file);
  file.header.dialect = found == kDialects.end() ? "GADGET-2" : (*found)->name;
  if (found != kDialects.end()) (*found)->amend(file);
  read_dataset_units(file);
  match_counts(file);
  add_mass_table(file);
}

const std::vector<HeaderLayout>& header_layouts() {
  static const std::vector<HeaderLayout> layouts = [] {
    std::vector<HeaderLayout> all = gadget4_headers();
    all.push_back({gadget2_header(6, 6), 256});
    std::ranges::copy(arepo_headers(), std::back_inserter(all));
    return all;
  }();
  return layouts;
}

}  // namespace parallax::snapshot
