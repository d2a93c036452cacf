#include "engine/app/input_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/io/sha256.hpp"
#include "base/log.hpp"
#include "base/snapshot/snapshot.hpp"
#include "engine/app/input_header.hpp"
#include "engine/domain/route.hpp"
#include "engine/io/state_hash.hpp"
#include "engine/io/unique_ids.hpp"

namespace parallax::run {
namespace {

using snapshot::Snapshot;

/// Unites the names that the ranks found in their files of a set. Only rank 0 gets them all.
std::set<std::string> united(const std::set<std::string>& own) {
  std::vector<char> lines;
  for (const std::string& name : own) fmt::format_to(std::back_inserter(lines), "{}\n", name);
  const std::vector<char> all = domain::gathered(lines);
  std::istringstream text(std::string(all.begin(), all.end()));
  std::set<std::string> names;
  for (std::string name; std::getline(text, name);) names.insert(name);
  return names;
}

void require_place_for_all_matter(const Snapshot& ic) {
  for (const int type : ic.types()) {
    const std::set<std::string> names = ic.names(type);
    if (io::is_usable(ic, type) || !names.contains(snapshot::kMasses) || names.contains("TracerID"))
      continue;
    if (type < kParticleTypes) throw InputError("PartType{}/Coordinates is missing", type);
    throw InputError("particle type {} has mass, and the engine has the types 0 to {} alone", type,
                     kParticleTypes - 1);
  }
}

/// Other codes follow other elements, and their total metallicity serves instead.
bool has_other_elements(const Snapshot& ic, int type) {
  const snapshot::Array* const shares = ic.find(type, "ElementMassFractions");
  return shares != nullptr && shares->columns != kElements &&
         ic.find(type, "Metallicity") != nullptr;
}

void note_unread_fields(const Snapshot& ic, const io::Needs& needs) {
  std::set<std::string> unread;
  for (const Snapshot::Part& part : ic.parts()) {
    for (const snapshot::Array& array : part.file.arrays) {
      if (array.type == snapshot::kNoType) {
        if (part.file.binary) unread.insert("the block " + array.name);
      } else if (io::is_usable(ic, array.type) && !snapshot::is_derived(array.name) &&
                 !needs.wants(array.type, array.name)) {
        unread.insert(fmt::format("PartType{}/{}", array.type, array.name));
      }
    }
  }
  if (unread = united(unread); !unread.empty())
    logging::warn("the run leaves out these fields of the IC: {}", fmt::join(unread, ", "));
}

void check_pins(const io::ParticleSet& ic, const RunConfig& config) {
  const IcPins& pins = config.ic_pins;
  const std::string name = config.ic_file.string();
  if (pins.state) {
    io::StateHash state;
    state.add(ic.particles);
    state = domain::merged(state);
    if (state.hex() != *pins.state) {
      throw InputError(
          "{} holds other particles: their state hash is {}, but ic.expected_state is {}", name,
          state.hex(), *pins.state);
    }
  }
  if (!pins.sha256 || !domain::leads()) return;
  io::Sha256 hash;
  for (const std::filesystem::path& member : ic.files) hash.add_file(member);
  if (const std::string found = hash.finish_in_hex(); found != *pins.sha256) {
    throw InputError("{} has the SHA-256 {}, but ic.expected_sha256 is {}. {}", name, found,
                     *pins.sha256,
                     pins.state ? "The particles are the same: only metadata or layout differ"
                                : "ic.expected_state would ignore a change of metadata alone");
  }
}

void settle_magnetic_unit(const RunConfig& config, Snapshot& ic) {
  const snapshot::Array* const field = ic.find(kGasType, snapshot::kMagneticField);
  if (field == nullptr) return;
  if (config.input.gauss)
    return ic.set_unit(snapshot::kMagneticField, {.factor = *config.input.gauss});
  if (unit_of(*field, ic.header)) return;
  throw InputError(
      "{} does not record the unit of its {}: set units.magnetic_field, in physical gauss",
      ic.header.dialect, field->source);
}

}  // namespace

void note_unusable_types(const Snapshot& snapshot) {
  for (int type = 0; type < snapshot::kMostTypes; ++type) {
    const bool held_here = std::ranges::count(snapshot.omitted_types(), type) == 0;
    if (!domain::anywhere(held_here))
      logging::warn("the file counts particles of type {}, but does not hold them", type);
  }
  std::set<std::string> unusable;
  for (const int type : snapshot.types()) {
    if (!io::is_usable(snapshot, type)) unusable.insert(fmt::format("PartType{}", type));
  }
  if (unusable = united(unusable); unusable.empty()) return;
  logging::warn("these particles are left out, having no positions or a type above {}: {}",
                kParticleTypes - 1, fmt::join(unusable, ", "));
}

io::TypeCounts usable_totals(const Snapshot& snapshot) {
  io::TypeCounts counts{};
  for (int type = 0; type < kParticleTypes; ++type) {
    if (domain::anywhere(io::is_usable(snapshot, type)) && type < std::ssize(snapshot.totals()))
      counts[type] = snapshot.totals()[type];
  }
  return counts;
}

io::ParticleSet read_ic(const RunConfig& config, RequireMemory require_memory) {
  Snapshot ic(config.ic_file, {domain::rank(), domain::ranks()});
  io::Needs needs{.magnetic_fields = config.hydro.mhd,
                  .accelerations = false,
                  .baryons = config.subgrid.enabled()};
  for (const int type : kBaryonTypes)
    needs.elements &= !domain::anywhere(needs.baryons && has_other_elements(ic, type));
  const bool has_gas = domain::anywhere(ic.count(kGasType) > 0);
  needs.others = config.fields().read_from_ics();
  naming_input(ic.name(), [&] {
    settle_header_for_run(config, has_gas, ic.header);
    require_place_for_all_matter(ic);
    if (config.hydro.mhd) settle_magnetic_unit(config, ic);
  });
  note_unusable_types(ic);
  note_unread_fields(ic, needs);
  require_memory(config, usable_totals(ic));

  needs.magnetic_fields |= config.ic_pins.state.has_value();  // The state hash includes them.
  io::ParticleSet set = io::read_particles(ic, needs, domain::all_ranks());
  io::require_no_twin(set, io::repeated_id_on_ranks(set.particles.ids));
  check_pins(set, config);
  return set;
}

}  // namespace parallax::run
