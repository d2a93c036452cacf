#include "suites/problems/scaling/outcome.hpp"

#include <algorithm>
#include <cmath>

#include "suites/problems/scaling/accuracy.hpp"

namespace parallax::suites::scaling {
namespace {

class Judge {
 public:
  Judge(const Plan& plan, Queue& queue, SuiteResult& result)
      : plan_(plan), queue_(queue), result_(result) {}

  Outcome judge(const Point& point, const Study& study) {
    if (!point.skipped.empty()) return unfinished(point, {"skipped", point.skipped, "", {}});
    if (const auto obstacle = obstacle_to(point)) return unfinished(point, *obstacle);
    try {
      return judge_runs(point, study);
    } catch (const std::exception& error) {
      return unfinished(point, {"fail", error.what(), point.job, {}});
    }
  }

 private:
  /// The first of the point's jobs that failed, or else the first that is not done.
  std::optional<Outcome> obstacle_to(const Point& point) {
    std::optional<Outcome> waiting;
    for (const std::string& job : {point.input, point.job, point.truth}) {
      const JobState state = queue_.state_of(job);
      const std::string reason = job == point.job ? state.detail : job + ": " + state.detail;
      if (state.phase == JobState::kFailed) {
        return Outcome{"fail", reason, std::filesystem::exists(queue_.log_of(job)) ? job : "", {}};
      }
      if (state.phase != JobState::kDone && !waiting) waiting = {"pending", reason, "", {}};
    }
    return waiting;
  }

  Outcome unfinished(const Point& point, const Outcome& outcome) {
    Check check{point.name(),
                "This point has no runs to judge",
                std::nan(""),
                {std::nan(""), "Every run must finish and leave complete output."},
                ""};
    if (outcome.status == "fail") {
      check.error = outcome.reason;
      if (!outcome.job.empty()) check.error += " (" + queue_.log_of(outcome.job).string() + ")";
    } else {
      check.skipped = outcome.reason;
    }
    result_.pending = result_.pending || outcome.status == "pending";
    result_.checks.push_back(check);
    return outcome;
  }

  Outcome judge_runs(const Point& point, const Study& study) {
    std::vector<RunOutput> runs;
    Evidence evidence{};
    for (int repeat = 1; repeat <= point.repeats; ++repeat) {
      const std::filesystem::path folder = queue_.folder_of(point.job) / run_folder(repeat);
      runs.push_back(read_run_output(folder));
      result_.warnings.add_all(runs.back().warnings, point.name());
      evidence.repeats.push_back(read_digest(folder / kDigestFile));
    }
    const Measurement measurement = measure(runs, point.layout, plan_.node);
    evidence.first = runs.front();
    std::vector<Check> checks = check_accuracy(
        evidence, read_digest(queue_.folder_of(point.truth) / kDigestFile), plan_.limits);
    // The user's run may be long enough for chaos, which no fixed limit allows for.
    if (study.state != "own" && first_sound_.contains(point.input)) {
      checks.push_back(check_trajectories(evidence.repeats[0], first_sound_.at(point.input)));
    }
    for (Check& check : checks) {
      if (plan_.limits.contains(check.name)) result_.used_limits.insert(check.name);
      check.name = point.name() + "." + check.name;
    }
    result_.checks.insert(result_.checks.end(), checks.begin(), checks.end());
    if (const auto failed = std::ranges::find_if(checks, &Check::failed); failed != checks.end()) {
      return {"fail", failed->name + ": " + failed->reason(), point.job, {}};
    }
    first_sound_.try_emplace(point.input, evidence.repeats[0]);
    result_.records.try_emplace(name_of(point.build()), runs.front().record);
    const std::string& shared = measurement.oversubscribed;
    return {"pass",
            !shared.empty()     ? "oversubscribed: " + shared
            : point.repeats < 2 ? "it ran once, as it was expected to be oversubscribed"
                                : "",
            point.job, measurement};
  }

  const Plan& plan_;
  Queue& queue_;
  SuiteResult& result_;
  std::map<std::string, RunDigest> first_sound_;  ///< By the job that made the particles.
};

}  // namespace

Outcomes judge_points(const Plan& plan, Queue& queue, SuiteResult& result) {
  result.stated_limits.insert(plan.limits.begin(), plan.limits.end());
  Judge judge(plan, queue, result);
  Outcomes outcomes;
  for (const Study& study : plan.studies) {
    for (const Point& point : study.points) {
      if (!outcomes.contains(point.name())) outcomes[point.name()] = judge.judge(point, study);
    }
  }
  return outcomes;
}

}  // namespace parallax::suites::scaling
