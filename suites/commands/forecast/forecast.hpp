#pragma once

#include <string>

#include "suites/harness/case.hpp"

namespace parallax::suites::forecast {

/// The nodes, memory, disk and hours that a suite would need on the site, and how they were
/// estimated.
std::string describe(const std::string& suite, const SuiteOptions& options);

/// Warns if the disk has less room than whole suites are estimated to need, and throws InputError
/// if it has under half of that.
void require_disk(const std::vector<Suite>& suites, const SuiteOptions& options,
                  const std::filesystem::path& out);

}  // namespace parallax::suites::forecast
