#include <gmock/gmock.h>

#include "suites/harness/driver.hpp"
#include "suites/harness/verdicts/build_checks.hpp"
#include "suites/problems/dmo_box/cases.hpp"
#include "suites/problems/dmo_box/observables.hpp"
#include "suites/tests/fixtures.hpp"

// The CPU engine stands in for a faulty GPU build, by running with settings that the suite did not
// ask for. Each check must notice.
namespace parallax::suites::dmo_box {
namespace {

using testing::ElementsAre;
using testing::IsSupersetOf;

class FaultyLauncher : public Launcher {
 public:
  [[nodiscard]] ExitStatus run(const Command& command) const override {
    Command changed = command;
    const std::string& mode = command.arguments.front();
    const std::string& fault = mode == "--make-ic"   ? ic_fault
                               : mode == "--analyse" ? analysis_fault
                                                     : run_fault;
    const bool strikes =
        only_on_threads.empty() || command.environment.at("OMP_NUM_THREADS") == only_on_threads;
    if (command.program == kFaulty && strikes && !fault.empty()) {
      changed.arguments.insert(changed.arguments.end(), {"--set", fault});
    }
    changed.program = PARALLAX_CPU_PROGRAM;
    return LocalLauncher().run(changed);
  }

  static constexpr const char* kFaulty = "faulty";
  std::string ic_fault;
  std::string run_fault;
  std::string analysis_fault;
  std::string only_on_threads;
};

class PlantedFault : public testing::Test {
 protected:
  PlantedFault() { box.force_targets = 1000; }

  [[nodiscard]] std::filesystem::path make_ic(const Box& of) const {
    return runner.make_ic(Build::kCpu, "ic", of.recipe(kStartRedshift, kWmap7.sigma8));
  }

  /// Applies the first `measures` of a case.
  void judge(Experiment (*setup)(const Box&, Context&), const Box& of, std::size_t measures = 3) {
    Context context(options, runner, result);
    Experiment experiment = setup(of, context);
    experiment.measures.resize(measures);
    apply_measures("case", experiment, result);
  }

  SuiteOptions options;
  ScratchFolder folder;
  FaultyLauncher launcher;
  Runner runner{&launcher, {"sound", FaultyLauncher::kFaulty}, folder.path(), 1};
  Box box = box_of_size("smoke");
  Box small_box = box.at_most(16);
  SuiteResult result;
};

TEST_F(PlantedFault, Sigma8SlightlyHigh) {
  launcher.ic_fault = "spectrum.sigma8=0.811";
  judge(initial_spectrum, box);
  EXPECT_THAT(failed_checks(result), ElementsAre("gpu.initial_first_order"));
}

TEST_F(PlantedFault, InitialPowerOfAnotherRedshift) {
  launcher.ic_fault = "ic.redshift=60.0";
  judge(initial_spectrum, box);
  EXPECT_THAT(failed_checks(result),
              ElementsAre("gpu.initial_spectrum", "gpu.initial_first_order"));
}

TEST_F(PlantedFault, StepsFarTooLong) {
  launcher.run_fault = "time.max_step=0.5";
  judge(linear_growth, box);
  EXPECT_THAT(failed_checks(result), ElementsAre("gpu.linear_growth"));
}

TEST_F(PlantedFault, SofteningFarTooLarge) {
  launcher.run_fault = "gravity.softening=600.0";
  judge(plane_wave, box);
  EXPECT_THAT(failed_checks(result),
              ElementsAre("gpu.plane_wave_displacement", "gpu.plane_wave_velocity"));
}

TEST_F(PlantedFault, NoShortRangeForce) {
  launcher.run_fault = "gravity.method=\"pm\"";
  judge(forces, box, 1);
  EXPECT_THAT(failed_checks(result),
              ElementsAre("gpu.force_median_z63", "gpu.force_p99_z63",
                          "gpu_vs_cpu.force_median_z63", "gpu_vs_cpu.force_worst_z63"));
}

TEST_F(PlantedFault, ABuildThatStopsLeavesTheOtherJudged) {
  launcher.run_fault = "no.such_key=1";
  judge(forces, box, 1);
  EXPECT_THAT(failed_checks(result), ElementsAre("gpu.force_z63", "gpu_vs_cpu.force_z63"));
  EXPECT_EQ(result.checks.size(), 4U);
  EXPECT_THAT(result.checks.back().reason(), testing::HasSubstr("exited with status 2"));
}

TEST_F(PlantedFault, NoSmallTimeBins) {
  launcher.run_fault = "time.accuracy=10.0";
  judge(evolved_box, small_box);
  EXPECT_THAT(failed_checks(result),
              IsSupersetOf({"gpu.energy", "gpu_vs_cpu.spectrum_z0", "gpu_vs_cpu.map_box"}));
}

TEST_F(PlantedFault, SofteningFarTooLargeInHaloes) {
  launcher.run_fault = "gravity.softening=100.0";
  judge(forces, small_box);
  EXPECT_THAT(failed_checks(result),
              IsSupersetOf({"gpu.force_median_z0", "gpu.force_p99_z0", "gpu_vs_cpu.force_median_z0",
                            "gpu_vs_cpu.force_worst_z0"}));
}

TEST_F(PlantedFault, HaloesBlurredBySoftening) {
  launcher.run_fault = "gravity.softening=600.0";
  judge(evolved_box, box.at_most(24));  // The small box has too few haloes for a narrow band.
  EXPECT_THAT(failed_checks(result),
              IsSupersetOf({"gpu_vs_cpu.halo_members", "gpu_vs_cpu.halo_masses",
                            "gpu_vs_cpu.halo_positions", "gpu_vs_cpu.map_largest_halo"}));
}

TEST_F(PlantedFault, SmallHaloesLostToSoftening) {
  launcher.run_fault = "gravity.softening=600.0";
  const std::filesystem::path ic = make_ic(box);
  for (const Build build : kBuilds) {
    const RunOutput run = runner.run(build, name_of(build), ic, box.run_until(1));
    check_mass_function(
        box, find_groups(runner, build, name_of(build) + "-groups", run.snapshots.back()), build,
        result);
  }
  EXPECT_THAT(failed_checks(result), ElementsAre("gpu.mass_function"));
}

TEST_F(PlantedFault, LinksSlightlyTooLong) {
  const Box wider = box.at_most(24);  // In the small box, no link may be that near its limit.
  const RunOutput run = runner.run(Build::kCpu, "box", make_ic(wider), wider.run_until(1));
  launcher.analysis_fault = "analysis.linking_factor=0.202";
  check_group_finders_agree(runner, run.snapshots.back(), result);
  EXPECT_THAT(failed_checks(result), ElementsAre("gpu_vs_cpu.group_finder"));
  EXPECT_GT(result.checks.at(0).value, 0);
}

TEST_F(PlantedFault, AResultThatDependsOnTheThreads) {
  launcher.run_fault = "time.max_step=0.02499";
  launcher.only_on_threads = "2";
  const Runs runs(runner, "{}", {make_ic(small_box), small_box.run_until(1.2 * kStartTime)});
  for (const Build build : kBuilds)
    check_repeatability(name_of(build) + ".repeatability", runs, build, result);
  EXPECT_THAT(failed_checks(result), ElementsAre("gpu.repeatability"));
}

}  // namespace
}  // namespace parallax::suites::dmo_box
