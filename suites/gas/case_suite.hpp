#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "suites/gas/experiment.hpp"
#include "suites/harness/suite.hpp"

namespace parallax::suites::gas {

enum class Size { kSmoke, kDefault, kLarge, kPaper };

/// What a case runs with, and where it reports.
struct Bench {
  Size size;
  std::uint32_t seed;
  const Engines& engines;
  SuiteResult& result;

  [[nodiscard]] std::optional<double> tube_aspect() const {
    return engines.code != nullptr ? engines.code->tube_aspect : std::nullopt;
  }

  /// For a problem that has no published size, `paper` is `large`.
  template <class T>
  [[nodiscard]] T by_size(const T& smoke, const T& standard, const T& large) const {
    return size == Size::kSmoke ? smoke : size == Size::kDefault ? standard : large;
  }
};

struct Case {
  std::string name;
  std::function<Experiment(const Bench&)> judge;  ///< Returns its main experiment.
  bool by_default = true;
};

/// A suite of separate problems, which `--case` chooses among. The first that runs also shows the
/// device, whether runs repeat, and the times.
std::unique_ptr<Suite> make_case_suite(std::string name, std::vector<Case> cases);

}  // namespace parallax::suites::gas
