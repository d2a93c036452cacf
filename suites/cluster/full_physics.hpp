#pragma once

#include <memory>

#include "suites/harness/suite.hpp"

namespace parallax::suites::cluster {

/// The zoom of `cluster-nonrad` with all subgrid physics, and a small problem for each model.
std::unique_ptr<Suite> make_full_physics_suite();

}  // namespace parallax::suites::cluster
