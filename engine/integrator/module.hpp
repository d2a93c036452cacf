#pragma once

#include <map>
#include <string>

#include "engine/integrator/step.hpp"

namespace parallax::run {

/// One of the two half kicks of a step.
struct HalfKick {
  const Step& step;
  double (TimeLine::*interval)(int bin, Force force) const;
  const char* stage;

  [[nodiscard]] float factor(int bin, Force force) const {
    return static_cast<float>((step.time_line.*interval)(bin, force));
  }

  /// The kick factors of the active bins; the others are zero.
  [[nodiscard]] KickFactors factors(Force force) const {
    KickFactors factors{};
    for (int bin = step.time_line.level(); bin <= step.deepest_bin; ++bin)
      factors[bin] = factor(bin, force);
    return factors;
  }
};

/// What the modules have spent on one step, on this rank.
struct StepCost {
  std::int64_t interactions = 0;
  double work = 0;                               ///< In gravity's pair interactions.
  std::map<std::string, std::string> columns{};  ///< For each of `ModuleConfig::step_columns`.
};

struct LogRow {
  std::string file, text;
};

/// A part of the physics, with its state. Its stages are functions of its own, which
/// engine/app/stages.cpp puts in order. The integrator calls the functions below on every module,
/// in the order in which they were made, and on all ranks together.
class Module {
 public:
  explicit Module(Step& step) : step_(step) { step.modules.push_back(this); }
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  virtual ~Module() = default;

  /// Logs what it will do.
  virtual void announce() const {}

  /// At the start of each step, once the active particles are known.
  virtual void plan() {}

  /// Kicks what is due, by its own forces.
  virtual void kick(const HalfKick& /*half*/) {}

  /// Sets or deepens bins for the steps that begin now. The particles have chosen theirs, and the
  /// closing kick has been checked.
  virtual void limit_step() {}

  /// A row for its `ModuleConfig::log`, or nothing. All particles are in step.
  [[nodiscard]] virtual std::optional<LogRow> log_row() const { return {}; }

  /// At the end of each step.
  virtual void summarise(StepCost& /*cost*/) const {}

  /// Saves or loads all that its next step depends on, beside the particles' fields.
  virtual void exchange(Archive& /*archive*/) {}

 protected:
  Step& step_;
};

}  // namespace parallax::run
