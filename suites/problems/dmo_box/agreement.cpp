#include "suites/problems/dmo_box/observables.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "suites/harness/measures/statistics.hpp"

namespace parallax::suites::dmo_box {
namespace {

// Differences between the builds of OpenGadget3, from section 3.1 of its GPU paper.
constexpr double kPublishedSpectrumDifference = 1e-4;
constexpr double kPublishedMapDifference = 2e-4;

Limit published_limit(double figure) {
  return {figure, fmt::format("Published: {:g}% between the builds of OpenGadget3.", 100 * figure)};
}

void check_spectrum(const Box& box, std::size_t output, const PerBuild<Observables>& builds,
                    const std::vector<Observables>& ensemble, SuiteResult& result) {
  const PowerSpectrum& cpu = builds.cpu.spectra.at(output);
  const PowerSpectrum& gpu = builds.gpu.spectra.at(output);
  const std::size_t shells = cpu.below(box.side / 8).k.size();

  std::vector<double> scatter;
  for (const Observables& member : ensemble) {
    const auto row = relative_differences(member.spectra.at(output).power, cpu.power);
    scatter.insert(scatter.end(), row.begin(), row.end());
  }
  std::vector<Limit> limits;
  std::vector<double> allowed(shells);
  for (std::size_t shell = 0; shell < shells; ++shell) {
    std::vector<double> sample;
    for (std::size_t i = shell; i < scatter.size(); i += cpu.k.size()) sample.push_back(scatter[i]);
    limits.push_back(difference_limit(sample, kFalseAlarms / (shells * kOutputTimes.size()),
                                      published_limit(kPublishedSpectrumDifference)));
    allowed[shell] = limits.back().value;
  }

  const std::vector<double> differences = relative_differences(gpu.power, cpu.power);
  const std::size_t worst = worst_beside_limit(differences, allowed);
  const double redshift = 1 / kOutputTimes[output] - 1;
  result.add_noise_check(
      fmt::format("gpu_vs_cpu.spectrum_z{:g}", redshift),
      fmt::format("Relative difference of P(k) at z = {:g} in the worst of {} shells below a "
                  "quarter of the particle Nyquist frequency (k = {:.2f} h/Mpc)",
                  redshift, shells, cpu.k.at(worst) * kKpcPerMpc),
      std::abs(differences.at(worst)), limits.at(worst));

  const std::string path = fmt::format("spectra/{}/", output);
  result.add_array("spectra/k", cpu.k);
  result.add_array(path + "cpu", cpu.power);
  result.add_array(path + "gpu", gpu.power);
  result.add_array(path + "theory", box.linear_spectrum(kOutputTimes[output]).power);
  result.add_array(path + "allowed", allowed);
  result.add_array(path + "ensemble", scatter, cpu.k.size());
}

}  // namespace

void check_spectra_agree(const Box& box, const PerBuild<Observables>& builds,
                         const std::vector<Observables>& ensemble, SuiteResult& result) {
  for (std::size_t output = 0; output < kOutputTimes.size(); ++output) {
    check_spectrum(box, output, builds, ensemble, result);
  }
  result.add_array("spectra/a", {kOutputTimes.begin(), kOutputTimes.end()});
  result.add_array("spectra/nyquist", {std::numbers::pi / box.spacing()});
}

void check_maps_agree(const MapFrames& frames, const PerBuild<Observables>& builds,
                      const std::vector<Observables>& ensemble, SuiteResult& result) {
  constexpr std::array kNames{"box", "largest_halo"};
  constexpr std::array kSubjects{"the box", "the cube around the most massive halo"};
  for (std::size_t map = 0; map < frames.size(); ++map) {
    const std::vector<double>& cpu = builds.cpu.maps[map];
    std::vector<std::vector<double>> members(ensemble.size());
    for (std::size_t i = 0; i < members.size(); ++i) members[i] = ensemble[i].maps[map];
    check_map(fmt::format("gpu_vs_cpu.map_{}", kNames[map]),
              fmt::format("mass of {} at z = 0", kSubjects[map]), builds.gpu.maps[map], cpu,
              members, kFalseAlarms / frames.size(), published_limit(kPublishedMapDifference),
              result);

    const MapFrame& frame = frames[map];
    const std::string path = fmt::format("maps/{}/", kNames[map]);
    result.add_array(path + "centre", {frame.centre.begin(), frame.centre.end()});
    result.add_array(path + "width", {frame.width});
    result.add_array(path + "cpu", cpu, frame.pixels);
    result.add_array(path + "gpu", builds.gpu.maps[map], frame.pixels);
    result.add_array(path + "perturbed", ensemble.at(0).maps[map], frame.pixels);
  }
}

}  // namespace parallax::suites::dmo_box
