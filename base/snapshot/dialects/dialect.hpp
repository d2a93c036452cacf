#pragma once

#include "base/snapshot/fields.hpp"
#include "base/snapshot/file.hpp"

namespace parallax::snapshot {

/// A field of a binary header, under its name in HDF5. One without a name is skipped.
struct HeaderField {
  std::string name;
  Number number;
  int count = 1;
};

/// GADGET-4 and AREPO can be built for any number of particle types.
inline constexpr int kMostBinaryTypes = 16;

struct HeaderLayout {
  std::vector<HeaderField> fields;
  std::uint64_t padded_bytes = 0;
  bool needs_proof = false;  ///< The layout is accepted only if its counts add up.
};

inline constexpr Number kInt32{Number::kSigned, 4}, kUint32{Number::kUnsigned, 4},
    kInt64{Number::kSigned, 8}, kDouble{Number::kReal, 8};

/// How one code writes its files. All descend from GADGET-2, so each is read as GADGET-2's first.
struct Dialect {
  const char* name;
  bool (*recognises)(const File&);
  void (*amend)(File&);  ///< Corrects the header and the arrays' units.
};

extern const Dialect kParallax, kSwift, kMusic, kMonofonic, kSwiftIc, kGizmo, kArepo, kGadget4,
    kOpenGadget3, kGadget3, kNGenIc;

/// Gives a listed file its header, and its arrays their usual names and their units.
void interpret(File& file);

/// The binary header layouts of all codes, the most specific first.
const std::vector<HeaderLayout>& header_layouts();

// The parts of `header_layouts`, and helpers that the dialects share.

/// GADGET-2's header for `types` particle types, with `counters` integers in each array of counts.
std::vector<HeaderField> gadget2_header(int types, int counters);
std::vector<HeaderLayout> gadget4_headers();
std::vector<HeaderLayout> arepo_headers();

/// Reads the number of particles of each type, in the file and in its set.
void read_counts(File& file);

/// Reads GADGET-2's header, and the attributes that several of its descendants have added.
void read_gadget2(File& file);

/// Sets the time and whether the run expands. `flag` is the file's expansion flag, if any.
void read_epoch(File& file, std::optional<double> time, std::optional<bool> flag);

/// `value` is G in the file's units.
void set_gravity_constant(Header& header, double value);

/// Reads what both GADGET-4 and AREPO record under /Config and /Parameters.
void read_build_options(File& file);

/// Reads the group /Units, whose presence also means that the file follows SWIFT's conventions.
void read_swift_units(File& file);

/// What a dataset says of its own unit.
struct StatedUnit {
  std::optional<double> a, h, length, mass, velocity, to_cgs;
};

/// Gives `array` the stated unit, and takes what is not stated from the header's conventions.
void adopt_unit(const StatedUnit& stated, const Header& header, Array& array);

/// Reads the datasets' units from the attributes of GADGET-4 and AREPO, or else of EAGLE.
void read_dataset_units(File& file);

/// Calls visit(array) for each type's array of the field `name`.
template <class Visit>
void for_each_array(File& file, const std::string& name, const Visit& visit) {
  for (Array& array : file.arrays) {
    if (array.name == name) visit(array);
  }
}

}  // namespace parallax::snapshot
