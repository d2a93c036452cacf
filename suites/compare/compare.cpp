#include "suites/compare/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "base/errors.hpp"
#include "engine/core/baryon_state.hpp"
#include "suites/analyse/inputs.hpp"
#include "suites/compare/noise.hpp"
#include "suites/compare/summaries.hpp"
#include "suites/harness/not_applicable.hpp"

namespace parallax::suites::compare {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kNamedIds = 5;

Specimen read_chosen(const fs::path& path, const Request& request,
                     const std::optional<UnitSystem>& units) {
  Specimen specimen = read_specimen(path, units);
  std::erase_if(specimen.families, [&](const auto& family) {
    return !request.types.empty() &&
           std::ranges::count(request.types, family.first.back() - '0') == 0;
  });
  return specimen;
}

void require_selection(const Request& request, const Specimen& a, const Specimen& b) {
  if (a.families.empty() && b.families.empty())
    throw InputError("--types: neither {} nor {} has particles of these types", a.name, b.name);
  std::set<std::string> known;
  for (const Specimen* specimen : {&a, &b}) {
    for (const auto& family : specimen->families) {
      for (const auto& field : family.second.fields) known.insert(field.first);
    }
  }
  for (const std::string& field : request.fields) {
    if (!known.contains(field))
      throw InputError("--fields: the particles have no '{}', but: {}", field,
                       fmt::join(known, ", "));
  }
}

void check_moment(const Specimen& a, const Specimen& b, const std::string& name,
                  SuiteResult& result) {
  const Limit same{0, "Exact, to the rounding of a float: else there is nothing to compare."};
  result.add_check(name + "epoch",
                   fmt::format("1 if the times differ; they are {} and {}", a.time, b.time),
                   same_epoch(a, b) ? 0 : 1, same);
  result.add_check(name + "box",
                   fmt::format("1 if the boxes differ; they are {} and {}", fmt::join(a.box, " x "),
                               fmt::join(b.box, " x ")),
                   same_box(a, b) ? 0 : 1, same);
}

/// Which gas turns into stars is a matter of chance, so with noise only its mass must be there.
void check_completeness(Differences& found, bool allows_star_formation, const std::string& name,
                        SuiteResult& result) {
  if (allows_star_formation) {
    for (const int type : kBaryonTypes)
      found.missing_particles.erase(fmt::format("PartType{}", type));
  }
  std::string examples;
  for (const auto& [family, ids] : found.missing_particles)
    examples +=
        fmt::format("; in {}: {}", family,
                    fmt::join(ids.data(), ids.data() + std::min(ids.size(), kNamedIds), ", "));
  const Limit whole{0, "Exact: what is missing or not finite cannot agree."};
  result.add_check(name + "missing_particles", "Particles that only one has" + examples,
                   static_cast<double>(found.count_missing()), whole);
  result.add_check(name + "missing_fields",
                   fmt::format("Fields that only one has, or in another shape{}{}",
                               found.missing_fields.empty() ? "" : "; --fields can leave out ",
                               fmt::join(found.missing_fields, ", ")),
                   static_cast<double>(found.missing_fields.size()), whole);
  double not_finite = found.fields.empty() ? NAN : static_cast<double>(found.not_finite_in_one);
  for (const FieldDifference& field : found.fields)
    not_finite += static_cast<double>(field.not_finite);
  result.add_check(name + "not_finite", "Values that are NaN or infinite", not_finite, whole);
}

void check_fields(const Differences& found, double tolerance, const std::string& name,
                  SuiteResult& result) {
  for (const FieldDifference& field : found.fields) {
    result.add_check(
        name + field.name,
        "Largest difference of a particle, over its size or the field's median; for a position, "
        "over 1/32 of the box",
        field.compared > 0 ? field.largest() : NAN,
        {tolerance, tolerance == kRoundingTolerance
                        ? "Published: 0.001% between the builds of OpenGadget3. For a position it "
                          "is five roundings of a float. Runs that are chaotic need --noise."
                        : "Given with --tolerance."});
  }
}

void tabulate(const Differences& found, const std::string& title, SuiteResult& result) {
  TextTable fields{
      "Fields" + title,
      {{"Field", "Particles", "Median error", "Largest error", "Beyond the tolerance"}}};
  TextTable offenders{"Worst particles" + title, {{"Field", "ID", "Error", "A", "B"}}};
  for (const FieldDifference& field : found.fields) {
    fields.rows.push_back(
        {field.name, std::to_string(field.compared), fmt::format("{:.3g}", field.median),
         fmt::format("{:.3g}", field.largest()), std::to_string(field.beyond_tolerance)});
    for (const auto& [id, error, a, b] : field.worst)
      offenders.rows.push_back(
          {field.name, std::to_string(id), fmt::format("{:.3g}", error), to_text(a), to_text(b)});
  }
  result.tables.push_back(fields);
  if (offenders.rows.size() > 1) result.tables.push_back(offenders);
}

bool makes_stars(const Specimen& specimen) {
  return specimen.families.contains("PartType0") &&
         (specimen.families.contains("PartType4") || specimen.families.contains("PartType5"));
}

/// In place of the baryons' IDs. The last snapshot has the band of the noise for this.
void check_baryon_mass(const Specimen& a, const Specimen& b, double tolerance,
                       const std::string& name, SuiteResult& result) {
  const auto mass_of = [](const Specimen& specimen, int type) {
    const auto family = specimen.families.find(fmt::format("PartType{}", type));
    if (family == specimen.families.end()) return 0.0;
    const std::vector<double> masses = family->second.fields.at("Masses")().values;
    return std::reduce(masses.begin(), masses.end());
  };
  double in_a = 0, in_b = 0;
  for (const int type : kBaryonTypes) {
    in_a += mass_of(a, type);
    in_b += mass_of(b, type);
  }
  result.add_check(name + "baryon_mass", "Relative difference of the mass of all baryons",
                   std::abs(in_b / in_a - 1),
                   {std::max(tolerance, kRoundingTolerance) + mass_of(a, kBlackHoleType) / in_a,
                    "Theory: it is conserved but for rounding, and for what black holes radiate, "
                    "which is less than their mass."});
}

/// What stays of a snapshot when its particles have been freed.
struct Summary {
  Specimen moment;
  std::vector<std::string> analysis;
  Statistics statistics;

  explicit Summary(Specimen specimen)
      : analysis(analysis_settings(specimen)), statistics(summarise_particles(specimen)) {
    specimen.families.clear();
    moment = std::move(specimen);
  }
};

/// Stars, and the fields of a model, may be missing from the early snapshots of a run.
Differences judge_pair(const Request& request, const Specimen& a, const Specimen& b,
                       const std::string& name, bool last, SuiteResult& result) {
  fmt::print("comparing {} with {}\n", a.name, b.name);
  if (last) require_selection(request, a, b);
  check_moment(a, b, name, result);
  Differences found = find_differences(a, b, request.tolerance, request.fields);
  if (!last && found.fields.empty() && found.missing_fields.empty() &&
      found.missing_particles.empty())
    return found;
  const bool allows_star_formation = !request.noise.empty() && (makes_stars(a) || makes_stars(b));
  check_completeness(found, allows_star_formation, name, result);
  if (allows_star_formation && !last) check_baryon_mass(a, b, request.tolerance, name, result);
  if (request.noise.empty()) check_fields(found, request.tolerance, name, result);
  tabulate(found, fmt::format(" at the time {:g}", a.time), result);
  if (const FieldDifference* worst = found.worst(); worst != nullptr && request.noise.empty()) {
    const Offender& offender = worst->worst.front();
    result.overview +=
        fmt::format("Worst at the time {:g}: {} of particle {}\n  A: {}\n  B: {}\n", a.time,
                    worst->name, offender.id, to_text(offender.a), to_text(offender.b));
  }
  return found;
}

/// Whether every run of the noise has as many snapshots as A, so that each has its partner.
bool has_whole_noise(const Inputs& inputs) {
  return std::ranges::all_of(inputs.noise,
                             [&](const auto& run) { return run.size() == inputs.a.size(); });
}

/// Judges the snapshots number k. For the last pair, returns the summaries of A, B and the noise.
std::vector<Summary> judge_moment(const Request& request, const Inputs& inputs, std::size_t k,
                                  std::size_t pairs, SuiteResult& result) {
  const bool last = k + 1 == pairs, whole_noise = has_whole_noise(inputs);
  const std::string prefix = pairs > 1 ? fmt::format("{}.", k) : "";
  const Specimen a = read_chosen(inputs.a[k], request, {});
  std::vector<Summary> summaries;
  const Differences found = [&] {
    Specimen b = read_chosen(inputs.b[k], request, a.units);
    Differences apart = judge_pair(request, a, b, prefix, last, result);
    if (last) summaries.emplace_back(std::move(b));
    return apart;
  }();
  if (last) summaries.emplace(summaries.begin(), a);
  if (inputs.noise.empty() || !(last || whole_noise)) return summaries;
  std::vector<Differences> noise;
  for (const std::vector<fs::path>& files : inputs.noise) {
    const fs::path& file = whole_noise ? files[k] : files.back();
    Specimen run = read_chosen(file, request, a.units);
    if (!same_epoch(a, run) || !same_box(a, run))
      throw InputError("--noise: {} has another time or box than {}", file.string(), a.name);
    if (!fs::equivalent(file, inputs.a[k]))
      noise.push_back(find_differences(a, run, request.tolerance, request.fields));
    if (last) summaries.emplace_back(std::move(run));
  }
  judge_fields(found, noise, request.tolerance, last ? "" : prefix, whole_noise ? pairs : 1,
               result);
  return summaries;
}

}  // namespace

Inputs Inputs::of(const Request& request) {
  Inputs inputs{analyse::find_snapshots({request.a}), analyse::find_snapshots({request.b}), {}};
  for (const fs::path& run : request.noise) inputs.noise.push_back(analyse::find_snapshots({run}));
  std::set<fs::path> distinct;
  for (const std::vector<fs::path>& run : inputs.noise) {
    const fs::path& file = run.back();
    if (!distinct.insert(fs::canonical(file)).second)
      throw InputError("--noise names {} twice", file.string());
    if (fs::equivalent(file, inputs.b.back()))
      throw InputError("--noise has {}, which is to be judged against it", file.string());
  }
  if (!distinct.empty() && distinct.size() < kFewestNoiseRuns)
    throw InputError("--noise needs {} runs or more, and eight make a useful band",
                     kFewestNoiseRuns);
  return inputs;
}

SuiteResult judge(const Request& request, const Inputs& inputs, const Engines& engines) {
  SuiteResult result;
  result.name = kResultName;
  result.setup = {{"A", request.a.string()}, {"B", request.b.string()}};
  result.add_check("snapshots",
                   fmt::format("Snapshots that only one has; A has {} and B {}", inputs.a.size(),
                               inputs.b.size()),
                   std::abs(static_cast<double>(std::ssize(inputs.a) - std::ssize(inputs.b))),
                   {0, "Exact: a run that stopped early does not agree."});
  const std::size_t pairs = std::min(inputs.a.size(), inputs.b.size());
  if (pairs > 1 && !has_whole_noise(inputs))
    result.attempt("earlier_values", [] {
      throw NotApplicable(
          "a run of the noise has other snapshots than A, so only the last ones' values are "
          "judged");
    });
  std::vector<Summary> summaries;
  for (std::size_t k = 0; k < pairs; ++k)
    summaries = judge_moment(request, inputs, k, pairs, result);
  if (!result.overview.empty())
    result.overview +=
        "Runs that are chaotic differ by more than rounding: judge them with --noise RUN...\n";

  std::vector<std::string> settings = summaries.front().analysis;
  settings.insert(settings.end(), request.overrides.begin(), request.overrides.end());
  std::vector<Statistics> all;
  result.attempt("statistics", [&] {
    for (Summary& summary : summaries) {
      const std::string name = all.size() < 2 ? std::string(1, "ab"[all.size()])
                                              : fmt::format("noise-{}", all.size() - 1);
      // The analysis takes all types.
      if (request.types.empty())
        add_analysis(engines.analyse(Build::kCpu, name, summary.moment.name, settings),
                     summary.statistics);
      all.push_back(std::move(summary.statistics));
    }
    judge_statistics(all[0], all[1], {all.begin() + 2, all.end()}, request.tolerance, result);
  });
  // Without noise they are only drawn.
  if (Check& last = result.checks.back(); last.name == "statistics" && inputs.noise.empty())
    last.skipped = std::exchange(last.error, {});
  return result;
}

}  // namespace parallax::suites::compare
