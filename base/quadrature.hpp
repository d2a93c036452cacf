#pragma once

#include <gsl/gsl_integration.h>

#include <cstddef>

namespace parallax {

/// Integrates a smooth function from `begin` over `span`: eight-point Gauss-Legendre per piece.
template <class Function>
double integrate(const Function& function, double begin, double span, int pieces = 1) {
  constexpr std::size_t kPoints = 8;
  static const gsl_integration_glfixed_table* const table =
      gsl_integration_glfixed_table_alloc(kPoints);
  const double width = span / pieces;
  double sum = 0;
  for (std::size_t point = 0; point < kPoints; ++point) {
    double offset = 0;
    double weight = 0;
    gsl_integration_glfixed_point(0, 1, point, &offset, &weight, table);
    for (int piece = 0; piece < pieces; ++piece) {
      sum += weight * function(begin + (piece + offset) * width);
    }
  }
  return sum * width;
}

}  // namespace parallax
