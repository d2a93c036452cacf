#pragma once

#include <chrono>
#include <cstdint>
#include <list>
#include <string>
#include <string_view>

namespace parallax {

/// What a back end may add to every measurement of time.
struct TimerHooks {
  void (*wait)() = nullptr;  ///< For the device, before a clock is read.
  void (*enter)(const std::string& scope) = nullptr;
  void (*leave)() = nullptr;
};

inline TimerHooks& timer_hooks() {
  static TimerHooks installed;
  return installed;
}

/// Never stops ahead of the device.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    if (timer_hooks().wait != nullptr) timer_hooks().wait();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Nested wall-clock timers.
class Timers {
 public:
  struct Node {
    std::string name;
    double seconds = 0;
    std::int64_t calls = 0;
    std::list<Node> children;

    /// The child of this name, made on first use.
    Node& operator[](std::string_view child_name);
  };

  /// Times its own lifetime, as a child of the innermost open scope.
  class Scope {
   public:
    Scope(Timers& timers, std::string_view name);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Timers& timers_;
    Node* parent_;
    Stopwatch stopwatch_;
  };

  Timers() = default;
  Timers(const Timers&) = delete;
  Timers& operator=(const Timers&) = delete;

  /// Books time that was measured elsewhere under the innermost open scope.
  void add(std::string_view name, double seconds);

  /// The whole tree; the root holds the time since construction.
  Node& root();

  /// The innermost open scope, with the times of all that have ended inside it.
  Node& current() { return *open_; }

 private:
  Node root_{.name = "run", .calls = 1, .children = {}};
  Node* open_ = &root_;
  Stopwatch stopwatch_;
};

}  // namespace parallax
