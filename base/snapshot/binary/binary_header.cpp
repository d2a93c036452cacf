#include "base/snapshot/binary/binary_header.hpp"

#include <algorithm>

#include "base/snapshot/dialects/dialect.hpp"

namespace parallax::snapshot {
namespace {

/// Calls visit(field, offset) as a compiler lays the fields out. Returns the size of the whole.
template <class Visit>
std::uint64_t lay_out(const HeaderLayout& layout, const Visit& visit) {
  std::uint64_t offset = 0;
  for (const HeaderField& field : layout.fields) {
    const std::uint64_t width = field.number.bytes;
    offset = (offset + width - 1) / width * width;
    visit(field, offset);
    offset += width * field.count;
  }
  return std::max<std::uint64_t>(layout.padded_bytes, (offset + 7) / 8 * 8);
}

std::uint64_t size_of(const HeaderLayout& layout) {
  return lay_out(layout, [](const HeaderField&, std::uint64_t) {});
}

double read_field(RecordFile& records, std::uint64_t offset, Number number) {
  if (number.kind == Number::kReal) return records.read<double>(offset);
  if (number.bytes == 8) return static_cast<double>(records.read<std::int64_t>(offset));
  if (number.kind == Number::kSigned) return records.read<std::int32_t>(offset);
  return records.read<std::uint32_t>(offset);
}

Attributes decode(RecordFile& records, const Record& header, const HeaderLayout& layout) {
  constexpr double kLargestFlag = 255;
  Attributes attributes;
  lay_out(layout, [&](const HeaderField& field, std::uint64_t offset) {
    std::vector<double> values(field.count);
    for (int k = 0; k < field.count; ++k)
      values[k] =
          read_field(records, header.offset + offset + k * field.number.bytes, field.number);
    // Writers leave junk in the flags that they do not use.
    const bool junk =
        field.name.starts_with("Flag_") && (values[0] < 0 || values[0] > kLargestFlag);
    if (!field.name.empty() && !junk) attributes.all["Header/" + field.name] = {values};
  });
  return attributes;
}

/// Whether a header's counts agree with its totals, which tells apart layouts of the same size.
bool adds_up(const Attributes& header) {
  const auto values = [&](const char* name) { return header.all.at(name).numbers; };
  const std::vector<double> counts = values("Header/NumPart_ThisFile");
  const std::vector<double> totals = values("Header/NumPart_Total");
  if (std::ranges::min(counts) < 0 || std::ranges::max(totals) <= 0) return false;
  if (header.has("Header/NumPart_Total_64") && values("Header/NumPart_Total_64") != totals)
    return false;
  if (values("Header/NumFilesPerSnapshot")[0] <= 1) return counts == totals;
  return std::ranges::equal(counts, totals, std::less_equal());
}

}  // namespace

bool is_header_size(std::uint64_t bytes) {
  return std::ranges::count(header_layouts(), bytes, size_of) > 0;
}

Attributes decode_header(RecordFile& records, const Record& header) {
  std::optional<Attributes> usual;
  for (const HeaderLayout& layout : header_layouts()) {
    if (size_of(layout) != header.bytes) continue;
    Attributes attributes = decode(records, header, layout);
    if (adds_up(attributes)) return attributes;
    if (!usual && !layout.needs_proof) usual = std::move(attributes);
  }
  if (!usual)
    throw InputError("no code that Parallax knows has a header of {} bytes", header.bytes);
  return *usual;
}

}  // namespace parallax::snapshot
