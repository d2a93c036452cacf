#include "suites/gas/case_suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/errors.hpp"
#include "base/suggestion.hpp"
#include "suites/harness/exact_leg.hpp"

namespace parallax::suites::gas {
namespace {

Size size_named(const std::string& name) {
  if (name == "smoke") return Size::kSmoke;
  if (name == "default") return Size::kDefault;
  if (name == "large") return Size::kLarge;
  if (name == "paper") return Size::kPaper;
  throw InputError("there is no size '{}'", name);
}

Problem first_steps_of(const Experiment& experiment) {
  Problem problem = experiment.problem();
  Setting& end = problem.settings.at("time.end");
  end = std::lerp(experiment.start().time, std::get<double>(end), 1.0 / 16);
  problem.settings.erase("output.times");
  return problem;
}

void check_builds(Experiment& experiment, const Engines& engines, SuiteResult& result) {
  for (const Build build : kBuilds) {
    result.attempt(name_of(build) + ".repeatability", [&] {
      result.add_timed_run(build, experiment.run(build));
      if (build == Build::kGpu) check_device(experiment.run(build), result);
      check_repeatability(engines, build, first_steps_of(experiment), result);
    });
  }
  check_exact_leg(engines, experiment.problem(), result);
}

class CaseSuite : public Suite {
 public:
  CaseSuite(std::string name, std::vector<Case> cases)
      : name_(std::move(name)), cases_(std::move(cases)) {}

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] bool has_cases() const override { return true; }

  void validate(const SuiteOptions& options) const override {
    size_named(options.size);
    std::vector<std::string> known(cases_.size());
    std::ranges::transform(cases_, known.begin(), &Case::name);
    for (const std::string& wanted : options.cases) {
      if (std::ranges::count(known, wanted) == 0) {
        throw InputError("{} has no case '{}'; its cases are: {}{}", name_, wanted,
                         fmt::join(known, ", "), suggestion(wanted, {known.begin(), known.end()}));
      }
    }
  }

  void run(const SuiteOptions& options, const Engines& engines,
           SuiteResult& result) const override {
    const Bench bench{size_named(options.size), options.seed, engines, result};
    std::optional<Problem> timed;
    std::vector<std::string> unjudged;
    for (const Case& problem : cases_) {
      const bool named = std::ranges::count(options.cases, problem.name) > 0;
      if (options.cases.empty() ? !problem.by_default : !named) continue;
      const std::size_t earlier = result.checks.size();
      result.attempt(problem.name, [&] {
        Experiment experiment = problem.judge(bench);
        if (timed) return;
        if (engines.code != nullptr) experiment.run(Build::kCpu);  // It may not apply.
        timed = experiment.problem();
        result.setup.emplace_back("Timed run", problem.name);
        check_builds(experiment, engines, result);
      });
      if (named && std::ranges::none_of(std::span(result.checks).subspan(earlier),
                                        [](const Check& check) { return check.skipped.empty(); }))
        unjudged.push_back(problem.name);
    }
    // The other cases must not pass for one that the user asked for.
    if (!unjudged.empty() && result.passed()) {
      result.attempt("cases", [&] {
        throw RunError("--case asks for {}, of which nothing could be judged",
                       fmt::join(unjudged, ", "));
      });
    }
    if (timed) repeat_for_speedup(engines, *timed, options.repeats, result);
  }

 private:
  std::string name_;
  std::vector<Case> cases_;
};

}  // namespace

std::unique_ptr<Suite> make_case_suite(std::string name, std::vector<Case> cases) {
  return std::make_unique<CaseSuite>(std::move(name), std::move(cases));
}

}  // namespace parallax::suites::gas
