#include "suites/problems/dmo_box/observables.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "suites/harness/verdicts/build_checks.hpp"
#include "suites/tests/fixtures.hpp"

namespace parallax::suites::dmo_box {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Agreement : public testing::Test {
 protected:
  /// Observables that all differ from the CPU build's by the fraction `offset`.
  [[nodiscard]] Observables offset_by(double offset) const {
    PowerSpectrum spectrum = box.linear_spectrum(1);
    for (double& power : spectrum.power) power *= 1 + offset;
    const std::vector map(4, 1 + offset);
    return {std::vector(kOutputTimes.size(), spectrum), {map, map}};
  }

  [[nodiscard]] std::vector<std::string> failures(const Observables& gpu, double noise) const {
    std::vector<Observables> ensemble;
    for (const double draw : {-1.4, -1.1, -0.8, -0.6, 0.7, 0.9, 1.0, 1.3}) {
      ensemble.push_back(offset_by(noise * draw));
    }
    const MapFrame frame{{}, 1, 2};
    SuiteResult result;
    check_spectra_agree(box, {offset_by(0), gpu}, ensemble, result);
    check_maps_agree({frame, frame}, {offset_by(0), gpu}, ensemble, result);
    EXPECT_EQ(result.checks.size(), 6U);
    return failed_checks(result);
  }

  Box box = box_of_size("smoke");
};

TEST_F(Agreement, WithoutNoiseThePublishedDifferencesHold) {
  EXPECT_THAT(failures(offset_by(0.9e-4), 0), IsEmpty());
  EXPECT_THAT(failures(offset_by(-1.1e-4), 1e-7),
              ElementsAre("gpu_vs_cpu.spectrum_z9", "gpu_vs_cpu.spectrum_z3",
                          "gpu_vs_cpu.spectrum_z1", "gpu_vs_cpu.spectrum_z0"));
  EXPECT_EQ(failures(offset_by(2.1e-4), 1e-7).size(), 6U);
}

TEST_F(Agreement, NoiseWidensTheLimitsButNotWithoutBound) {
  EXPECT_THAT(failures(offset_by(3e-3), 1e-3), IsEmpty());
  EXPECT_EQ(failures(offset_by(2e-2), 1e-3).size(), 6U);
}

TEST_F(Agreement, OneBadShellFailsOnlyBelowAQuarterOfTheNyquistFrequency) {
  Observables gpu = offset_by(0);
  gpu.spectra[2].power[2] *= 1.001;
  gpu.spectra[3].power[3] *= 1.001;
  gpu.maps[1][0] *= 1.01;
  EXPECT_THAT(failures(gpu, 0),
              ElementsAre("gpu_vs_cpu.spectrum_z1", "gpu_vs_cpu.map_largest_halo"));
}

TEST_F(Agreement, NanFailsInTheGpuRunAndInTheEnsemble) {
  Observables gpu = offset_by(0);
  gpu.spectra[0].power[1] = gpu.maps[0][3] = std::nan("");
  EXPECT_THAT(failures(gpu, 0), ElementsAre("gpu_vs_cpu.spectrum_z9", "gpu_vs_cpu.map_box"));
  EXPECT_EQ(failures(offset_by(0), std::nan("")).size(), 6U);
}

TEST(Energy, IsJudgedAgainstTheLargestSumOfEnergiesAndNeedsTwoRows) {
  RunOutput run;
  run.energy.columns = {{"time", {0.1, 0.5, 1}},
                        {"kinetic", {1, 5, 2}},
                        {"thermal", {0, 2, 0}},
                        {"magnetic", {0, 1, 0}},
                        {"imbalance", {0, -1, 0}}};
  SuiteResult result;
  check_cosmic_energy("cpu.energy", run, {0.005, ""}, result);
  EXPECT_EQ(result.checks.at(0).value, 0.25);
  for (auto& [name, values] : run.energy.columns) values.resize(1);
  check_cosmic_energy("gpu.energy", run, {0.005, ""}, result);
  EXPECT_THAT(failed_checks(result), ElementsAre("cpu.energy", "gpu.energy"));
}

}  // namespace
}  // namespace parallax::suites::dmo_box
