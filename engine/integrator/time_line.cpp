#include "engine/integrator/time_line.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace parallax::run {
namespace {

constexpr int kTickBits = 36;  // Ticks in the longest step.
constexpr double kStepsPerTick = 0x1p-36;

TimeLine::Tick ticks_of(int bin) { return TimeLine::Tick{1} << (kTickBits - bin); }

}  // namespace

TimeLine::TimeLine(const Expansion& expansion, double start, double longest_step,
                   std::vector<double> stops)
    : expansion_(expansion), start_(start), longest_step_(longest_step), stops_(std::move(stops)) {
  for (const double stop : stops_) {
    const double steps = (expansion_.to_line(stop) - expansion_.to_line(start_)) / longest_step_;
    stop_ticks_.push_back(std::llround(steps / kStepsPerTick));
  }
}

double TimeLine::line(double tick) const {
  return expansion_.to_line(start_) + tick * kStepsPerTick * longest_step_;
}

std::span<const double> TimeLine::stops_reached() const {
  const auto reached = std::ranges::equal_range(stop_ticks_, now_);
  return std::span(stops_).subspan(reached.begin() - stop_ticks_.begin(), reached.size());
}

double TimeLine::time() const {
  if (const auto reached = stops_reached(); !reached.empty()) return reached.back();
  return now_ == 0 ? start_ : expansion_.to_time(line(static_cast<double>(now_)));
}

int TimeLine::level() const {
  if (!stops_reached().empty()) return 0;
  return std::max(0, kTickBits - std::countr_zero(static_cast<std::uint64_t>(now_)));
}

int TimeLine::level_after(int bin) const {
  TimeLine ahead = *this;
  ahead.advance(bin);
  return ahead.level();
}

double TimeLine::fraction_done() const {
  return finished() ? 1 : static_cast<double>(now_) / static_cast<double>(stop_ticks_.back());
}

TimeLine::Tick TimeLine::step_end(int bin) const {
  return std::min((now_ | (ticks_of(bin) - 1)) + 1, *std::ranges::upper_bound(stop_ticks_, now_));
}

TimeLine::Horizon TimeLine::horizon() const {
  if (finished()) return {time(), true};
  TimeLine ahead = *this;
  ahead.advance(0);
  const std::span<const double> stops = ahead.stops_reached();
  return {stops.empty() ? ahead.time() : stops.front(), !stops.empty()};
}

void TimeLine::advance(int bin) { now_ = step_end(bin); }

TimeLine::Tick TimeLine::step_begin(int bin) const {
  if (now_ == 0) return 0;
  const auto next_stop = std::ranges::lower_bound(stop_ticks_, now_);
  const Tick last_stop = next_stop == stop_ticks_.begin() ? 0 : next_stop[-1];
  return std::max((now_ - 1) & ~(ticks_of(bin) - 1), last_stop);
}

double TimeLine::kick(Force force, double tick, double ticks) const {
  const double span = ticks * kStepsPerTick * longest_step_;
  return force == Force::kGas ? expansion_.drift(line(tick), span)
                              : expansion_.kick(line(tick), span);
}

double TimeLine::closing_kick(int bin, Force force) const {
  const Tick begin = step_begin(bin);
  const double half = static_cast<double>((bin >= level() ? now_ : step_end(bin)) - begin) / 2;
  return kick(force, static_cast<double>(begin) + half, static_cast<double>(now_ - begin) - half);
}

double TimeLine::opening_kick(int bin, Force force) const {
  if (bin < level()) return -closing_kick(bin, force);
  return kick(force, static_cast<double>(now_), static_cast<double>(step_end(bin) - now_) / 2);
}

double TimeLine::drift_since(Tick then) const {
  return expansion_.drift(line(static_cast<double>(then)),
                          static_cast<double>(now_ - then) * kStepsPerTick * longest_step_);
}

double TimeLine::kick_since(Tick then) const {
  return kick(Force::kGravity, static_cast<double>(then), static_cast<double>(now_ - then));
}

double TimeLine::diffusion_since(Tick then) const {
  const double middle = expansion_.to_time(line(static_cast<double>(then + now_) / 2));
  return std::pow(expansion_.scale_factor(middle), 3) * drift_since(then);
}

}  // namespace parallax::run
