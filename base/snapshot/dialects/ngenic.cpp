#include "base/snapshot/dialects/dialect.hpp"

// N-GenIC, from its save.c. Its files are GADGET-2's, but its older versions keep the high word of
// type 1's total in the total of type 2.
namespace parallax::snapshot {
namespace {

bool is_large_ngenic(const File& file) {
  if (!file.binary || file.counts.size() != 6) return false;
  const double mass_of_type_2 = file.attributes.all.at("Header/MassTable").numbers[2];
  return file.counts[2] == 0 && mass_of_type_2 == 0 && file.totals[2] > 0 &&
         file.totals[2] < static_cast<std::uint64_t>(file.files_in_set) &&
         file.counts[1] * file.files_in_set > file.totals[2] << 31;
}

void amend_ngenic(File& file) {
  file.totals[1] = (file.totals[1] & UINT32_MAX) | file.totals[2] << 32;
  file.totals[2] = 0;
}

}  // namespace

const Dialect kNGenIc{"N-GenIC", is_large_ngenic, amend_ngenic};

}  // namespace parallax::snapshot
