#include "suites/harness/measures/particles.hpp"
#include "suites/problems/cluster/checks.hpp"

namespace parallax::suites::cluster {
namespace {

constexpr double kCoarseExactEnd = 0.3;

Experiment conducting_cluster(Context& context) {
  const Cluster cluster = Cluster::of_size(context.options.size);
  Experiment experiment = cluster.main_zoom(context, cluster.evolution());
  context.describe("Physics",
                   "Gravity, SPH, and a third of Spitzer's conduction with saturation; WMAP7");
  const ParentHalo parent = ParentHalo::of(experiment.runs->problem().ic);
  const auto truth = [parent](const Runs& runs, Build build, SuiteResult& result) {
    check_halo(io::read_snapshot(runs[build].snapshots.back()), parent, build, result);
  };
  const auto agreement = [parent, seed = context.options.seed](const Runs& runs,
                                                               SuiteResult& result) {
    check_against_noise(runs, parent, seed, result);
  };
  experiment.measures = {{truth, agreement, "evolution"}};
  if (cluster.coarse) experiment.exact_end = kCoarseExactEnd;
  return experiment;
}

Experiment cluster_without_conduction(Context& context) {
  // The slope is fitted from about 200 kpc/h outwards. A softening that reaches that far steepens
  // it, so the spline's support stays within half of that.
  constexpr double kMostSoftening = 35;
  Cluster cluster = Cluster::of_size(context.options.size);
  cluster.softening = std::min(cluster.softening, kMostSoftening);
  Settings settings = cluster.evolution();
  settings["conduction.spitzer_fraction"] = 0.0;
  Experiment experiment = cluster.zoom(context, "{}-no-conduction", settings);
  const auto truth = [cluster](const Runs& runs, Build build, SuiteResult& result) {
    if (build == Build::kGpu && cluster.coarse) return;  // The smoke size has no time for it.
    check_entropy(read_with_gas(runs[build].snapshots.back()), ParentHalo::of(runs.problem().ic),
                  build, result);
  };
  experiment.measures = {{.truth = truth, .part = "entropy_slope"}};
  if (cluster.coarse) experiment.exact_end = kCoarseExactEnd;
  return experiment;
}

const Registration kNonradiativeCases(std::vector<Case>{
    {"cluster-nonrad", "cluster", conducting_cluster, 1},
    {"cluster-nonrad", "no-conduction", cluster_without_conduction, 2}});

}  // namespace
}  // namespace parallax::suites::cluster
