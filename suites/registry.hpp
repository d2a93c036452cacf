#pragma once

#include <memory>
#include <string>
#include <vector>

#include "suites/harness/suite.hpp"

namespace parallax::suites {

/// The suites with these names, or all if none is given. Throws InputError for an unknown name.
std::vector<std::unique_ptr<Suite>> select_suites(const std::vector<std::string>& names);

}  // namespace parallax::suites
