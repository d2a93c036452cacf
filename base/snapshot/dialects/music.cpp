#include "base/snapshot/dialects/dialect.hpp"

// MUSIC's plug-ins for AREPO and SWIFT. The first records no units, and its binary files are
// GADGET-2's.
namespace parallax::snapshot {
namespace {

bool is_music(const File& file) { return file.attributes.has("Header/Music_levelmax"); }

void amend_music(File& file) {
  if (!kSwiftIc.recognises(file)) return;
  read_swift_units(file);
  Attributes& attributes = file.attributes;
  // MUSIC's Scale-factor attribute holds the redshift.
  attributes.ignore({"Header/Scale-factor", "Header/TimeBase_dloga", "Header/TimeBase_dt"});
  if (const auto h = attributes.positive("Cosmology/h")) file.header.h = h;
  if (const auto dark = attributes.positive("Cosmology/Omega_cdm")) {
    const auto baryons = attributes.number("Cosmology/Omega_b");
    file.header.universe = {*dark + baryons.value_or(0), baryons,
                            attributes.number("Cosmology/Omega_lambda")};
  }
}

}  // namespace

const Dialect kMusic{"MUSIC", is_music, amend_music};

}  // namespace parallax::snapshot
