#include "suites/scaling/scaling.hpp"

#include "suites/dmo_box/box.hpp"
#include "suites/harness/exact_leg.hpp"
#include "suites/launch/site_launcher.hpp"
#include "suites/scaling/campaign.hpp"

namespace parallax::suites::scaling {
namespace {

Request request_of(const SuiteOptions& options) {
  Request request;
  request.size = options.size;
  request.seed = options.seed;
  request.repeats = options.repeats;
  request.site = options.site;
  request.code = options.code;
  if (options.threads) request.threads = {*options.threads};
  if (options.ranks) {
    for (int ranks = 1; ranks < *options.ranks; ranks *= 2) request.ranks.push_back(ranks);
    request.ranks.push_back(*options.ranks);
  }
  return request;
}

/// A small box, on several ranks where they can start.
void check_exact_on_ranks(const SuiteOptions& options, Engines engines, SuiteResult& result) {
  engines.ranks = options.ranks.value_or(2);
  engines.threads = options.threads.value_or(1);
  for (const Build build : kBuilds) {
    if (objection_to_ranks(options.site, engines.programs[build])) engines.ranks = 1;
  }
  dmo_box::Box box = dmo_box::box_of_size("smoke").at_most(kSmallestSide);
  box.seed = options.seed;
  result.setup.emplace_back("Exact leg", fmt::format("{}³ particles from z = 63 to 3; ranks: {}",
                                                     box.side, engines.ranks));
  const std::filesystem::path ic =
      engines.make_ic(Build::kCpu, "exact-ic", box.recipe(dmo_box::kStartRedshift, kWmap7.sigma8));
  check_exact_leg(engines, {ic, box.run_until(0.25)}, result);
}

class Scaling : public Suite {
 public:
  [[nodiscard]] std::string name() const override { return kSuiteName; }

  void validate(const SuiteOptions& options) const override { designs_of(request_of(options)); }

  [[nodiscard]] bool skips_what_cannot_start() const override { return true; }

  void run(const SuiteOptions& options, const Engines& engines,
           SuiteResult& result) const override {
    Request request = request_of(options);
    request.programs = engines.programs;
    const std::filesystem::path folder = engines.folder.parent_path();
    const Campaign campaign = plan_campaign(request, runs_in(folder));
    start_jobs(campaign, request.site, folder, false);
    wait_for_jobs(campaign.plan, folder);
    collect(campaign.plan, folder, result);
    if (!options.code) check_exact_on_ranks(options, engines, result);
  }
};

}  // namespace

std::unique_ptr<Suite> make_suite() { return std::make_unique<Scaling>(); }

}  // namespace parallax::suites::scaling
