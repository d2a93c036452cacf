#include "suites/problems/scaling/campaign.hpp"

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>

#include "base/errors.hpp"
#include "suites/harness/runner/files/own_files.hpp"
#include "suites/problems/scaling/queue.hpp"
#include "suites/problems/scaling/summary.hpp"

namespace parallax::suites::scaling {
namespace {

bool is_due(const JobState& state, bool retry_failed) {
  return state.phase == JobState::kNew || (retry_failed && state.phase == JobState::kFailed);
}

int count_queued_jobs(const Plan& plan, Queue& queue) {
  std::set<std::string> queued;
  for (const Study& study : plan.studies) {
    for (const Point& point : study.points) {
      for (const std::string& job : {point.input, point.truth, point.job}) {
        if (!job.empty() && queue.state_of(job).phase == JobState::kQueued) queued.insert(job);
      }
    }
  }
  return static_cast<int>(queued.size());
}

void describe(const Plan& plan, SuiteResult& result) {
  const std::map<std::string, std::string> states{
      {"early", "A box of dark matter at the resolution of Magneticum Box1a/mr, from z = 63"},
      {"clustered", "A box of dark matter at the resolution of Magneticum Box1a/mr, from z = 0"},
      {"own", "The user's configuration"}};
  for (const Study& study : plan.studies) {
    result.setup.emplace_back(
        study.name,
        states.at(study.state) + (study.kind == "weak" ? ", which grows with the cores" : ""));
  }
  result.setup.emplace_back("Launcher", plan.launcher);
  result.setup.emplace_back(
      "Node", fmt::format("{} cores{}", plan.node.cores,
                          plan.node.gpus > 0 ? fmt::format(" and {} GPUs", plan.node.gpus) : ""));
}

}  // namespace

void print_jobs(const Campaign& campaign, const Site& site, const std::filesystem::path& folder,
                bool retry_failed, bool from_scratch) {
  Queue queue(runs_in(folder));
  int jobs = 0;
  double node_hours = 0;
  for (const Job& job : campaign.jobs) {
    if (!from_scratch && !is_due(queue.state_of(job.script.name), retry_failed)) continue;
    ++jobs;
    node_hours += site.nodes_for(job.script.layout) * job.script.minutes_at(site) / 60.0;
    fmt::print("==> {}{} <==\n{}\n", job.script.name,
               job.input.empty() ? "" : ", after " + job.input, to_bash(job.script, site));
  }
  for (const Study& study : campaign.plan.studies) {
    for (const Point& point : study.points) {
      if (!point.skipped.empty()) fmt::print("{} is skipped: {}\n", point.name(), point.skipped);
    }
  }
  fmt::print("{} of {} jobs would start. ", jobs, campaign.jobs.size());
  if (site.launcher == LauncherKind::kSlurm) {
    fmt::print("They request {:.2f} node-hours.\n", node_hours);
  } else {
    fmt::print("They run one after the other, and request no node-hours.\n");
  }
}

void start_jobs(const Campaign& campaign, const Site& site, const std::filesystem::path& folder,
                bool retry_failed) {
  make_own_folder(runs_in(folder));
  write_plan(folder / kPlanFile, campaign.plan);
  Queue queue(runs_in(folder));
  for (const Job& job : campaign.jobs) {
    if (is_due(queue.state_of(job.script.name), retry_failed)) queue.start(job, site);
  }
}

void wait_for_jobs(const Plan& plan, const std::filesystem::path& folder) {
  constexpr int kPatience = 10;  // Unanswered questions in a row; a busy controller drops some.
  Queue queue(runs_in(folder));
  int announced = 0, unanswered = 0;
  for (double pause = 0.5;; pause = std::min(30.0, 1.1 * pause)) {
    try {
      queue.refresh();
      const int queued = count_queued_jobs(plan, queue);
      if (queued == 0) return;
      if (queued != announced) fmt::print("waiting for {} job{}\n", queued, queued == 1 ? "" : "s");
      announced = queued;
      unanswered = 0;
    } catch (const RunError&) {
      if (++unanswered == kPatience) throw;
    }
    std::fflush(stdout);
    std::this_thread::sleep_for(std::chrono::duration<double>(pause));
  }
}

void collect(const Plan& plan, const std::filesystem::path& folder, SuiteResult& result) {
  Queue queue(runs_in(folder));
  describe(plan, result);
  const Summary summary = summarise(plan, judge_points(plan, queue, result));
  result.scaling = summary.dump(-1, ' ', false, Summary::error_handler_t::replace);
  result.overview = overview_of(summary);
  write_summary_tables(folder, summary);
}

void require_no_queued_jobs(const std::filesystem::path& folder) {
  if (const int queued = Queue(runs_in(folder)).count_queued(); queued > 0) {
    throw InputError("Slurm still holds {} of the jobs in {}; wait for them, or cancel them",
                     queued, folder.string());
  }
}

}  // namespace parallax::suites::scaling
