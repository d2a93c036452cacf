#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "base/io/particle_arrays.hpp"

namespace parallax::io {

/// A hash of particles that depends neither on their order nor on their split into pieces.
/// docs/reference/initial-conditions.md defines it.
class StateHash {
 public:
  /// The particles must have velocities.
  void add(const ParticleArrays& particles);

  /// Takes in the particles that another process has hashed.
  void merge(const StateHash& other);

  [[nodiscard]] std::string hex() const;

 private:
  using Number = std::array<std::uint32_t, 8>;  ///< Modulo 2^256, lowest word first.

  void add_to_sum(const Number& term);

  std::uint64_t count_ = 0;
  Number sum_{};
};

}  // namespace parallax::io
