#include <fmt/core.h>

#include "base/snapshot/dialects/dialect.hpp"

// AREPO, from io.c and io_fields.c of its public version.
namespace parallax::snapshot {
namespace {

bool is_arepo(const File& file) {
  const Attributes& attributes = file.attributes;
  return attributes.has("Header/Composition_vector_length") || attributes.has("Config/VORONOI") ||
         (attributes.has("Header/UnitLength_in_cm") && attributes.has("Header/Git_commit")) ||
         (file.binary && file.find(0, "Volume") != nullptr);
}

void amend_arepo(File& file) {
  Attributes& attributes = file.attributes;
  Header& header = file.header;
  header.entropy = false;  // AREPO never converts entropies to energies.
  // The field is comoving, Gaussian, and in the code's units.
  for_each_array(file, kMagneticField, [&](Array& array) {
    array.unit = header.unit(-2, -1.5, 0.5, 1);
    if (array.attributes.has("to_cgs")) array.unit.reset();
  });
  if (!file.groups.contains("Config")) return;
  read_build_options(file);
  for (int axis = 0; axis < 3; ++axis) {
    header.box[axis] *= attributes.positive(fmt::format("Config/LONG_{}", "XYZ"[axis])).value_or(1);
    if (attributes.has(fmt::format("Config/REFLECTIVE_{}", "XYZ"[axis]))) header.periodic = false;
  }
  if (attributes.has("Config/GRAVITY_NOT_PERIODIC")) header.periodic = false;
}

}  // namespace

// With seven or eight types the header is padded to 256 bytes, and with six it is GADGET-3's.
std::vector<HeaderLayout> arepo_headers() {
  std::vector<HeaderLayout> layouts;
  for (int types = 1; types <= kMostBinaryTypes; ++types) {
    if (types == 6) continue;
    const bool padded = types == 7 || types == 8;
    HeaderLayout& layout = layouts.emplace_back(
        HeaderLayout{gadget2_header(types, padded ? 8 : types), padded ? 256U : 0, true});
    layout.fields.back().name = "";
    layout.fields.insert(layout.fields.end(),
                         {{"", kInt32, 2}, {"Composition_vector_length", kInt32}});
  }
  return layouts;
}

const Dialect kArepo{"AREPO", is_arepo, amend_arepo};

}  // namespace parallax::snapshot
