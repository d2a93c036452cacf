#include <omp.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "reference/ewald.hpp"
#include "suites/harness/measures/force_errors.hpp"
#include "suites/harness/measures/particles.hpp"
#include "suites/harness/measures/power_spectrum.hpp"
#include "suites/harness/runner/launch/site_launcher.hpp"
#include "suites/harness/runner/runner.hpp"
#include "suites/tests/fixtures.hpp"
#include "suites/tests/outside/reference_data.hpp"

// A 64^3 box of 50 Mpc/h that GADGET-4 evolved from z = 63 to 0. Its files are in Mpc/h.
namespace parallax::suites {
namespace {

constexpr double kSofteningMpc = 0.03;
constexpr const char* kInitial = "gadget4_box64/ic.hdf5";
constexpr const char* kFinal = "gadget4_box64/snapshot_z0.hdf5";

io::ParticleSet read_in_kpc(const std::string& name) {
  io::ParticleSet snapshot = read_in_id_order(outside_file(name));
  for (double& side : snapshot.header.box) side *= kKpcPerMpc;
  for (auto& position : snapshot.particles.coordinates) {
    for (double& x : position) x *= kKpcPerMpc;
  }
  return snapshot;
}

void expect_ewald_matches(const std::string& particle_file, const std::string& force_file) {
  const io::ParticleSet snapshot = read_in_id_order(outside_file(particle_file));
  const io::ParticleArrays& particles = snapshot.particles;
  const auto rows = read_outside_rows(force_file);
  std::vector<std::size_t> targets(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto id = static_cast<std::uint64_t>(rows[i].at(0));
    targets[i] = std::ranges::lower_bound(particles.ids, id) - particles.ids.begin();
  }
  const auto found =
      reference::ewald_accelerations({particles.coordinates,
                                      {particles.masses.begin(), particles.masses.end()},
                                      std::vector(particles.size(), kSofteningMpc)},
                                     snapshot.header.box, targets);
  constexpr double kG = kGravity / kKpcPerMpc;
  std::vector<double> errors(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::vector<double>& row = rows[i];
    errors[i] = std::hypot(kG * found[i][0] - row.at(1), kG * found[i][1] - row.at(2),
                           kG * found[i][2] - row.at(3)) /
                std::hypot(row[1], row[2], row[3]);
  }
  fmt::print("Ewald sum against {}: median {:.2g}, largest {:.2g}\n", force_file,
             quantile(errors, 0.5), largest_magnitude(errors));
  // The stored accelerations are themselves confirmed to 2e-6.
  EXPECT_LT(largest_magnitude(errors), 4e-6);
}

/// CTest sets the variable if the engines have MPI.
std::vector<int> rank_counts() {
  return std::getenv("PARALLAX_MPIEXEC") != nullptr ? std::vector{1, 2, 3, 7} : std::vector{1};
}

class Gadget4Box : public testing::Test {
 protected:
  [[nodiscard]] RunOutput run(Build build, int ranks, const std::string& ic,
                              Settings settings) const {
    settings["cosmology.omega_m"] = 0.308;
    settings["cosmology.omega_b"] = 0.0482;
    settings["cosmology.h"] = 0.678;
    settings["gravity.softening"] = kSofteningMpc;
    const Runner runner{&launcher_,
                        {PARALLAX_CPU_PROGRAM, PARALLAX_GPU_PROGRAM},
                        folder_.path(),
                        std::max(1, omp_get_max_threads() / ranks),
                        ranks};
    RunOutput output = runner.run(build, fmt::format("{}-{}", name_of(build), ranks),
                                  outside_file(ic), std::move(settings));
    EXPECT_EQ(output.hardware.ranks, ranks);
    return output;
  }

  void expect_force_errors(const std::string& file, double median, double percentile_99) const {
    const io::ParticleSet input = read_in_kpc(file);
    const ForceSample exact = sample_exact_forces(input, kSofteningMpc * kKpcPerMpc, 20'000, 1);
    for (const Build build : kBuilds) {
      for (const int ranks : rank_counts()) {
        const RunOutput output =
            run(build, ranks, file,
                {{"time.end", input.header.time},
                 {"output.extra_fields", std::vector<std::string>{"Acceleration"}}});
        const auto errors =
            force_errors(read_in_id_order(output.snapshots.back()).particles, exact);
        fmt::print(
            "{} build, {} ranks, {}: force error {:.4f}% (median), {:.3f}% (99th percentile)\n",
            name_of(build), ranks, file, 100 * quantile(errors, 0.5), 100 * quantile(errors, 0.99));
        EXPECT_LE(quantile(errors, 0.5), median);
        EXPECT_LE(quantile(errors, 0.99), percentile_99);
      }
    }
  }

  void expect_final_spectrum(Build build, int ranks = 1) const {
    constexpr int kMesh = 256;
    const RunOutput output = run(build, ranks, kInitial, {{"time.end", 1.0}});
    const PowerSpectrum ours = measure_spectrum(io::read_snapshot(output.snapshots.back()), kMesh);
    const auto differences =
        relative_differences(ours.power, measure_spectrum(read_in_kpc(kFinal), kMesh).power);
    const auto largest_below = [&](double k_mpc) {
      const auto shells = std::ranges::lower_bound(ours.k, k_mpc / kKpcPerMpc) - ours.k.begin();
      return largest_magnitude({differences.begin(), differences.begin() + shells});
    };
    fmt::print("{} build, {} ranks, {:.0f} s: P(k) / GADGET-4's - 1, in per cent, at k in h/Mpc\n",
               name_of(build), ranks, output.seconds);
    for (std::size_t shell = 0; shell < 64; shell += 1 + shell / 8) {
      fmt::print("{:8.2f}{:+8.2f}\n", ours.k[shell] * kKpcPerMpc, 100 * differences[shell]);
    }
    fmt::print("largest: {:.2f}% below k = 2, {:.2f}% below k = 8\n", 100 * largest_below(2),
               100 * largest_below(8));
    EXPECT_LE(largest_below(2), 0.01);
    EXPECT_LE(largest_below(8), 0.03);
  }

 private:
  ScratchFolder folder_;
  SiteLauncher launcher_{read_site({})};
};

TEST(StoredEwaldSum, Early) { expect_ewald_matches(kInitial, "gadget4_box64/forces_ic.txt"); }

TEST(StoredEwaldSum, Late) { expect_ewald_matches(kFinal, "gadget4_box64/forces_z0.txt"); }

TEST_F(Gadget4Box, EarlyForces) { expect_force_errors(kInitial, 0.0025, 0.015); }

TEST_F(Gadget4Box, LateForces) { expect_force_errors(kFinal, 0.0006, 0.009); }

TEST_F(Gadget4Box, FinalSpectrumOfCpuBuild) { expect_final_spectrum(Build::kCpu); }

// The slow tests take minutes each. `ctest --preset slow` runs them.
TEST_F(Gadget4Box, SlowFinalSpectrumOfGpuBuild) { expect_final_spectrum(Build::kGpu); }

class Gadget4BoxOnRanks : public Gadget4Box, public testing::WithParamInterface<int> {};

TEST_P(Gadget4BoxOnRanks, SlowFinalSpectrumOfCpuBuild) {
  expect_final_spectrum(Build::kCpu, GetParam());
}

TEST_P(Gadget4BoxOnRanks, SlowFinalSpectrumOfGpuBuild) {
  expect_final_spectrum(Build::kGpu, GetParam());
}

INSTANTIATE_TEST_SUITE_P(, Gadget4BoxOnRanks, testing::Values(2, 3, 7),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace parallax::suites
