#include "engine/app/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

namespace parallax::run {
namespace {

constexpr int kBarWidth = 20;

std::string clock_text(double seconds) {
  const auto whole = std::llround(std::min(seconds, 1e9));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

Progress::~Progress() {
  if (terminal_ && shown_.fraction >= 0) out_ << '\n' << std::flush;
}

void Progress::update(std::int64_t step, double time, double fraction, double elapsed_seconds) {
  // Steps slow down as matter clusters, so the pace is that of the last few per cent.
  if (recent_.empty() || fraction - recent_.back().fraction >= 0.01)
    recent_.push_back({fraction, elapsed_seconds});
  if (recent_.size() > 5) recent_.pop_front();

  const double waited = elapsed_seconds - shown_.seconds;
  const bool due = terminal_ ? waited > 0.1 : waited > 60 || fraction - shown_.fraction >= 0.05;
  if (!due && fraction < 1) return;
  shown_ = {fraction, elapsed_seconds};

  const Mark& from = recent_.front();
  const double left =
      (1 - fraction) * (elapsed_seconds - from.seconds) / (fraction - from.fraction);
  const std::string text = fmt::format(
      "{:3.0f}%  {} = {:<9.4g} step {:<6} {} left", std::floor(100 * fraction),
      comoving_ ? "a" : "t", time, step, fraction > from.fraction ? clock_text(left) : "-:--:--");
  if (terminal_) {
    const std::string filled(static_cast<std::size_t>(fraction * kBarWidth), '#');
    out_ << fmt::format("\r[{:-<{}}] {}\x1b[K", filled, kBarWidth, text) << std::flush;
  } else {
    out_ << text << '\n' << std::flush;
  }
}

}  // namespace parallax::run
