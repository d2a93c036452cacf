#include "suites/commands/bisect/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"

namespace parallax::suites::bisect {
namespace {

constexpr std::int64_t kLongestSpan = 1024;

struct Duel {
  const Side& a;
  const Side& b;
  double tolerance;

  struct Round {
    std::optional<Finding> parted;  ///< By this step at the latest.
    bool finished;
  };

  [[nodiscard]] std::optional<Finding> by_hashes(std::int64_t step) const {
    const auto first = a.hashes(), second = b.hashes();
    const auto [one, other] = std::ranges::mismatch(first, second);
    if (one == first.end() && other == second.end())
      return first_among_outputs(a.folder(), b.folder(), step);
    const Side::StageHash& at = one != first.end() ? *one : *other;
    return Finding{at.step, at.stage, std::stod(at.time),
                   "its hashes differed once, but not when it was repeated: suspect a race"};
  }

  [[nodiscard]] Round run_to(std::int64_t step, const std::string& trace) const {
    const Side::Outcome first = a.run_to(step, trace), second = b.run_to(step, trace);
    const std::string failure = first.failure.empty() ? second.failure : first.failure;
    const bool hashed = trace == "trace.hashes=true";
    std::optional<Finding> parted =
        hashed ? by_hashes(step) : first_among_dumps(a.folder(), b.folder(), tolerance);
    const bool placed = parted && parted->step;
    if (!placed && !first.failure.empty() && !second.failure.empty())
      throw RunError("both fail, and agree until then: {}", failure);
    if (!placed && (parted || !failure.empty()))
      parted = Finding{step, "unknown", NAN, parted ? parted->cause : ""};
    if (parted && !failure.empty() && (!placed || !parted->cause.empty())) parted->cause = failure;
    if (!parted && first.last_step < 0)
      throw RunError("the programs left no record of their steps");
    return {parted, first.finished && second.finished};
  }

  [[nodiscard]] Round probe(std::int64_t step) const {
    fmt::print("running both to step {}\n", step);
    Round round = run_to(step, tolerance == 0 ? "trace.hashes=true" : "trace.dumps=step");
    if (round.parted || round.finished) return round;
    a.keep_checkpoint();
    b.keep_checkpoint();
    return round;
  }
};

}  // namespace

std::optional<Finding> find_first_difference(const Side& a, const Side& b, double tolerance) {
  const Duel duel{a, b, tolerance};
  std::int64_t agreed = -1;
  std::optional<Finding> parted;
  for (std::int64_t span = 1; !parted; span = std::min(2 * span, kLongestSpan)) {
    const Duel::Round round = duel.probe(agreed + span);
    if (!round.parted && round.finished) return {};
    parted = round.parted;
    if (!parted) agreed += span;
  }
  while (*parted->step - agreed > 1) {
    const bool placed = tolerance == 0 && parted->stage != kOutputStage;
    const std::int64_t step = placed ? *parted->step - 1 : (agreed + *parted->step) / 2;
    const Duel::Round round = duel.probe(step);
    if (round.parted) {
      parted = round.parted;
    } else {
      agreed = step;
    }
  }
  const std::optional<Finding> in_detail = duel.run_to(*parted->step, "trace.dumps=stages").parted;
  return in_detail && in_detail->stage != "unknown" ? in_detail : parted;
}

}  // namespace parallax::suites::bisect
