#include "base/snapshot/binary/binary_file.hpp"

#include <cmath>

#include "base/snapshot/binary/binary_header.hpp"
#include "base/snapshot/binary/blocks.hpp"
#include "base/snapshot/dialects/dialect.hpp"

namespace parallax::snapshot {
namespace {

constexpr std::uint32_t kLabelBytes = 8;

/// Generous: OpenGadget3 knows some 300 blocks.
constexpr std::size_t kMostRecords = 4096;

struct Flavour {
  bool labelled, swapped;
};

std::optional<Flavour> flavour_of(std::istream& stream) {
  std::uint32_t first = 0;
  stream.clear();
  stream.seekg(0).read(reinterpret_cast<char*>(&first), sizeof first);
  for (const bool swapped : {false, true}) {
    const std::uint32_t length = swapped ? __builtin_bswap32(first) : first;
    if (length == kLabelBytes || is_header_size(length)) return {{length == kLabelBytes, swapped}};
  }
  return {};
}

Flavour required_flavour(std::istream& stream) {
  if (const std::optional<Flavour> flavour = flavour_of(stream)) return *flavour;
  throw InputError("not in GADGET's format 1 or 2");
}

/// `name` is for messages about a block without a label.
Record next_block(RecordFile& records, bool labelled, const std::string& name) {
  if (!labelled) return records.next(name);
  const Record title = records.next("label");
  if (title.bytes != kLabelBytes) throw InputError("a block has no label");
  const std::string label = records.read_word(title.offset, 4);
  Record record = records.next(label);
  record.label = label;
  return record;
}

Attributes decode_first_block(RecordFile& records, bool labelled) {
  const Record header = next_block(records, labelled, "HEAD");
  if (labelled && header.label != "HEAD") throw InputError("the first block is not HEAD");
  return decode_header(records, header);
}

/// IEEE 754's binary16.
struct Half {
  std::uint16_t bits;

  template <class T>
  explicit operator T() const {
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31  ? (fraction == 0 ? HUGE_VAL : NAN)
                        : exponent == 0 ? std::ldexp(fraction, -24)
                                        : std::ldexp(fraction + 1024, exponent - 25);
    return static_cast<T>(bits >> 15 != 0 ? -size : size);
  }
};

}  // namespace

bool is_binary(std::istream& stream) { return flavour_of(stream).has_value(); }

Attributes read_binary_header(std::istream& stream) {
  const Flavour flavour = required_flavour(stream);
  RecordFile records(stream, flavour.swapped);
  return decode_first_block(records, flavour.labelled);
}

File list_binary(std::istream& stream, const Layouts& layouts) {
  const Flavour flavour = required_flavour(stream);
  RecordFile records(stream, flavour.swapped);
  File file{.path = {}, .binary = true, .swapped = flavour.swapped};
  file.attributes = decode_first_block(records, flavour.labelled);
  file.groups.insert("Header");
  read_counts(file);

  std::vector<Record> blocks;
  for (std::size_t number = 0; !records.at_end(); ++number) {
    if (number == kMostRecords) throw InputError("it has over {} blocks", kMostRecords);
    constexpr std::array kFirst{"POS", "VEL", "ID"};
    const std::string name =
        number < kFirst.size() ? kFirst[number] : fmt::format("{}th", number + 1);
    if (Record block = next_block(records, flavour.labelled, name); block.bytes > 0)
      blocks.push_back(std::move(block));
  }
  add_arrays(records, blocks, flavour.labelled, layouts, file);
  return file;
}

template <class T>
void read_block(std::istream& stream, bool swapped, const Array& array, Rows rows, T* values) {
  const auto [kind, bytes] = array.number;
  const std::uint64_t offset = array.offset + rows.first * array.columns * bytes;
  const std::uint64_t count = rows.count * array.columns;
  RecordFile records(stream, swapped);
  if constexpr (std::is_same_v<T, std::byte>) {
    records.read_as<std::byte>(offset, count * bytes, values);
  } else if (kind == Number::kReal) {
    if constexpr (std::is_floating_point_v<T>) {
      if (bytes == 2) return records.read_as<Half>(offset, count, values);
      if (bytes == 4) return records.read_as<float>(offset, count, values);
      records.read_as<double>(offset, count, values);
    }
  } else if (kind == Number::kSigned) {
    if (bytes == 4) return records.read_as<std::int32_t>(offset, count, values);
    records.read_as<std::int64_t>(offset, count, values);
  } else {
    if (bytes == 4) return records.read_as<std::uint32_t>(offset, count, values);
    records.read_as<std::uint64_t>(offset, count, values);
  }
}

template void read_block(std::istream&, bool, const Array&, Rows, double*);
template void read_block(std::istream&, bool, const Array&, Rows, float*);
template void read_block(std::istream&, bool, const Array&, Rows, std::uint64_t*);
template void read_block(std::istream&, bool, const Array&, Rows, std::byte*);

}  // namespace parallax::snapshot
