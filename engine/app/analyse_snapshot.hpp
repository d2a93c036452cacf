#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace parallax::run {

/// Analyses a GADGET-family snapshot. Keys that `overrides` leaves out come from its header.
void analyse_snapshot(const std::filesystem::path& path, const std::vector<std::string>& overrides);

}  // namespace parallax::run
