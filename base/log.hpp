#pragma once

#include <fmt/core.h>

#include <string>
#include <utility>
#include <vector>

/// A front for spdlog, whose headers do not compile for a GPU.
namespace parallax::logging {

/// From here on nothing is written, as another rank does that.
void silence();

void write_info(const std::string& message);
void write_warning(const std::string& message);

/// All of this process so far, each once, for the files that record them.
const std::vector<std::string>& warnings();

template <class... Args>
void info(fmt::format_string<Args...> message, Args&&... args) {
  write_info(fmt::format(message, std::forward<Args>(args)...));
}

/// Goes to stderr, the first time.
template <class... Args>
void warn(fmt::format_string<Args...> message, Args&&... args) {
  write_warning(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace parallax::logging
