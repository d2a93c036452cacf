#pragma once

#include "engine/domain/send_list.hpp"
#include "engine/particles/particles.hpp"

// Moves whole particles between ranks. All ranks make each call together.
namespace parallax::domain {

/// Sends copies of some particles of `from`. `to`, which may be `from`, keeps its first `kept`
/// particles, which are all or none, and gets those that arrive behind them.
void migrate(Particles& from, const SendList& leaving, Particles& to, Index kept);

/// Appends the particles `leaving` of all ranks to `to` on rank 0, with their positions as they
/// are, and keeps those `staying`.
void hand_to_leader(Particles& from, const exec::Buffer<LocalIndex>& leaving,
                    exec::View<const LocalIndex> staying, Particles& to);

}  // namespace parallax::domain
