#pragma once

#include <memory>

#include "suites/harness/suite.hpp"

namespace parallax::suites::dmo_box {

/// A dark-matter-only cosmological box, after section 3.1 of the OpenGadget3 GPU paper.
std::unique_ptr<Suite> make_suite();

}  // namespace parallax::suites::dmo_box
