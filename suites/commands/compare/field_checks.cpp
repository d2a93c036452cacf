#include "suites/commands/compare/field_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/particle_types.hpp"

namespace parallax::suites::compare {

void check_headers(const Differences& found, const std::string& prefix, SuiteResult& result) {
  const Limit same{0, "Exact, to the rounding of a float: else the numbers mean different things."};
  std::map<std::string, std::string> rest = found.header;
  for (const std::string name : {"epoch", "box"}) {
    const auto differing = rest.extract(name);
    result.add_check(prefix + name,
                     fmt::format("1 if it differs{}", differing ? ": " + differing.mapped() : ""),
                     differing ? 1 : 0, same);
  }
  result.add_check(prefix + "header",
                   fmt::format("Other statements of the headers that differ{}{}",
                               rest.empty() ? "" : ": ", describe(rest)),
                   static_cast<double>(rest.size()), same);
  if (!found.header.empty())
    result.overview += fmt::format("In the headers, {}\n", describe(found.header));
}

void check_completeness(const Differences& found, const std::string& prefix, SuiteResult& result) {
  constexpr std::size_t kNamedIds = 5;
  std::string examples;
  for (const auto& [type, ids] : found.missing_particles)
    examples +=
        fmt::format("; in PartType{}: {}", type,
                    fmt::join(ids.data(), ids.data() + std::min(ids.size(), kNamedIds), ", "));
  const Limit whole{0, "Exact: what is missing or not finite cannot agree."};
  result.add_check(prefix + "missing_particles", "Particles that only one has" + examples,
                   static_cast<double>(found.count_missing()), whole);
  const std::string fields = fmt::format("{}", fmt::join(found.missing_fields, ", "));
  result.add_check(
      prefix + "missing_fields",
      "Fields that only one has, or in another shape" + (fields.empty() ? "" : ": " + fields),
      static_cast<double>(found.missing_fields.size()), whole);
  if (!fields.empty())
    result.overview +=
        fmt::format("Only one has {}, in that shape; --ignore leaves a field out\n", fields);
  double not_finite = found.fields.empty() ? NAN : static_cast<double>(found.not_finite_in_one);
  for (const FieldDifference& field : found.fields)
    not_finite += static_cast<double>(field.not_finite);
  result.add_check(prefix + "not_finite", "Values that are NaN or infinite", not_finite, whole);
}

void check_field(const FieldDifference& field, const std::string& prefix, SuiteResult& result) {
  if (field.as_bytes) {
    result.add_check(prefix + field.name,
                     "1 unless the block has the same bytes, for particles in the same order",
                     field.largest(), {0, "Exact: the file does not say what the block holds."});
    if (field.largest() > 0)
      result.overview += fmt::format(
          "The layout of the block {0} is unknown: state it with --block, or leave it out with "
          "--ignore {0}\n",
          field.name);
    return;
  }
  std::string basis =
      field.tolerance == kRoundingTolerance
          ? "Published: 0.001% between the builds of OpenGadget3. For a position it "
            "is five roundings of a float. Runs that are chaotic need --noise."
          : "Given with --tolerance.";
  if (field.absolute > 0)
    basis += fmt::format(" Differences up to {} count as none, by --absolute.", field.absolute);
  result.add_check(
      prefix + field.name,
      field.of_positions
          ? "Largest distance of a particle, over 1/32 of the box or 1/8 of its distance from the "
            "centre"
          : "Largest difference of a particle, over its size or the field's least scale",
      field.compared > 0 ? field.largest() : NAN, {field.tolerance, basis});
}

void check_baryon_mass(const snapshot::Snapshot& a, const snapshot::Snapshot& b, double tolerance,
                       const std::string& prefix, SuiteResult& result) {
  const auto mass_of = [&](const snapshot::Snapshot& side, int type) {
    if (side.count(type) == 0) return 0.0;
    const std::vector<double> masses = side.read_for(a.header, type, snapshot::kMasses);
    return std::reduce(masses.begin(), masses.end());
  };
  double in_a = 0, in_b = 0;
  for (const int type : kBaryonTypes) {
    in_a += mass_of(a, type);
    in_b += mass_of(b, type);
  }
  result.add_check(prefix + "baryon_mass", "Relative difference of the mass of all baryons",
                   std::abs(in_b / in_a - 1),
                   {std::max(tolerance, kRoundingTolerance) + mass_of(a, kBlackHoleType) / in_a,
                    "Theory: it is conserved but for rounding, and for what black holes radiate, "
                    "which is less than their mass."});
}

void tabulate(const Differences& found, double time, SuiteResult& result) {
  const std::string when = fmt::format(" at the time {:g}", time);
  TextTable fields{
      "Fields" + when,
      {{"Field", "Particles", "Median error", "Largest error", "Beyond the tolerance"}}};
  TextTable offenders{"Worst particles" + when, {{"Field", "ID", "Error", "A", "B"}}};
  for (const FieldDifference& field : found.fields) {
    fields.rows.push_back(
        {field.name, std::to_string(field.compared), fmt::format("{:.3g}", field.median),
         fmt::format("{:.3g}", field.largest()), std::to_string(field.beyond_tolerance)});
    for (const Offender& worst : field.worst) {
      offenders.rows.push_back({field.name, std::to_string(worst.id),
                                fmt::format("{:.3g}", worst.error), worst.text_a, worst.text_b});
    }
  }
  result.tables.push_back(fields);
  if (offenders.rows.size() > 1) result.tables.push_back(offenders);
}

}  // namespace parallax::suites::compare
