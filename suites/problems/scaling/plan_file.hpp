#pragma once

#include <filesystem>

#include "suites/problems/scaling/plan.hpp"

namespace parallax::suites::scaling {

inline constexpr const char* kPlanFile = "plan.json";

void write_plan(const std::filesystem::path& file, const Plan& plan);

/// Throws InputError if the file is missing, damaged or of another version.
Plan read_plan(const std::filesystem::path& file);

}  // namespace parallax::suites::scaling
