#include "suites/problems/gas/profile.hpp"

#include <fmt/core.h>

#include <cmath>

#include "suites/problems/gas/problem.hpp"

namespace parallax::suites::gas {

void check_convergence(const std::string& problem, Build build, const ErrorSeries& series,
                       const Limit& order, SuiteResult& result) {
  const double coarse = series.resolutions.front();
  const double fine = series.resolutions.back();
  result.add_baseline_check(
      check_name(build, problem, "convergence_" + series.variable),
      fmt::format("L1 error of {} at n = {:g}, over that at n = {:g}", series.variable, fine,
                  coarse),
      series.errors.back() / series.errors.front(),
      {std::pow(coarse / fine, order.value),
       fmt::format("An order of {:g}. {}", order.value, order.basis), idle_error(1)});
  const std::string path = fmt::format("convergence/{}/{}/", problem, series.variable);
  result.add_array(path + "n", series.resolutions);
  result.add_array(path + "order", {order.value});
  result.add_array(path + name_of(build), series.errors);
}

}  // namespace parallax::suites::gas
