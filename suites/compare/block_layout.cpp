#include "suites/compare/block_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <list>
#include <map>

#include "engine/io/record_file.hpp"

namespace parallax::suites::compare {
namespace {

using Block = io::UnreadBlocks::Block;

constexpr int kTypes = 6;
constexpr unsigned kAll = 0b111111, kGas = 1, kStars = 1 << 4, kBlackHoles = 1 << 5;
constexpr std::size_t kMostColumns = 64;

struct UsualBlock {
  const char* name;
  unsigned types;
  std::size_t columns = 1;
};

const std::map<std::string, UsualBlock>& usual_blocks() {
  static const std::map<std::string, UsualBlock> blocks{
      {"POT", {"Potential", kAll}},         {"ACCE", {"Acceleration", kAll, 3}},
      {"TSTP", {"TimeStep", kAll}},         {"ENDT", {"RateOfChangeOfEntropy", kGas}},
      {"NE", {"ElectronAbundance", kGas}},  {"NH", {"NeutralHydrogenAbundance", kGas}},
      {"SFR", {"StarFormationRate", kGas}}, {"AGE", {"StellarFormationTime", kStars}},
      {"Z", {"Metallicity", kGas | kStars}}};
  return blocks;
}

std::string read_word(io::RecordFile& records, std::size_t length) {
  std::string word(length, ' ');
  records.read_as<char>(length, word.data());
  return word.substr(0, word.find_last_not_of(std::string_view(" \0", 2)) + 1);
}

/// The INFO block of GADGET-3 and OpenGadget3 has, for each other block, its label, the name of its
/// number type, its columns and a flag for each particle type.
void add_stated(const std::filesystem::path& path, bool swapped, const Block& info,
                std::multimap<std::string, std::optional<Layout>>& stated) {
  constexpr std::uint32_t kEntryBytes = 40;
  std::ifstream file(path, std::ios::binary);
  io::RecordFile records(file, swapped);
  records.skip(info.start);
  for (std::uint32_t entry = 0; entry < info.bytes / kEntryBytes; ++entry) {
    const std::string label = read_word(records, 4);
    std::string number = read_word(records, 8);
    if (number.ends_with('N')) number.pop_back();
    const bool wide = number == "DOUBLE" || number == "LLONG";
    Layout layout{0, records.read<std::uint32_t>(), wide ? 8 : 4, number.ends_with("LONG")};
    for (int type = 0; type < kTypes; ++type)
      layout.types |= records.read<std::int32_t>() != 0 ? 1U << type : 0;
    const bool known = wide || number == "FLOAT" || number == "LONG";
    stated.emplace(label, known ? std::optional(layout) : std::nullopt);
  }
}

/// The likeliest first. A wrong guess gives values to the wrong particles, but leaves none out.
std::vector<Layout> guesses(const std::string& label, int real_bytes) {
  std::vector<Layout> layouts;
  if (const auto usual = usual_blocks().find(label); usual != usual_blocks().end()) {
    for (const int bytes : {real_bytes, 12 - real_bytes})
      layouts.push_back({usual->second.types, usual->second.columns, bytes});
  }
  for (const int bytes : {real_bytes, 4}) {
    for (const std::size_t columns : {1, 3}) {
      for (const unsigned types :
           {kAll, kGas, kStars, kBlackHoles, kGas | kStars, kStars | kBlackHoles})
        layouts.push_back({types, columns, bytes});
    }
  }
  for (std::size_t columns = 2; columns <= kMostColumns; ++columns) {
    for (const unsigned types : {kGas, kGas | kStars, kStars, kBlackHoles})
      layouts.push_back({types, columns, real_bytes});
  }
  return layouts;
}

/// The blocks of a set that have no layout yet. In format 1 all have the same, empty label.
class Pending {
 public:
  explicit Pending(const std::vector<io::UnreadBlocks>& files) : files_(files) {
    for (const io::UnreadBlocks& file : files) {
      left_.emplace_back(file.blocks.begin(), file.blocks.end());
      left_.back().remove_if([](const Block& block) { return block.label == "INFO"; });
    }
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
                                       const std::vector<io::UnreadBlocks>& files) {
  std::multimap<std::string, std::optional<Layout>> stated;
  int real_bytes = 4;
  for (std::size_t f = 0; f < files.size(); ++f) {
    real_bytes = std::max(real_bytes, files[f].real_bytes);
    const auto info = std::ranges::find(files[f].blocks, "INFO", &Block::label);
    if (info != files[f].blocks.end()) add_stated(paths[f], files[f].swapped, *info, stated);
  }

  std::vector<ExtraBlock> blocks;
  std::map<std::string, int> seen;
  Pending pending(files);
  while (const std::optional<std::string> label = pending.next_label()) {
    std::vector<Layout> layouts;
    for (auto [entry, end] = stated.equal_range(*label); entry != end; ++entry) {
      if (entry->second) layouts.push_back(*entry->second);
    }
    if (!stated.contains(*label)) layouts = guesses(*label, real_bytes);
    const auto fitting = std::ranges::find_if(
        layouts, [&](const Layout& layout) { return pending.fits(*label, layout); });
    const auto layout = fitting == layouts.end() ? std::nullopt : std::optional(*fitting);

    std::string name = usual_blocks().contains(*label) ? usual_blocks().at(*label).name : *label;
    if (const int number = ++seen[*label]; label->empty() || number > 1)
      name = fmt::format("{}-{}", label->empty() ? "Extra" : name, number);
    blocks.push_back({name, layout, pending.take(*label, layout)});
  }
  return blocks;
}

}  // namespace parallax::suites::compare
