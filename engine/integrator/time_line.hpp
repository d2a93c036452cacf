#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/archive.hpp"
#include "base/cosmology.hpp"

namespace parallax::run {

inline constexpr int kBins = 31;
inline constexpr int kMaxLongSteps = 1 << 26;

/// Gravity acts over dt / a, and gas forces, like the drift, over dt / a^2.
enum class Force : std::uint8_t { kGravity, kGas };

/// Integer time, anchored on the start and the longest step. Steps of bin b end at the multiples
/// of the longest step over 2^b, and at every stop, where all particles are in step.
class TimeLine {
 public:
  /// `stops` are increasing; the last is the end.
  TimeLine(const Expansion& expansion, double start, double longest_step,
           std::vector<double> stops);

  /// Moves on to the end of the current step of `bin`.
  void advance(int bin);

  /// The shallowest active bin: all deeper ones are active too. It is 0 when all bins are.
  [[nodiscard]] int level() const;
  [[nodiscard]] int level_after(int bin) const;  ///< What `level` would be after `advance(bin)`.

  /// The scale factor, or the time.
  [[nodiscard]] double time() const;
  [[nodiscard]] const Expansion& expansion() const { return expansion_; }
  [[nodiscard]] double longest_step() const { return longest_step_; }

  /// The longest step as an interval of time, at the present rate of expansion.
  [[nodiscard]] double longest_interval() const {
    return longest_step_ / expansion_.line_rate(time());
  }
  [[nodiscard]] bool finished() const { return now_ == stop_ticks_.back(); }
  [[nodiscard]] double fraction_done() const;

  /// The stops that have been reached with this step.
  [[nodiscard]] std::span<const double> stops_reached() const;

  /// The kick factors of the half steps that end and begin now. For a bin that is not active, they
  /// run from the middle of its step to now and back, and one is negative.
  [[nodiscard]] double closing_kick(int bin, Force force = Force::kGravity) const;
  [[nodiscard]] double opening_kick(int bin, Force force = Force::kGravity) const;

  /// The drift factor since the start of the step that is under way, or ends now.
  [[nodiscard]] double drift_in_step(int bin) const { return drift_since(step_begin(bin)); }

  /// The time by which all steps under way have ended: the next stop, or the end of a longest step.
  struct Horizon {
    double time;
    bool at_stop;
  };
  [[nodiscard]] Horizon horizon() const;

  void exchange(Archive& archive) { archive.value("time.now", now_); }

  using Tick = std::int64_t;
  [[nodiscard]] Tick now() const { return now_; }
  [[nodiscard]] double drift_since(Tick then) const;
  [[nodiscard]] double kick_since(Tick then) const;  ///< Of gravity.

  /// The integral of a dt, over which heat diffuses in comoving coordinates; by the midpoint rule.
  [[nodiscard]] double diffusion_since(Tick then) const;

 private:
  [[nodiscard]] double line(double tick) const;
  [[nodiscard]] Tick step_begin(int bin) const;
  [[nodiscard]] Tick step_end(int bin) const;
  [[nodiscard]] double kick(Force force, double tick, double ticks) const;

  Expansion expansion_;
  double start_;
  double longest_step_;
  std::vector<double> stops_;
  std::vector<Tick> stop_ticks_;
  Tick now_ = 0;
};

}  // namespace parallax::run
