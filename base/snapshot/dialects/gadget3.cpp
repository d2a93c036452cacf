#include "base/snapshot/dialects/dialect.hpp"

// P-Gadget3, and the OWLS branch from which EAGLE's code comes, from their io.c and read_ic.c.
namespace parallax::snapshot {
namespace {

bool is_gadget3(const File& file) {
  const auto info = file.attributes.all.find("Header/Flag_IC_Info");
  const bool flagged =
      info != file.attributes.all.end() && (!file.binary || info->second.numbers[0] != 0);
  return flagged || file.groups.contains("INFO") || file.groups.contains("Constants");
}

void amend_gadget3(File& file) {
  constexpr double kUnfinishedSecondOrder = 2;
  if (file.attributes.number("Header/Flag_IC_Info") == kUnfinishedSecondOrder) {
    file.header.distortion =
        "its Flag_IC_Info is 2: its masses only serve GADGET to finish a second-order start";
  }
  if (const auto gamma = file.attributes.positive("Constants/GAMMA")) file.header.gamma = gamma;
  // OWLS calls its energies comoving, and writes them physical.
  if (file.groups.contains("Constants")) {
    for_each_array(file, kInternalEnergy,
                   [](Array& array) { array.attributes.all.erase("aexp-scale-exponent"); });
  }
}

}  // namespace

const Dialect kGadget3{"GADGET-3", is_gadget3, amend_gadget3};

}  // namespace parallax::snapshot
