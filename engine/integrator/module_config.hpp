#pragma once

#include <optional>
#include <string>

#include "base/settings.hpp"
#include "base/volume.hpp"
#include "engine/io/census.hpp"
#include "engine/particles/fields.hpp"
#include "engine/particles/frame.hpp"

namespace parallax {

/// The start of a run, in the engine's units.
struct InitialState {
  const Volume& volume;
  const Frame& frame;
  const io::Census& census;
  io::ParticleSet& ic;
  double start, end;  ///< Scale factors, or times.

  // What a module tells those that follow it.
  double gamma = 0;                                 ///< Of the gas.
  std::array<bool, kParticleTypes> new_types = {};  ///< The types that gas may turn into.
};

/// The part of a physics module that is needed before there are particles on a device: its keys,
/// its fields, what it demands of an IC, and the layout of its logs. The rest is a `run::Module`.
class ModuleConfig {
 public:
  virtual ~ModuleConfig() = default;

  /// Opens its tables, and adds the rules that join several keys. The keys themselves stand beside
  /// their members, in a template `add_keys`, so that only this function's file compiles them.
  virtual void declare_keys(Keys& keys, Volume& volume) = 0;

  /// The records that its particles carry, whether or not this run has them.
  virtual void declare_fields(Fields& /*fields*/, const Volume& /*volume*/,
                              bool /*has_gas*/) const {}

  /// Whether the physics has a scale of its own, so that the h in an IC's units matters.
  [[nodiscard]] virtual bool depends_on_h() const { return false; }

  /// Fills in the defaults that depend on the particles, and throws InputError if those do not suit
  /// the module. A restart does not call it.
  virtual void resolve(InitialState& /*state*/) {}

  /// The names of its columns in steps.csv, which `run::Module::summarise` fills.
  [[nodiscard]] virtual std::vector<std::string> step_columns() const { return {}; }

  /// A CSV file of its own, which gets a row whenever all particles are in step.
  struct Log {
    std::string file, header;
  };
  [[nodiscard]] virtual std::optional<Log> log() const { return {}; }
};

}  // namespace parallax
