#pragma once

#include <gsl/gsl_integration.h>

#include <functional>
#include <memory>

namespace parallax::reference {

/// Gauss-Legendre quadrature of a smooth function.
inline double integrate(std::function<double(double)> integrand, double from, double to,
                        std::size_t points) {
  const std::unique_ptr<gsl_integration_glfixed_table, void (*)(gsl_integration_glfixed_table*)>
      table(gsl_integration_glfixed_table_alloc(points), gsl_integration_glfixed_table_free);
  const gsl_function function{
      [](double x, void* self) { return (*static_cast<decltype(integrand)*>(self))(x); },
      &integrand};
  return gsl_integration_glfixed(&function, from, to, table.get());
}

}  // namespace parallax::reference
