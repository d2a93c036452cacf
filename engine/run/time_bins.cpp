#include "engine/run/time_bins.hpp"

#include "engine/domain/world.hpp"
#include "engine/exec/reduce.hpp"

namespace parallax::run {
namespace {

struct AssignBins {
  static constexpr const char* kName = "assign bins";
  static constexpr Index kWork = 4;
  Selection active;
  StepCriterion criterion;
  gravity::Softening softening;
  GasCriterion gas_criterion;
  exec::View<const GasState> gas;
  exec::View<const BaryonState> baryons;
  exec::View<const Vec3f> short_acceleration, mesh_acceleration;
  exec::View<const std::uint8_t> type;
  exec::View<const std::uint64_t> id;
  exec::View<std::uint8_t> bin;

  PARALLAX_KERNEL BinResult operator()(Index j) const {
    const LocalIndex i = active[j];
    const float acceleration = exec::sqrt(norm2(short_acceleration[i] + mesh_acceleration[i]));
    const float length = softening.of(type[i]);
    int next = length > 0 ? criterion.bin(acceleration, length) : criterion.level;
    if (type[i] == kGasType) next = exec::max(next, gas_criterion.bin(gas[i]));
    if (type[i] == kBlackHoleType && baryons.size() > 0)
      next = exec::max(next, static_cast<int>(baryons[i].hole.bin));
    bin[i] = static_cast<std::uint8_t>(next);
    if (next < kBins) return {next, {}};
    return {next, {id[i], true}};
  }
};

double longest_in_time(const TimeLine& time_line) {
  return time_line.longest_step() / time_line.expansion().line_rate(time_line.time());
}

}  // namespace

StepCriterion StepCriterion::at(const TimeLine& time_line, double accuracy) {
  const double a = time_line.expansion().scale_factor(time_line.time());
  const double longest = longest_in_time(time_line);
  return {static_cast<float>(longest * longest / (2 * accuracy * a * a * a)), time_line.level()};
}

GasCriterion GasCriterion::at(const TimeLine& time_line, const HydroConfig& config) {
  const double a = time_line.expansion().scale_factor(time_line.time());
  return {static_cast<float>(longest_in_time(time_line) / (a * a * config.courant)),
          static_cast<float>(config.facts().support_per_h),
          static_cast<float>(exec::max(config.mhd ? config.cleaning : 1, 1.0) / 2)};
}

BinResult assign_bins(Particles& particles, Selection active, const StepCriterion& criterion,
                      const gravity::Softening& softening, const GasCriterion& gas_criterion) {
  return domain::merged(exec::reduce(
      active.count, AssignBins{active, criterion, softening, gas_criterion, particles.gas.view(),
                               particles.baryons.view(), particles.short_acceleration.view(),
                               particles.mesh_acceleration.view(), particles.type.view(),
                               particles.id.view(), particles.bin.view()}));
}

}  // namespace parallax::run
