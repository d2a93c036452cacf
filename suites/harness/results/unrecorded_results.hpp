#pragma once

#include <filesystem>

// Version 0.1.0 listed only the top entries of a folder of results, in .parallax-output.
namespace parallax::suites {

/// Records the files that such results name themselves: in analysis.json, in report.md, in the
/// stamps of runs and in run.json, and those of a study's jobs.
void record_unrecorded_results(const std::filesystem::path& folder);

/// Throws InputError if they hold a file that may be either Parallax's or the user's.
void require_all_recorded(const std::filesystem::path& folder);

/// Removes the old list. Call it after its results have been removed.
void forget_unrecorded_results(const std::filesystem::path& folder);

}  // namespace parallax::suites
