#pragma once

#include <cstdint>
#include <limits>

#include "engine/exec/buffer.hpp"
#include "engine/particles/baryon_state.hpp"
#include "engine/particles/frame.hpp"
#include "engine/particles/gas_state.hpp"

namespace parallax {

/// Leaves room for the windows that kernels read past the end.
inline constexpr Index kMostLocalParticles = std::numeric_limits<LocalIndex>::max() - 1024;

/// This rank's particles, on the device.
///
/// Positions refer to the last drift. A particle is at `position + velocity * D` when the drift
/// factor since then is D, and a kick moves `position` so that this stays true.
struct Particles {
  Frame frame{};
  exec::Buffer<Position> position;
  exec::Buffer<Vec3f> velocity;  ///< a^2 dx/dt.
  exec::Buffer<float> mass;
  exec::Buffer<std::uint64_t> id;
  exec::Buffer<std::uint8_t> type;
  exec::Buffer<std::uint8_t> bin;          ///< The step is the longest step over 2^bin.
  exec::Buffer<Vec3f> short_acceleration;  ///< Comoving, as is the next.
  exec::Buffer<Vec3f> mesh_acceleration;
  exec::Buffer<float> work;    ///< The interactions of the last update; only on several ranks.
  exec::Buffer<GasState> gas;  ///< Only in a run with gas; all zero for the other types.
  exec::Buffer<MagneticState> magnetism;  ///< Likewise, with MHD.
  exec::Buffer<BaryonState> baryons;      ///< Only with subgrid physics, as is the next.
  exec::Buffer<Composition> composition;

  [[nodiscard]] Index size() const { return position.size(); }

  /// Makes the fields that only a run needs, as they are before its first step.
  void clear_forces() {
    bin.reset(size());
    exec::fill(bin.view(), 0);
    for (auto* acceleration : {&short_acceleration, &mesh_acceleration}) {
      acceleration->reset(size());
      exec::fill(acceleration->view(), {});
    }
  }

  /// The one list of fields, which sorting and checkpoints follow. An analysis leaves some empty.
  template <class Visitor>
  void for_each_field(const Visitor& visit) {
    visit("position", position);
    visit("velocity", velocity);
    visit("mass", mass);
    visit("id", id);
    visit("type", type);
    visit("bin", bin);
    visit("short_acceleration", short_acceleration);
    visit("mesh_acceleration", mesh_acceleration);
    visit("work", work);
    visit("gas", gas);
    visit("magnetism", magnetism);
    visit("baryons", baryons);
    visit("composition", composition);
  }
};

/// Some of the particles, in increasing order: those in `list`, or all if it is empty.
struct Selection {
  exec::View<const LocalIndex> list;
  Index count = 0;

  static Selection all(Index count) { return {{}, count}; }

  PARALLAX_KERNEL LocalIndex operator[](Index j) const {
    return list.size() == 0 ? static_cast<LocalIndex>(j) : list[j];
  }
};

}  // namespace parallax
