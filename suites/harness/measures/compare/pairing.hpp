#pragma once

#include "base/snapshot/snapshot.hpp"

namespace parallax::suites::compare {

/// The particles of one type that two snapshots both have, in the order of their IDs.
struct Pairing {
  struct Pair {
    std::uint64_t id;
    std::size_t a, b;  ///< Its rows.
  };

  std::vector<Pair> pairs;
  std::vector<std::uint64_t> lone;  ///< The IDs that only one has, or has more often.

  /// Particles that share an ID are told apart by GIZMO's child numbers, and then by their places.
  /// Tracers go by their TracerID, and particles without IDs by their order.
  static Pairing of(const snapshot::Snapshot& a, const snapshot::Snapshot& b, int type);

  static Pairing in_order(std::size_t rows);
};

/// The field that identifies the particles of a type; empty if there is none.
std::string id_field_of(const snapshot::Snapshot& snapshot, int type);

}  // namespace parallax::suites::compare
