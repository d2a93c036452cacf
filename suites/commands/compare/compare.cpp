#include "suites/commands/compare/compare.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/particle_types.hpp"
#include "base/settings.hpp"
#include "base/snapshot/series.hpp"
#include "base/volume.hpp"
#include "suites/commands/compare/field_checks.hpp"
#include "suites/commands/compare/noise.hpp"
#include "suites/harness/measures/compare/summaries.hpp"
#include "suites/harness/runner/not_applicable.hpp"

namespace parallax::suites::compare {
namespace {

namespace fs = std::filesystem;
using snapshot::Snapshot;

Declarations declarations_in(const std::vector<std::string>& overrides) {
  const parallax::Settings settings(overrides, {});
  const std::optional<LengthUnit> unit = read_volume(settings).length_unit;
  Declarations declared{.code_units = unit == LengthUnit::kCode,
                        .periodic = settings.flag("box.periodic")};
  if (!unit || declared.code_units) return declared;
  declared.units = kEngineUnits;
  declared.units->length_cm *= unit == LengthUnit::kMpc ? kKpcPerMpc : 1;
  return declared;
}

bool makes_stars(const Snapshot& snapshot) {
  return snapshot.count(kGasType) > 0 &&
         snapshot.count(kStarType) + snapshot.count(kBlackHoleType) > 0;
}

/// Chance decides which gas turns into stars, so with --noise only the baryons' mass must match.
bool excuse_star_formation(const Snapshot& a, const Snapshot& b, Differences& found) {
  if (!makes_stars(a) && !makes_stars(b)) return false;
  for (const int type : kBaryonTypes) found.missing_particles.erase(type);
  return true;
}

void note_worst(const Differences& found, double time, SuiteResult& result) {
  const FieldDifference* const worst = found.worst();
  if (worst == nullptr || worst->as_bytes) return;
  const Offender& offender = worst->worst.front();
  result.overview += fmt::format("Worst at the time {:g}: {} of particle {}\n  A: {}\n  B: {}\n",
                                 time, worst->name, offender.id, offender.text_a, offender.text_b);
}

class Comparison {
 public:
  Comparison(const Inputs& inputs, SuiteResult& result)
      : inputs_(inputs),
        criteria_(inputs.criteria),
        result_(result),
        pairs_(std::min(inputs.a.snapshots.size(), inputs.b.snapshots.size())),
        whole_noise_(std::ranges::all_of(inputs.noise, [&](const Run& run) {
          return run.snapshots.size() == inputs.a.snapshots.size();
        })) {}

  void judge_runs() {
    const Run &a = inputs_.a, &b = inputs_.b;
    result_.add_check(
        "snapshots",
        fmt::format("Snapshots that only one has; A has {} and B {}", a.snapshots.size(),
                    b.snapshots.size()),
        std::abs(static_cast<double>(std::ssize(a.snapshots) - std::ssize(b.snapshots))),
        {0, "Exact: a run that stopped early does not agree."});
    std::vector<std::string> unfinished;
    for (const Run* run : {&a, &b}) {
      if (!run->unfinished.empty()) unfinished.push_back(run->unfinished);
      if (const std::string others = run->other_files(); !others.empty()) left_out_.insert(others);
    }
    if (criteria_.ignores("finished"))
      left_out_.insert("whether the runs have finished, by --ignore");
    if (!unfinished.empty()) {
      result_.attempt("finished", [&] {
        throw RunError("{}; to judge what there is so far, add --ignore finished",
                       fmt::join(unfinished, ", and "));
      });
    }
    if (pairs_ > 1 && !whole_noise_) {
      result_.attempt("earlier_values", [] {
        throw NotApplicable(
            "a run of the noise has other snapshots than A, so only the last ones' values are "
            "judged");
      });
    }
    for (std::size_t k = 0; k < pairs_; ++k) judge_snapshots(k);
    if (differs_in_values_)
      result_.overview +=
          "Runs that are chaotic differ by more than rounding: judge them with --noise RUN...\n";
  }

  void judge_statistics(const std::vector<std::string>& overrides, const Runner& runner) {
    result_.attempt("statistics", [&] {
      const snapshot::Header& target = last_.front().header;
      std::vector<Statistics> all;
      for (const Snapshot& snapshot : last_) {
        const std::string name = all.size() < 2 ? std::string(1, "ab"[all.size()])
                                                : fmt::format("noise-{}", all.size() - 1);
        Statistics& statistics = all.emplace_back(summarise_particles(snapshot, target, criteria_));
        // The analysis takes all types.
        if (!criteria_.types.empty()) continue;
        add_analysis(runner.analyse(Build::kCpu, name, snapshot.name(),
                                    analysis_settings(last_.front(), snapshot, overrides)),
                     statistics);
      }
      compare::judge_statistics(all[0], all[1], {all.begin() + 2, all.end()}, criteria_.tolerance,
                                result_);
    });
    // Without --noise the statistics are only drawn, so a failure to make them is no fault.
    if (Check& last = result_.checks.back(); last.name == "statistics" && inputs_.noise.empty())
      last.skipped = std::exchange(last.error, {});
  }

  [[nodiscard]] const std::vector<std::string>& too_wide() const { return too_wide_; }

  void list_what_was_left_out() {
    if (left_out_.empty()) return;
    TextTable& table =
        result_.tables.emplace_back(TextTable{"Left out", {{"What was not judged"}}});
    for (const std::string& line : left_out_) {
      table.rows.push_back({line});
      result_.overview += fmt::format("Left out: {}\n", line);
    }
  }

 private:
  [[nodiscard]] Snapshot open(const fs::path& file) const {
    return open_for_comparison(file, criteria_, inputs_.declared);
  }

  /// Stars, and the fields of a model, may be missing from the early snapshots of a run.
  void judge_snapshots(std::size_t k) {
    const bool last = k + 1 == pairs_, chaotic = !inputs_.noise.empty();
    const std::string prefix = pairs_ > 1 ? fmt::format("{}.", k) : "";
    Snapshot a = open(inputs_.a.snapshots[k]), b = open(inputs_.b.snapshots[k]);
    align(a.header, b.header);
    fmt::print("comparing {} with {}\n", a.name(), b.name());
    if (last) criteria_.require_matches(a, b);
    Differences found = find_differences(a, b, criteria_);
    left_out_.merge(found.left_out);
    check_headers(found, prefix, result_);
    if (!last && found.fields.empty() && found.missing_fields.empty() &&
        found.missing_particles.empty())
      return;
    // In the last snapshot, the noise band judges the mass.
    const bool excused = chaotic && excuse_star_formation(a, b, found);
    check_completeness(found, prefix, result_);
    if (excused && !last) check_baryon_mass(a, b, criteria_.tolerance, prefix, result_);
    for (const FieldDifference& field : found.fields) {
      if (!chaotic || field.as_bytes) check_field(field, prefix, result_);
    }
    tabulate(found, a.header.time, result_);
    if (last) last_ = {a, b};
    if (!chaotic) {
      note_worst(found, a.header.time, result_);
      differs_in_values_ |= found.worst() != nullptr;
    } else if (last || whole_noise_) {
      too_wide_ = judge_fields(found, noise_beside(a, k, last), last ? "" : prefix,
                               whole_noise_ ? pairs_ : 1, result_);
    }
  }

  std::vector<NoiseRun> noise_beside(const Snapshot& a, std::size_t k, bool last) {
    std::vector<NoiseRun> noise;
    for (const Run& run : inputs_.noise) {
      const fs::path& file = whole_noise_ ? run.snapshots[k] : run.snapshots.back();
      Snapshot member = open(file);
      snapshot::Header reference = a.header;
      align(reference, member.header);
      if (last) last_.push_back(member);
      if (snapshot::identity_of(file) == snapshot::identity_of(a.name())) continue;
      Differences found = find_differences(a, member, criteria_);
      excuse_star_formation(a, member, found);
      noise.push_back({file.string(), std::move(found)});
    }
    return noise;
  }

  const Inputs& inputs_;
  const Criteria& criteria_;
  SuiteResult& result_;
  std::size_t pairs_;
  bool whole_noise_;  ///< Every run of the noise has as many snapshots as A.
  bool differs_in_values_ = false;
  std::vector<Snapshot> last_;         ///< Of A, B and the noise.
  std::vector<std::string> too_wide_;  ///< The fields of the last pair that no limit could judge.
  std::set<std::string> left_out_;
};

}  // namespace

Inputs Inputs::of(const Request& request) {
  const Criteria criteria = Criteria::of(request.criteria, kRoundingTolerance);
  Inputs inputs{criteria,
                declarations_in(request.overrides),
                Run::at(request.a, criteria),
                Run::at(request.b, criteria),
                {}};
  std::set<fs::path> distinct;
  for (const fs::path& path : request.noise) {
    const Run& run = inputs.noise.emplace_back(Run::at(path, criteria));
    const fs::path& file = run.snapshots.back();
    if (!run.unfinished.empty()) throw InputError("--noise: {}", run.unfinished);
    if (!distinct.insert(snapshot::identity_of(file)).second)
      throw InputError("--noise names {} twice", file.string());
    if (snapshot::identity_of(file) == snapshot::identity_of(inputs.b.snapshots.back()))
      throw InputError("--noise has {}, which is to be judged against it", file.string());
  }
  if (!distinct.empty() && distinct.size() < kFewestNoiseRuns)
    throw InputError("--noise needs {} runs or more, and eight make a useful band",
                     kFewestNoiseRuns);
  return inputs;
}

std::vector<fs::path> Inputs::files() const {
  std::vector<fs::path> all = a.snapshots;
  all.insert(all.end(), b.snapshots.begin(), b.snapshots.end());
  for (const Run& run : noise) all.insert(all.end(), run.snapshots.begin(), run.snapshots.end());
  return all;
}

SuiteResult judge(const Request& request, const Inputs& inputs, const Runner& runner) {
  SuiteResult result;
  result.name = kResultName;
  result.setup = {{"A", request.a.string()}, {"B", request.b.string()}};
  for (const auto& [option, typed] : {std::pair("--tolerance", &request.criteria.tolerances),
                                      {"--absolute", &request.criteria.absolutes}}) {
    if (!typed->empty())
      result.notes.push_back(
          fmt::format("Limits set by the user: {} {}.", option, fmt::join(*typed, ",")));
  }
  Comparison comparison(inputs, result);
  comparison.judge_runs();
  if (!inputs.noise.empty() || !request.out.empty())
    comparison.judge_statistics(request.overrides, runner);
  if (!inputs.noise.empty()) check_power(comparison.too_wide(), result);
  comparison.list_what_was_left_out();
  return result;
}

}  // namespace parallax::suites::compare
