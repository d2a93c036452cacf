#pragma once

#include "engine/ic/cells.hpp"
#include "engine/ic/species.hpp"

namespace parallax::ic {

/// A halo of the parent run, and where the matter around it came from.
struct TracedHalo {
  std::array<double, 3> centre;
  double mass, radius;  ///< At 200 times the critical density; the radius is comoving.
  Cells origins;        ///< Cells of the parent's lattice.
};

/// The particles that an IC takes from one lattice, or from a pair with gas.
struct Layer {
  Recipe recipe;  ///< Of the whole lattice.
  std::vector<Species> species;
  std::optional<Cells> cells;  ///< Empty for all of them.
};

/// The recipe of a zoom's parent box.
Recipe parent_of(Recipe zoom);

/// The recipe of the whole box on a lattice of this side, with as much of the same field as it can
/// hold. The zoom must be resolved, and the result is not.
Recipe on_lattice(const Recipe& zoom, int side);

/// A resolved zoom's layers, finest first. Throws InputError if its region is too large.
std::vector<Layer> zoom_layers(const Recipe& zoom, const TracedHalo& halo);

}  // namespace parallax::ic
