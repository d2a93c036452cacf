#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

namespace simulator {

inline constexpr int kStopStatus = 70;

/// Ends the process. An error code could be ignored by the program, as libomptarget ignores some.
template <class... Arguments>
[[noreturn]] void stop(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  fmt::print(stderr, "simulate: {}\n", fmt::format(format, std::forward<Arguments>(arguments)...));
  std::fflush(nullptr);
  _exit(kStopStatus);
}

}  // namespace simulator
