#include <cmath>
#include <sstream>

#include "base/errors.hpp"
#include "base/snapshot/dialects/dialect.hpp"

// GADGET-4, from its snap_io.cc, io.cc and begrun.cc.
namespace parallax::snapshot {
namespace {

bool is_gadget4(const File& file) {
  const Attributes& attributes = file.attributes;
  return attributes.has("Parameters/Hubble") || attributes.has("Header/Hubble") ||
         attributes.has("Header/Ntrees_Total") || file.groups.contains("Config");
}

/// Evaluates a build option that was typed as a C number or fraction, such as (7.0/5).
std::optional<double> value_of_fraction(std::string typed) {
  std::erase_if(typed, [](char c) { return c == '(' || c == ')'; });
  std::istringstream text(typed);
  double above = 0, below = 1;
  char sign = '/';
  if (!(text >> above) || (text >> sign && !(text >> below)) || sign != '/' || text >> sign)
    return {};
  return above > 0 && below > 0 ? std::optional(above / below) : std::nullopt;
}

/// H0 is `Hubble` in the code's units. A HubbleParam of 1 says that those units have no h.
void read_hubble(File& file) {
  Header& header = file.header;
  const auto hubble = file.attributes.positive(file.binary ? "Header/Hubble" : "Parameters/Hubble");
  if (!hubble || header.expands != true || header.code_units()) return;
  // A binary file has no units, but its Hubble tells Mpc from kpc.
  if (!header.units && *hubble > kHubble * std::sqrt(kKpcPerMpc)) {
    header.units = kEngineUnits;
    header.units->length_cm *= kKpcPerMpc;
  }
  const UnitSystem units = header.units.value_or(kEngineUnits);
  const double h = *hubble / kHubble *
                   snapped_to_decade(kEngineUnits.length_cm / units.length_cm *
                                     units.velocity_cm_per_s / kEngineUnits.velocity_cm_per_s);
  if (std::abs(h - 1) < 1e-3) return;
  if (header.h.value_or(1) != 1) {
    header.doubts[Topic::kCosmology] = fmt::format(
        "its cosmology is in doubt, as HubbleParam is {}, but Hubble is {} and not 100 km/s/Mpc",
        *header.h, *hubble);
    return;
  }
  header.h = h;
  header.conventions.inverse_h = false;
  for (Array& array : file.arrays) array.attributes.all.erase("h_scaling");
}

void amend_gadget4(File& file) {
  Attributes& attributes = file.attributes;
  Header& header = file.header;
  attributes.ignore({"Header/Ntrees_ThisFile", "Header/Ntrees_Total", "Header/NumPart_Total_64"});
  read_hubble(file);
  for_each_array(file, "IntCoordinates", [&](Array& array) {
    if (file.find(array.type, kCoordinates) != nullptr) return;
    array.name = kCoordinates;
    array.unit = header.length_unit();
    array.unit->factor = std::ldexp(header.box[0], -8 * array.number.bytes);
  });
  if (!file.groups.contains("Config")) return;
  read_build_options(file);
  if (!header.periodic) header.periodic = attributes.has("Config/PERIODIC");
  for (int axis = 0; axis < 3; ++axis) {
    const auto bits = attributes.number(fmt::format("Config/LONG_{}_BITS", "XYZ"[axis]));
    header.box[axis] /= std::exp2(bits.value_or(0));
  }
}

}  // namespace

void read_build_options(File& file) {
  Attributes& attributes = file.attributes;
  Header& header = file.header;
  header.dimensions = attributes.has("Config/ONEDIMS")   ? 1
                      : attributes.has("Config/TWODIMS") ? 2
                                                         : 3;
  if (attributes.has("Config/ISOTHERM_EQS")) {
    header.gamma = 1;
  } else if (const std::string typed = attributes.text("Config/GAMMA"); typed.empty()) {
    header.gamma = attributes.positive("Config/GAMMA").value_or(5.0 / 3);
  } else if (header.gamma = value_of_fraction(typed); !header.gamma) {
    header.doubts[Topic::kGamma] =
        fmt::format("its GAMMA is \"{}\", which is no number or fraction", typed);
  }
  header.end_time = attributes.number("Parameters/TimeMax");
  // Both codes divide accelerations by a^2, yet their a_scaling says that this is still to be done.
  for_each_array(file, "Acceleration",
                 [](Array& array) { array.attributes.all.erase("a_scaling"); });
}

std::vector<HeaderLayout> gadget4_headers() {
  // With GADGET2_HEADER, the header has Hubble in place of two flags, and 64-bit totals at the end.
  HeaderLayout old{gadget2_header(6, 6), 256, true};
  old.fields.resize(13);
  old.fields.insert(old.fields.end(),
                    {{"Hubble", kDouble}, {"", kInt32, 10}, {"NumPart_Total_64", kInt64, 6}});
  std::vector<HeaderLayout> layouts{old};
  for (int types = 1; types <= kMostBinaryTypes; ++types) {
    layouts.push_back({{{"NumPart_ThisFile", kInt64, types},
                        {"NumPart_Total", kInt64, types},
                        {"MassTable", kDouble, types},
                        {"Time", kDouble},
                        {"Redshift", kDouble},
                        {"BoxSize", kDouble},
                        {"NumFilesPerSnapshot", kInt32},
                        {"Ntrees_ThisFile", kInt64},
                        {"Ntrees_Total", kInt64}}});
  }
  return layouts;
}

const Dialect kGadget4{"GADGET-4", is_gadget4, amend_gadget4};

}  // namespace parallax::snapshot
