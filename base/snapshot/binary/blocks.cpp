#include "base/snapshot/binary/blocks.hpp"

#include <cmath>
#include <span>

#include "base/snapshot/binary/labels.hpp"

namespace parallax::snapshot {
namespace {

/// How many of a block's values are read to tell what it holds.
constexpr std::uint64_t kSampled = 256;

class BlockLister {
 public:
  BlockLister(RecordFile& records, const Layouts& stated, Info info, File& file)
      : records_(records), stated_(stated), info_(std::move(info)), file_(file) {}

  void add_labelled(std::span<const Record> blocks) {
    std::map<std::string, int> seen;
    for (const Record& block : blocks) {
      const int number = ++seen[block.label];
      const std::string label =
          number > 1 ? fmt::format("{}-{}", block.label, number) : block.label;
      add(block, label);
    }
  }

  void add_unlabelled(std::span<const Record> blocks) {
    rest_ = blocks;
    if (info_.empty()) add_fixed_part();
    for (const auto& [label, layout] : info_) {
      if (rows_of(layout) > 0) add_next(label);
    }
    for (int number = 1; !rest_.empty(); ++number) {
      const std::string label = fmt::format("Extra-{}", number);
      // A file lacks a block if it has no such particles.
      if (!stated_.contains(label) || rows_of(stated_.at(label)) > 0) add_next(label);
    }
  }

 private:
  [[nodiscard]] std::uint64_t rows_of(const Layout& layout) const {
    std::uint64_t rows = 0;
    for (const int type : layout.types)
      rows += type < std::ssize(file_.counts) ? file_.counts[type] : 0;
    return rows;
  }

  [[nodiscard]] std::optional<Layout> first_that_fits(const std::vector<Layout>& layouts,
                                                      const Record& block) const {
    for (Layout layout : layouts) {
      const std::uint64_t column = rows_of(layout) * layout.number.bytes;
      if (layout.number.kind == Number::kBytes || column == 0 || block.bytes % column != 0)
        continue;
      if (layout.columns == 0) layout.columns = block.bytes / column;
      if (layout.columns == block.bytes / column) return layout;
    }
    return {};
  }

  [[nodiscard]] std::vector<Layout> layouts_of(const std::string& label) const {
    if (stated_.contains(label)) return {stated_.at(label)};
    const auto entry = std::ranges::find(info_, label, &Info::value_type::first);
    if (entry != info_.end()) return {entry->second};
    return layouts_of_label(label, file_, real_bytes_);
  }

  void add(const Record& block, const std::string& label) {
    if (!labels_.insert(label).second) throw InputError("two blocks are called {}", label);
    const std::vector<Layout> layouts = layouts_of(label);
    const std::optional<Layout> layout = first_that_fits(layouts, block);
    if (!layout) {
      const bool needed = label == "POS" || label == "VEL" || label == "ID" || label == "MASS" ||
                          label == "U" || stated_.contains(label);
      if (needed) {
        throw InputError("the {} block has {} bytes, but the header calls for {} values", label,
                         block.bytes, rows_of(layouts.front()) * layouts.front().columns);
      }
      file_.arrays.push_back(
          {label, label, kNoType, block.bytes, 1, {Number::kBytes, 1}, block.offset});
      return;
    }
    if ((label == "POS" || label == "VEL") && layout->number.bytes > 2)
      real_bytes_ = layout->number.bytes;
    std::uint64_t offset = block.offset;
    for (const int type : layout->types) {
      const std::uint64_t rows = rows_of({{type}});
      if (rows == 0) continue;
      file_.arrays.push_back(
          {name_of_label(label), label, type, rows, layout->columns, layout->number, offset});
      offset += rows * layout->columns * layout->number.bytes;
    }
  }

  void add_next(const std::string& label) {
    if (rest_.empty()) return;
    add(rest_.front(), label);
    rest_ = rest_.subspan(1);
  }

  bool add_next_if_it_fits(const std::string& label) {
    if (rest_.empty() || !first_that_fits(layouts_of(label), rest_.front())) return false;
    add_next(label);
    return true;
  }

  [[nodiscard]] bool flag_is_set(const std::string& name) const {
    const auto found = file_.attributes.all.find("Header/" + name);
    return found != file_.attributes.all.end() && found->second.numbers[0] != 0;
  }

  /// GIZMO follows the IDs with a block of child numbers and one of generations. Each child number
  /// is below 2^generation, which tells these blocks from masses.
  bool child_numbers_follow() {
    const Array ids = file_.arrays.back();
    const std::uint64_t rows = rows_of(layouts_of("ID").front());
    if (rest_.size() < 3 || rest_[0].bytes != rows * ids.number.bytes ||
        rest_[1].bytes != rest_[0].bytes)
      return false;
    const auto value = [&](const Record& block, std::uint64_t row) -> std::uint64_t {
      const std::uint64_t offset = block.offset + row * ids.number.bytes;
      if (ids.number.bytes == 4) return records_.read<std::uint32_t>(offset);
      return records_.read<std::uint64_t>(offset);
    };
    for (std::uint64_t row = 0; row < std::min(rows, kSampled); ++row) {
      const std::uint64_t generation = value(rest_[1], row);
      if (generation > 31 || value(rest_[0], row) >> generation != 0) return false;
    }
    return rows_of(layouts_of("MASS").front()) == rows;
  }

  /// Whether the next block repeats the masses of the header's table, judged by its first value.
  bool repeated_masses_follow() {
    if (rest_.empty()) return false;
    const std::optional<Layout> layout = first_that_fits(layouts_of("MASS"), rest_.front());
    if (!layout) return false;
    const std::uint64_t offset = rest_.front().offset;
    const double first =
        layout->number.bytes == 4 ? records_.read<float>(offset) : records_.read<double>(offset);
    const double table =
        file_.attributes.all.at("Header/MassTable").numbers[file_.arrays.front().type];
    return std::abs(first / table - 1) < 1e-6;
  }

  /// Adds the blocks that have a fixed order. Later ones depend on the code's build options.
  void add_fixed_part() {
    for (const char* label : {"POS", "VEL", "ID"}) add_next(label);
    if (rest_.empty()) return;
    if (child_numbers_follow()) {
      for (const char* label : {"IDch", "IDgn"}) add_next(label);
    }
    if (rows_of(layouts_of("MASS").front()) > 0 || repeated_masses_follow()) add_next("MASS");
    if (file_.counts[0] == 0) return;
    add_next("U");
    const bool plain = !flag_is_set("Flag_Cooling") && !flag_is_set("Flag_Sfr");
    if (add_next_if_it_fits("RHO") && plain) add_next_if_it_fits("HSML");
  }

  RecordFile& records_;
  const Layouts& stated_;
  Info info_;
  File& file_;
  std::span<const Record> rest_;
  std::set<std::string> labels_;
  int real_bytes_ = 4;
};

}  // namespace

void add_arrays(RecordFile& records, std::vector<Record> blocks, bool labelled,
                const Layouts& stated, File& file) {
  Info info;
  for (auto block = blocks.begin(); block != blocks.end(); ++block) {
    info = read_info(records, *block);
    if (info.empty()) continue;
    blocks.erase(block);
    file.groups.insert("INFO");
    break;
  }
  BlockLister lister(records, stated, std::move(info), file);
  labelled ? lister.add_labelled(blocks) : lister.add_unlabelled(blocks);
}

}  // namespace parallax::snapshot
