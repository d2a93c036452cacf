#pragma once

#include <fmt/core.h>

#include <string>
#include <utility>
#include <vector>

/// A front for spdlog, whose headers do not compile for a GPU.
namespace parallax::logging {

/// Stops this process from printing, for when another rank does the logging.
void silence();

void write_info(const std::string& message);
void write_warning(const std::string& message);

/// The distinct warnings of this process so far, for the files that record them.
const std::vector<std::string>& warnings();

template <class... Args>
void info(fmt::format_string<Args...> message, Args&&... args) {
  write_info(fmt::format(message, std::forward<Args>(args)...));
}

/// Prints a warning to stderr, unless the same one has been given before.
template <class... Args>
void warn(fmt::format_string<Args...> message, Args&&... args) {
  write_warning(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace parallax::logging
