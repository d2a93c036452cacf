#include <cmath>
#include <numeric>
#include <set>

#include "base/record_file.hpp"
#include "engine/io/gadget_file.hpp"

// The formats of the GADGET-2 user guide, section 6. Format 1 has its blocks in a fixed order;
// format 2 has a record with a label before each.
namespace parallax::io {
namespace {

constexpr int kBinaryTypes = 6;
constexpr std::uint32_t kHeaderBytes = 256;
constexpr std::uint32_t kLabelBytes = 8;

struct Flavour {
  bool labelled, swapped;
};

std::optional<Flavour> flavour_of(std::istream& file) {
  std::uint32_t first = 0;
  file.read(reinterpret_cast<char*>(&first), sizeof first);
  file.clear();
  file.seekg(0);
  for (const bool swapped : {false, true}) {
    const std::uint32_t length = swapped ? __builtin_bswap32(first) : first;
    if (length == kHeaderBytes || length == kLabelBytes) return {{length == kLabelBytes, swapped}};
  }
  return {};
}

std::string read_label(RecordFile& records) {
  if (records.open("label") != kLabelBytes) throw InputError("a block has no label");
  std::string label(4, ' ');
  records.read_as<char>(label.size(), label.data());
  records.close();
  std::ranges::replace_if(label, [](char c) { return c < ' ' || c > '~'; }, ' ');
  return label.erase(label.find_last_not_of(' ') + 1);
}

FileHeader read_binary_header(RecordFile& records) {
  if (records.open("HEAD") != kHeaderBytes) throw InputError("the header is not 256 bytes long");
  const auto counts = [&] {
    std::vector<std::uint64_t> values(kBinaryTypes);
    records.read_as<std::uint32_t>(values.size(), values.data());
    return values;
  };
  const auto real = [&] {
    const auto value = records.read<double>();
    if (!std::isfinite(value)) throw InputError("the header has a non-finite value");
    return value;
  };
  const auto skip_flags = [&](int count) {
    while (count-- > 0) records.read<std::int32_t>();
  };

  FileHeader header;
  header.in_file = counts();
  for (int type = 0; type < kBinaryTypes; ++type) header.mass_table.push_back(real());
  header.snapshot.time = real();
  skip_flags(4);  // The redshift, star formation and feedback.
  header.in_set = counts();
  skip_flags(1);
  header.files_in_set = std::max(1, records.read<std::int32_t>());
  header.snapshot.box.fill(real());
  const double omega_m = real();
  const double omega_lambda = real();
  const double h = real();
  if (omega_m > 0) {
    header.snapshot.cosmology = {omega_m, 0, h};
    header.snapshot.omega_lambda = omega_lambda;
  }
  header.totals_wrap = true;  // Their high words follow, but older writers leave junk there.
  records.close();
  return header;
}

/// Reads the blocks of one file into the arrays' ends.
class BlockReader {
 public:
  BlockReader(RecordFile& records, const FileHeader& header, Share share, ParticleArrays& particles)
      : records_(records), header_(header), particles_(particles) {
    taken_ = share.of(std::reduce(header.in_file.begin(), header.in_file.end()));
    for (int type = 0; type < kBinaryTypes; count_ += header.in_file[type++]) {
      by_type_[type] = taken_.within(count_, header.in_file[type]);
      if (header.mass_table[type] != 0) continue;
      own_masses_ += header.in_file[type];
      taken_masses_.first += by_type_[type].first;
      taken_masses_.count += by_type_[type].count;
    }
  }

  /// The blocks that must be there, in the order of format 1.
  [[nodiscard]] std::vector<std::string> required() const {
    std::vector<std::string> labels;
    if (count_ > 0) labels = {"POS", "VEL", "ID"};
    if (own_masses_ > 0) labels.emplace_back("MASS");
    return labels;
  }

  void read(const std::string& label) {
    if (label == "POS") {
      append<float, double, double>(label, count_, taken_, particles_.coordinates);
    } else if (label == "VEL") {
      unread_.real_bytes =
          append<float, double, float>(label, count_, taken_, particles_.velocities);
    } else if (label == "ID") {
      append<std::uint32_t, std::uint64_t, std::uint64_t>(label, count_, taken_, particles_.ids);
    } else if (label == "MASS") {
      append<float, double, float>(label, own_masses_, taken_masses_, masses_);
    } else if (label == "U") {
      append<float, double, float>(label, header_.in_file[0], by_type_[0], particles_.gas_energies);
    } else if (label == "RHO" || label == "HSML") {
      append<float, double, float>(
          label, header_.in_file[0], by_type_[0],
          label == "RHO" ? particles_.gas_densities : particles_.gas_supports);
    } else if (label == "BFLD") {
      append<float, double, float>(label, header_.in_file[0], by_type_[0], particles_.gas_fields);
    } else {
      skip(label);
    }
  }

  void skip(const std::string& label) {
    const std::uint32_t bytes = records_.open(label.empty() ? "last" : label);
    if (bytes > 0) unread_.blocks.push_back({label, records_.position(), bytes});
    records_.close();
  }

  [[nodiscard]] const UnreadBlocks& unread() const { return unread_; }

  /// For when the required blocks have been read, which proves the counts.
  void add_types_and_masses() {
    auto own = masses_.begin();
    for (int type = 0; type < kBinaryTypes; ++type) {
      const auto count = static_cast<std::ptrdiff_t>(by_type_[type].count);
      std::vector<float>& masses = particles_.masses;
      particles_.types.insert(particles_.types.end(), count, static_cast<std::uint8_t>(type));
      if (header_.mass_table[type] != 0) {
        masses.insert(masses.end(), count, static_cast<float>(header_.mass_table[type]));
      } else {
        masses.insert(masses.end(), own, own + count);
        own += count;
      }
    }
  }

 private:
  /// Returns the bytes of a stored value.
  template <class Narrow, class Wide, class Scalar, class Row>
  int append(const std::string& label, std::uint64_t count, Rows taken, std::vector<Row>& rows) {
    constexpr std::uint64_t kColumns = std::is_same_v<Row, Scalar> ? 1 : 3;
    const int width = records_.open_values(count * kColumns, label);
    records_.skip(taken.first * kColumns * width);
    const std::uint64_t values = taken.count * kColumns;
    rows.resize(rows.size() + taken.count);
    auto* const first = reinterpret_cast<Scalar*>(rows.data() + (rows.size() - taken.count));
    if (width == sizeof(Narrow)) {
      records_.read_as<Narrow>(values, first);
    } else {
      records_.read_as<Wide>(values, first);
    }
    records_.close();
    return width;
  }

  RecordFile& records_;
  const FileHeader& header_;
  ParticleArrays& particles_;
  std::uint64_t count_ = 0;
  std::uint64_t own_masses_ = 0;
  Rows taken_, taken_masses_;
  std::array<Rows, kBinaryTypes> by_type_;
  std::vector<float> masses_;
  UnreadBlocks unread_;
};

}  // namespace

bool is_binary_format(std::istream& file) { return flavour_of(file).has_value(); }

FileHeader append_binary_file(std::istream& file, ParticleArrays& particles, Share share,
                              Needs needs) {
  const std::optional<Flavour> flavour = flavour_of(file);
  if (!flavour) throw InputError("not in GADGET's format 1 or 2");
  RecordFile records(file, flavour->swapped);
  if (flavour->labelled && read_label(records) != "HEAD")
    throw InputError("the first block is not HEAD");
  FileHeader header = read_binary_header(records);

  BlockReader blocks(records, header, share, particles);
  if (flavour->labelled) {
    std::set<std::string> seen;
    while (!records.at_end()) {
      const std::string label = read_label(records);
      const bool unwanted = needs != Needs::kComparison && (label == "RHO" || label == "HSML");
      if (seen.insert(label).second && !unwanted) {
        blocks.read(label);
      } else {
        blocks.skip(label);
      }
    }
    for (const std::string& label : blocks.required()) {
      if (!seen.contains(label)) throw InputError("the {} block is missing", label);
    }
  } else {
    for (const std::string& label : blocks.required()) blocks.read(label);
    if (header.in_file[0] > 0 && !records.at_end()) blocks.read("U");
    // What follows that depends on the options of the code.
    if (needs == Needs::kComparison && header.in_file[0] > 0 && !records.at_end())
      blocks.read("RHO");
    while (needs == Needs::kComparison && !records.at_end()) blocks.skip("");
  }
  if (needs == Needs::kComparison) {
    header.unread = blocks.unread();
    header.unread->counts = header.in_file;
    header.unread->swapped = flavour->swapped;
  }
  blocks.add_types_and_masses();
  return header;
}

}  // namespace parallax::io
