#include "suites/compare/block_layout.hpp"

#include <algorithm>
#include <fstream>
#include <list>
#include <map>
#include <numeric>

#include "base/record_file.hpp"

namespace parallax::suites::compare {
namespace {

using Block = io::UnreadBlocks::Block;

constexpr int kTypes = 6;
constexpr unsigned kAll = 0b111111, kGas = 1, kStars = 1 << 4, kBlackHoles = 1 << 5;
constexpr std::size_t kMostColumns = 64;

struct UsualBlock {
  const char* name;
  unsigned types;
};

const std::map<std::string, UsualBlock>& usual_blocks() {
  static const std::map<std::string, UsualBlock> blocks{{"POT", {"Potential", kAll}},
                                                        {"ACCE", {"Acceleration", kAll}},
                                                        {"HSML", {"SmoothingLength", kGas}},
                                                        {"BFLD", {"MagneticField", kGas}},
                                                        {"Zs", {"Zs", kGas | kStars}},
                                                        {"TSTP", {"TimeStep", kAll}},
                                                        {"ENDT", {"RateOfChangeOfEntropy", kGas}},
                                                        {"NE", {"ElectronAbundance", kGas}},
                                                        {"NH", {"NeutralHydrogenAbundance", kGas}},
                                                        {"SFR", {"StarFormationRate", kGas}},
                                                        {"AGE", {"StellarFormationTime", kStars}},
                                                        {"Z", {"Metallicity", kGas | kStars}}};
  return blocks;
}

std::string read_word(io::RecordFile& records, std::size_t length) {
  std::string word(length, ' ');
  records.read_as<char>(length, word.data());
  return word.substr(0, word.find_last_not_of(std::string_view(" \0", 2)) + 1);
}

using Entry = std::pair<std::string, std::optional<Layout>>;  ///< None for an unknown number type.

/// The INFO block of GADGET-3 and OpenGadget3 has, for each other block, its label, the name of its
/// number type, its columns and a flag for each particle type. Empty if `block` is no such thing.
std::vector<Entry> read_info(const std::filesystem::path& path, bool swapped, const Block& block) {
  constexpr std::uint32_t kEntryBytes = 40;
  if (block.bytes % kEntryBytes != 0 || (block.label != "INFO" && !block.label.empty())) return {};
  std::ifstream file(path, std::ios::binary);
  io::RecordFile records(file, swapped);
  records.skip(block.start);
  std::vector<Entry> entries;
  while (entries.size() < block.bytes / kEntryBytes) {
    const std::string label = read_word(records, 4);
    if (block.label.empty() && entries.empty() && label != "POS") return {};
    std::string number = read_word(records, 8);
    if (number.ends_with('N')) number.pop_back();
    const bool wide = number == "DOUBLE" || number == "LLONG";
    Layout layout{0, records.read<std::uint32_t>(), wide ? 8 : 4, number.ends_with("LONG")};
    for (int type = 0; type < kTypes; ++type)
      layout.types |= records.read<std::int32_t>() != 0 ? 1U << type : 0;
    const bool known = wide || number == "FLOAT" || number == "LONG";
    entries.emplace_back(label, known ? std::optional(layout) : std::nullopt);
  }
  return entries;
}

/// Takes the INFO blocks out of the files, and labels those of format 1 by them.
std::map<std::string, std::optional<Layout>> take_info(
    const std::vector<std::filesystem::path>& paths, std::vector<io::UnreadBlocks>& files) {
  std::map<std::string, std::optional<Layout>> stated;
  for (std::size_t f = 0; f < files.size(); ++f) {
    std::vector<Block>& blocks = files[f].blocks;
    std::vector<Entry> entries;
    auto info = blocks.begin();
    while (info != blocks.end() && (entries = read_info(paths[f], files[f].swapped, *info)).empty())
      ++info;
    if (info == blocks.end()) continue;
    auto block = std::make_reverse_iterator(blocks.erase(info));
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
      if (block != blocks.rend() && block->label.empty()) block++->label = entry->first;
      // A file flags only the types that it has.
      std::optional<Layout>& whole_set = stated.insert(*entry).first->second;
      if (whole_set && entry->second) whole_set->types |= entry->second->types;
    }
  }
  return stated;
}

/// The likeliest first.
std::vector<Layout> guesses(const std::string& label, int real_bytes) {
  std::vector<Layout> layouts;
  const auto add = [&](const std::vector<unsigned>& owners, std::size_t columns, int bytes) {
    for (const unsigned types : owners) layouts.push_back({types, columns, bytes});
  };
  const auto add_any_columns = [&](const std::vector<unsigned>& owners) {
    for (std::size_t columns = 1; columns <= kMostColumns; ++columns)
      add(owners, columns, real_bytes);
  };
  const auto add_scalars_and_vectors = [&](const std::vector<unsigned>& owners) {
    for (const int bytes : {real_bytes, 4}) {
      for (const std::size_t columns : {1, 3}) add(owners, columns, bytes);
    }
  };
  if (usual_blocks().contains(label) || label.starts_with("BH")) {
    const unsigned types = label.starts_with("BH") ? kBlackHoles : usual_blocks().at(label).types;
    add_scalars_and_vectors({types});
    if (label != "Z" && label != "Zs") add({types}, 1, 8);
    add_any_columns({types});
  }
  add_scalars_and_vectors({kAll, kGas, kStars, kBlackHoles, kGas | kStars, kStars | kBlackHoles});
  std::vector<unsigned> any_types(kAll);
  std::iota(any_types.begin(), any_types.end(), 1);
  add_scalars_and_vectors(any_types);
  add_any_columns({kGas, kGas | kStars, kStars, kBlackHoles});
  return layouts;
}

/// The blocks of a set that have no layout yet. In format 1 all have the same, empty label.
class Pending {
 public:
  explicit Pending(const std::vector<io::UnreadBlocks>& files) : files_(files) {
    for (const io::UnreadBlocks& file : files)
      left_.emplace_back(file.blocks.begin(), file.blocks.end());
  }

  [[nodiscard]] std::optional<std::string> next_label() const {
    const auto some = std::ranges::find_if(left_, [](const auto& left) { return !left.empty(); });
    return some == left_.end() ? std::nullopt : std::optional(some->front().label);
  }

  /// A file lacks the block if it has no such particles.
  [[nodiscard]] bool fits(const std::string& label, const Layout& layout) const {
    bool somewhere = false;
    for (std::size_t f = 0; f < files_.size(); ++f) {
      const auto block = std::ranges::find(left_[f], label, &Block::label);
      const std::uint64_t length = layout.length_in(files_[f]);
      if (length == 0 && label.empty()) continue;
      if (length != (block == left_[f].end() ? 0 : block->bytes)) return false;
      somewhere |= length > 0;
    }
    return somewhere;
  }

  std::vector<std::uint64_t> take(const std::string& label, const std::optional<Layout>& layout) {
    std::vector<std::uint64_t> starts(files_.size());
    for (std::size_t f = 0; f < files_.size(); ++f) {
      const auto block = std::ranges::find(left_[f], label, &Block::label);
      if (block == left_[f].end() || (layout && layout->length_in(files_[f]) == 0)) continue;
      starts[f] = block->start;
      left_[f].erase(block);
    }
    return starts;
  }

 private:
  const std::vector<io::UnreadBlocks>& files_;
  std::vector<std::list<Block>> left_;
};

}  // namespace

std::uint64_t Layout::length_in(const io::UnreadBlocks& file) const {
  std::uint64_t rows = 0;
  for (int type = 0; type < kTypes; ++type) rows += has(type) ? file.counts[type] : 0;
  return rows * columns * bytes;
}

std::vector<ExtraBlock> lay_out_blocks(const std::vector<std::filesystem::path>& paths,
                                       std::vector<io::UnreadBlocks> files) {
  const std::map<std::string, std::optional<Layout>> stated = take_info(paths, files);
  int real_bytes = 4;
  for (const io::UnreadBlocks& file : files) real_bytes = std::max(real_bytes, file.real_bytes);

  std::vector<ExtraBlock> blocks;
  Pending pending(files);
  while (const std::optional<std::string> label = pending.next_label()) {
    std::vector<Layout> layouts;
    if (const auto entry = stated.find(*label); entry == stated.end()) {
      layouts = guesses(*label, real_bytes);
    } else if (const std::optional<Layout>& known = entry->second) {
      layouts = {*known};
    }
    const auto fitting = std::ranges::find_if(
        layouts, [&](const Layout& layout) { return pending.fits(*label, layout); });
    const auto layout = fitting == layouts.end() ? std::nullopt : std::optional(*fitting);
    const std::string name =
        usual_blocks().contains(*label) ? usual_blocks().at(*label).name : *label;
    blocks.push_back({name, layout, pending.take(*label, layout)});
  }
  return blocks;
}

}  // namespace parallax::suites::compare
