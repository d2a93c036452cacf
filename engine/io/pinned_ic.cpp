#include "engine/io/pinned_ic.hpp"

#include "base/errors.hpp"
#include "engine/domain/world.hpp"
#include "engine/io/sha256.hpp"
#include "engine/io/state_hash.hpp"

namespace parallax::io {

ParticleSet read_pinned_ic(const std::filesystem::path& path, const IcPins& pins, Needs needs) {
  ParticleSet ic = read_snapshot(path, needs);
  if (pins.state) {
    StateHash state;
    state.add(ic.particles);
    state = domain::merged(state);
    if (state.hex() != *pins.state) {
      throw InputError(
          "{} holds other particles: their state hash is {}, but ic.expected_state is {}",
          path.string(), state.hex(), *pins.state);
    }
  }
  if (pins.sha256 && domain::leads()) {
    Sha256 hash;
    for (const std::filesystem::path& member : ic.files) hash.add_file(member);
    if (const std::string found = hash.finish_in_hex(); found != *pins.sha256) {
      throw InputError("{} has the SHA-256 {}, but ic.expected_sha256 is {}. {}", path.string(),
                       found, *pins.sha256,
                       pins.state ? "The particles are the same: only metadata or layout differ"
                                  : "ic.expected_state would ignore a change of metadata alone");
    }
  }
  return ic;
}

}  // namespace parallax::io
