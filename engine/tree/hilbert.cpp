#include "engine/tree/hilbert.hpp"

#include <bit>

// The construction of Hamilton (2006), "Compact Hilbert Indices": a cube's orientation is the
// corner where the curve enters it and the axis along which it leaves.
namespace parallax::tree {
namespace {

unsigned rotate_left(unsigned corner, unsigned places) {
  places %= 3;
  return (corner << places | corner >> (3 - places)) & 7;
}

unsigned gray(unsigned i) { return i ^ (i >> 1); }

struct Orientation {
  unsigned entry;
  unsigned axis;

  /// Steps into an octant, and returns its rank along the curve.
  unsigned descend(unsigned octant) {
    const unsigned standard = rotate_left(octant ^ entry, 2 - axis);
    const unsigned rank = standard ^ (standard >> 1) ^ (standard >> 2);
    const unsigned inner_entry = rank == 0 ? 0 : gray((rank - 1) & ~1U);
    const unsigned inner_axis = rank == 0 ? 0 : std::countr_one(rank % 2 == 0 ? rank - 1 : rank);
    entry ^= rotate_left(inner_entry, axis + 1);
    axis = (axis + inner_axis + 1) % 3;
    return rank;
  }
};

}  // namespace

std::vector<std::uint16_t> hilbert_table() {
  constexpr unsigned kStates = 24;
  std::vector<std::uint16_t> table(kStates << 9);
  for (unsigned index = 0; index < table.size(); ++index) {
    Orientation orientation{index >> 9 & 7, index >> 12};
    unsigned digits = 0;
    for (int bit = 2; bit >= 0; --bit) {
      const unsigned cell = index >> bit;
      digits = digits << 3 | orientation.descend((cell >> 4 & 4) | (cell >> 2 & 2) | (cell & 1));
    }
    table[index] = (orientation.axis << 3 | orientation.entry) << 9 | digits;
  }
  return table;
}

}  // namespace parallax::tree
