#include <algorithm>

#include "base/snapshot/dialects/dialect.hpp"

// OpenGadget3, from its writer and its table of fields. Its header is GADGET-3's.
namespace parallax::snapshot {
namespace {

bool is_half(const Array& array) { return array.number == Number{Number::kReal, 2}; }

// OpenGadget3 always writes its viscosity, and no other code's INFO block has half precision.
bool is_opengadget3(const File& file) {
  return kGadget3.recognises(file) && std::ranges::any_of(file.arrays, [&](const Array& array) {
           return array.name == "ArtificialViscosity" ||
                  (is_half(array) && file.groups.contains("INFO"));
         });
}

void amend_opengadget3(File& file) {
  kGadget3.amend(file);
  for (Array& array : file.arrays)
    array.logarithm = is_half(array) && array.name != kCoordinates && array.name != kVelocities;
}

}  // namespace

const Dialect kOpenGadget3{"OpenGadget3", is_opengadget3, amend_opengadget3};

}  // namespace parallax::snapshot
