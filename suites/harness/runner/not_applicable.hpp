#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace parallax::suites {

/// Thrown by a part of a suite that does not apply, as to an outside code. It is skipped, with this
/// reason.
class NotApplicable : public std::runtime_error {
 public:
  template <class... Args>
  explicit NotApplicable(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

}  // namespace parallax::suites
