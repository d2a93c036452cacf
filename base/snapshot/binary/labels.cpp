#include "base/snapshot/binary/labels.hpp"

#include "base/snapshot/fields.hpp"

namespace parallax::snapshot {
namespace {

enum Owners : std::uint8_t { kAll, kOwnMass, kGas, kStars, kGasAndStars, kHoles };

struct Label {
  const char* name;
  Owners owners;
  std::size_t columns = 1;
  Number::Kind kind = Number::kReal;
};

/// The labels that mean the same in all codes that use them.
const std::map<std::string, Label>& labels() {
  static const std::map<std::string, Label> known{
      {"POS", {kCoordinates, kAll, 3}},
      {"IPOS", {"IntCoordinates", kAll, 3, Number::kUnsigned}},
      {"VEL", {kVelocities, kAll, 3}},
      {"ID", {kIds, kAll, 1, Number::kUnsigned}},
      {"IDch", {"ParticleChildIDsNumber", kAll, 1, Number::kUnsigned}},
      {"IDgn", {"ParticleIDGenerationNumber", kAll, 1, Number::kUnsigned}},
      {"MASS", {kMasses, kOwnMass}},
      {"U", {kInternalEnergy, kGas}},
      {"RHO", {"Density", kGas}},
      {"HSML", {"SmoothingLength", kGas}},
      {"POT", {"Potential", kAll}},
      {"ACCE", {"Acceleration", kAll, 3}},
      {"ENDT", {"RateOfChangeOfEntropy", kGas}},
      {"TSTP", {"TimeStep", kAll}},
      {"BFLD", {kMagneticField, kGas, 3}},
      {"DIVB", {"MagneticDivergence", kGas}},
      {"PRES", {"Pressure", kGas}},
      {"ENTR", {"Entropy", kGas}},
      {"VOL", {"Volume", kGas}},
      {"NE", {"ElectronAbundance", kGas}},
      {"NH", {"NeutralHydrogenAbundance", kGas}},
      {"SFR", {"StarFormationRate", kGas}},
      {"TEMP", {"Temperature", kGas}},
      {"ABVC", {"ArtificialViscosity", kGas}},
      {"DETI", {"DelayTime", kGas}},
      {"AGE", {"StellarFormationTime", kStars}},
      {"iM", {"InitialMass", kStars}},
      {"Z", {"Metallicity", kGasAndStars, 0}},
      {"Zs", {"Zs", kGasAndStars, 0}},
      {"BHMA", {"BH_Mass", kHoles}},
      {"BHMD", {"BH_Mdot", kHoles}},
      {"BHPC", {"BH_NProgs", kHoles, 1, Number::kSigned}}};
  return known;
}

std::vector<std::set<int>> types_of(Owners owners, const File& file) {
  std::set<int> all, own_mass;
  const std::vector<double>& table = file.attributes.all.at("Header/MassTable").numbers;
  for (int type = 0; type < std::ssize(file.counts); ++type) {
    all.insert(type);
    if (table[type] == 0) own_mass.insert(type);
  }
  switch (owners) {
    case kAll:
      return {all};
    case kOwnMass:
      return {own_mass, all};  // Some writers repeat the mass table in the block.
    case kGas:
      return {{0}};
    case kStars:
      return {{4}, {4, 5}};
    case kGasAndStars:
      return {{0, 4}};
    default:
      return {{5}};
  }
}

Number number_named(std::string name) {
  if (name.ends_with('N')) name.pop_back();
  static const std::map<std::string, Number> numbers{{"FLOAT16", {Number::kReal, 2}},
                                                     {"FLOAT", {Number::kReal, 4}},
                                                     {"DOUBLE", {Number::kReal, 8}},
                                                     {"LONG", {Number::kSigned, 4}},
                                                     {"LLONG", {Number::kSigned, 8}}};
  return numbers.contains(name) ? numbers.at(name) : Number{Number::kBytes, 1};
}

}  // namespace

std::string name_of_label(const std::string& label) {
  return labels().contains(label) ? labels().at(label).name : label;
}

std::vector<Layout> layouts_of_label(const std::string& label, const File& file, int real_bytes) {
  if (!labels().contains(label)) return {};
  const Label& known = labels().at(label);
  std::vector<int> widths{real_bytes};
  if (known.columns > 0) widths.push_back(real_bytes == 4 ? 8 : 4);
  if (label == "VEL") widths.push_back(2);
  std::vector<Layout> layouts;
  for (const int bytes : widths) {
    for (const std::set<int>& types : types_of(known.owners, file))
      layouts.push_back({types, known.columns, {known.kind, bytes}});
  }
  return layouts;
}

// An entry has the label, the name of the number type, the columns and a flag for each type.
Info read_info(RecordFile& records, const Record& record) {
  constexpr std::uint64_t kEntryBytes = 40, kMostEntries = 4096;
  if (record.bytes % kEntryBytes != 0 || record.bytes > kEntryBytes * kMostEntries) return {};
  const bool starts_like_one = records.read_word(record.offset, 4) == "POS" &&
                               number_named(records.read_word(record.offset + 4, 8)).bytes > 1;
  if (record.label.empty() ? !starts_like_one : record.label != "INFO") return {};
  Info info;
  for (std::uint64_t at = record.offset; at < record.offset + record.bytes; at += kEntryBytes) {
    const std::string label = records.read_word(at, 4);
    Layout layout{
        {}, records.read<std::uint32_t>(at + 12), number_named(records.read_word(at + 4, 8))};
    if (label == "ID" && layout.number.kind == Number::kSigned)
      layout.number.kind = Number::kUnsigned;
    for (int type = 0; type < 6; ++type) {
      if (records.read<std::int32_t>(at + 16 + 4 * type) != 0) layout.types.insert(type);
    }
    info.emplace_back(label, layout);
  }
  return info;
}

}  // namespace parallax::snapshot
