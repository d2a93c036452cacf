#include "suites/harness/measures/compare/headers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"

namespace parallax::suites::compare {
namespace {

using snapshot::Attribute;
using snapshot::Header;
using snapshot::Snapshot;

/// Some codes keep a header's numbers as floats.
constexpr double kHeaderRounding = 1e-6;

/// Of a list, for the terminal.
constexpr std::size_t kMostNames = 12;

std::string in_words(const std::vector<double>& a, const std::vector<double>& b) {
  return fmt::format("{} in A, and {} in B", fmt::join(a, " "), fmt::join(b, " "));
}

/// If its datasets have units of their own, other units in its header need not change their values,
/// and would go unnoticed.
bool keeps_to_its_units(const Snapshot& snapshot) {
  return std::ranges::none_of(
      snapshot.parts().front().file.arrays, [](const snapshot::Array& array) {
        const bool basic = array.name == snapshot::kCoordinates ||
                           array.name == snapshot::kMasses || array.name == snapshot::kVelocities;
        return basic && array.unit && array.unit->factor != 1;
      });
}

struct HeaderJudge {
  const Criteria& criteria;
  HeaderDifferences found{};

  void judge(const std::string& name, const std::vector<double>& a, const std::vector<double>& b) {
    const double rounding = criteria.tolerance == 0 ? 0 : kHeaderRounding;
    if (std::ranges::equal(a, b, [&](double x, double y) {
          return x == y || std::abs(x - y) <= rounding * std::min(std::abs(x), std::abs(y));
        }))
      return;
    if (criteria.ignores(name)) {
      found.left_out.insert(fmt::format("{}, by --ignore: {}", name, in_words(a, b)));
    } else {
      found.differing[name] = in_words(a, b);
    }
  }

  void leave_out(const char* reason, const std::set<std::string>& names) {
    if (names.empty()) return;
    std::vector<std::string> listed(names.begin(), names.end());
    if (listed.size() > kMostNames) {
      listed.resize(kMostNames);
      listed.push_back(fmt::format("and {} more", names.size() - kMostNames));
    }
    found.left_out.insert(fmt::format("{}: {}", reason, fmt::join(listed, ", ")));
  }

  void judge_facts(const Header& a, const Header& b) {
    const auto first = a.facts(a), second = b.facts(a);
    std::set<std::string> lone;
    for (const auto& [name, values] : first) {
      second.contains(name) ? judge(name, values, second.at(name)) : void(lone.insert(name));
    }
    for (const auto& fact : second) {
      if (!first.contains(fact.first)) lone.insert(fact.first);
    }
    if (a.units.has_value() != b.units.has_value()) lone.insert("units");
    leave_out("what only one header states", lone);
    judge("distortion", {a.distortion.empty() ? 0.0 : 1.0}, {b.distortion.empty() ? 0.0 : 1.0});
  }

  /// Codes round the parsec and the solar mass differently, but one code does not. No conversion
  /// keeps the bits.
  void judge_units(const Header& a, const Header& b, bool convertible) {
    if (!a.units || !b.units || (a.dialect != b.dialect && criteria.tolerance > 0)) return;
    std::vector<double> first, second;
    for (const auto base :
         {&UnitSystem::length_cm, &UnitSystem::mass_g, &UnitSystem::velocity_cm_per_s}) {
      const double ratio = *b.units.*base / *a.units.*base;
      const bool converts = convertible && criteria.tolerance > 0 && !a.code_units();
      first.push_back(*a.units.*base);
      second.push_back(*b.units.*base / (converts ? snapped_to_decade(ratio) : 1));
    }
    judge("units", first, second);
  }

  void judge_attributes(const snapshot::Attributes& a, const snapshot::Attributes& b) {
    std::set<std::string> lone, settings;
    for (const auto& [name, first] : a.all) {
      if (!b.has(name)) {
        if (!first.understood) lone.insert(name);
        continue;
      }
      const Attribute& second = b.all.at(name);
      const bool bookkeeping = first.bookkeeping || second.bookkeeping;
      if ((first.understood || second.understood) && !bookkeeping) continue;
      if (!bookkeeping && name.starts_with("Header/") && first.text.empty() &&
          second.text.empty()) {
        judge(name, first.numbers, second.numbers);
      } else if (first.numbers != second.numbers || first.text != second.text) {
        settings.insert(name);
      }
    }
    for (const auto& [name, second] : b.all) {
      if (!a.has(name) && !second.understood) lone.insert(name);
    }
    leave_out("attributes that only one has", lone);
    leave_out("settings and texts that differ", settings);
  }
};

}  // namespace

Snapshot open_for_comparison(const std::filesystem::path& name, const Criteria& criteria,
                             const Declarations& declared) {
  Snapshot snapshot(name, {}, criteria.layouts);
  Header& header = snapshot.header;
  for (const auto& [topic, doubt] : header.doubts) {
    if (topic != snapshot::Topic::kEntropy && topic != snapshot::Topic::kGamma)
      throw InputError("{}: {}", snapshot.name(), doubt);
  }
  if (!header.units) header.units = declared.units;
  if (!header.periodic) header.periodic = declared.periodic;
  if (declared.code_units) header.gravity_constant = 1;
  return snapshot;
}

// A file without units has those of the other, unless these have no h.
void align(Header& a, Header& b) {
  for (const auto& [own, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    if (!own->units && other->units && other->expands == true && !other->conventions.inverse_h)
      own->units = kEngineUnits;
    if (!own->h) own->h = other->h;
  }
}

HeaderDifferences compare_headers(const Snapshot& a, const Snapshot& b, const Criteria& criteria) {
  HeaderJudge judge{criteria};
  judge.judge_facts(a.header, b.header);
  judge.judge_units(a.header, b.header, keeps_to_its_units(a) && keeps_to_its_units(b));
  if (a.parts().front().file.header.h.has_value() != b.parts().front().file.header.h.has_value())
    judge.found.left_out.insert("h, which only one header states, and which is taken for both");
  for (const Snapshot* side : {&a, &b}) {
    for (const int type : side->omitted_types())
      judge.found.left_out.insert(fmt::format("PartType{}, which {} counts but does not hold", type,
                                              side == &a ? "A" : "B"));
  }
  // Each file of a set has a header of its own.
  for (std::size_t k = 0; k < std::max(a.parts().size(), b.parts().size()); ++k) {
    judge.judge_attributes(a.parts()[k % a.parts().size()].file.attributes,
                           b.parts()[k % b.parts().size()].file.attributes);
  }
  return judge.found;
}

}  // namespace parallax::suites::compare
