#pragma once

namespace parallax {

/// A flat universe of matter and a cosmological constant.
struct CosmologicalParameters {
  double omega_m;
  double omega_b;
  double h;
};

}  // namespace parallax
