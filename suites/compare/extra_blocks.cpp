#include "suites/compare/extra_blocks.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <fstream>

#include "base/errors.hpp"
#include "base/record_file.hpp"
#include "suites/compare/block_layout.hpp"

namespace parallax::suites::compare {
namespace {

void append_values(io::RecordFile& records, const Layout& layout, std::uint64_t count,
                   std::vector<double>& values) {
  values.resize(values.size() + count);
  double* const first = values.data() + (values.size() - count);
  if (layout.whole && layout.bytes == 4) return records.read_as<std::int32_t>(count, first);
  if (layout.whole) return records.read_as<std::int64_t>(count, first);
  if (layout.bytes == 4) return records.read_as<float>(count, first);
  records.read_as<double>(count, first);
}

Field read_rows(const std::vector<std::filesystem::path>& paths,
                const std::vector<io::UnreadBlocks>& files, const ExtraBlock& block, int type) {
  if (!block.layout)
    throw InputError(
        "{}: the block {} fits none of its particles, or has an unknown kind of number; --fields "
        "can leave it out",
        paths.front().string(), block.name.empty() ? "without a label" : block.name);
  const Layout& layout = *block.layout;
  Field field{layout.columns, {}, layout.whole};
  for (std::size_t f = 0; f < files.size(); ++f) {
    if (files[f].counts[type] == 0) continue;
    Layout earlier = layout;
    earlier.types &= (1U << type) - 1;
    std::ifstream file(paths[f], std::ios::binary);
    io::RecordFile records(file, files[f].swapped);
    records.skip(block.starts[f] + earlier.length_in(files[f]));
    append_values(records, layout, files[f].counts[type] * layout.columns, field.values);
  }
  // Small integers that were taken for reals are subnormal.
  const double least_normal = layout.bytes == 4 ? FLT_MIN : DBL_MIN;
  const auto is_tiny = [&](double value) { return std::abs(value) < least_normal; };
  field.whole |= std::ranges::all_of(field.values, is_tiny) &&
                 std::ranges::count(field.values, 0) < std::ssize(field.values);
  return field;
}

}  // namespace

std::map<std::string, std::function<Field()>> extra_fields(const io::ParticleSet& snapshot,
                                                           int type) {
  std::map<std::string, std::function<Field()>> fields;
  // Counted for each type, so that the blocks of a run's first star shift no others.
  std::map<std::string, int> seen;
  for (const ExtraBlock& block : lay_out_blocks(snapshot.files, snapshot.unread)) {
    if (block.layout && !block.layout->has(type)) continue;
    std::string name = block.name;
    if (const int number = ++seen[name]; name.empty() || number > 1)
      name = fmt::format("{}-{}", name.empty() ? "Extra" : name, number);
    fields[name] = [paths = snapshot.files, files = snapshot.unread, block, type] {
      return read_rows(paths, files, block, type);
    };
  }
  return fields;
}

}  // namespace parallax::suites::compare
