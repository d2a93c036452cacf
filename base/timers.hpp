#pragma once

#include <chrono>
#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace parallax {

using TimePoint = std::chrono::steady_clock::time_point;

/// A place in the device's queue. The next wait for the device fills in when it was reached.
using QueueMark = std::optional<TimePoint>;

/// What a back end that queues its work adds to every measurement of time.
struct TimerHooks {
  void (*wait)() = nullptr;  ///< Waits for all queued work; free if there is none.
  std::shared_ptr<const QueueMark> (*mark)() = nullptr;  ///< Marks the queued work; null if none.
  void (*enter)(const std::string& scope) = nullptr;
  void (*leave)() = nullptr;
};

inline TimerHooks& timer_hooks() {
  static TimerHooks installed;
  return installed;
}

/// Reads the host's clock, whatever the device is doing.
class HostStopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  TimePoint start_ = std::chrono::steady_clock::now();
};

/// Waits for the device before it reads the clock. Inside a step, use a `Timers::Scope`.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    if (timer_hooks().wait != nullptr) timer_hooks().wait();
    return host_.seconds();
  }

 private:
  HostStopwatch host_;
};

/// Nested wall-clock timers, which do not hold up the device. A scope starts and ends when both the
/// host and the device have come that far, so scopes add up to the wall time, and work of the host
/// counts unless it is hidden behind the device's.
class Timers {
  struct Boundary {
    TimePoint host = std::chrono::steady_clock::now();
    std::shared_ptr<const QueueMark> device =
        timer_hooks().mark != nullptr ? timer_hooks().mark() : nullptr;

    [[nodiscard]] bool is_known() const { return device == nullptr || device->has_value(); }
    [[nodiscard]] TimePoint passed() const;
  };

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
    Boundary start_;
  };

  Timers() = default;
  Timers(const Timers&) = delete;
  Timers& operator=(const Timers&) = delete;

  /// Books time that was measured elsewhere under the innermost open scope.
  void add(std::string_view name, double seconds);

  /// The whole tree; the root holds the time since construction. Waits for any queued work.
  Node& root();

  /// The innermost open scope, with the times of those that ended inside it. Waits for queued work.
  Node& current();

 private:
  struct Interval {
    Node* node;
    Boundary start, end;
  };

  void book_known();
  void settle();

  Node root_{.name = "run", .calls = 1, .children = {}};
  Node* open_ = &root_;
  std::vector<Interval> unbooked_;
  HostStopwatch stopwatch_;
};

}  // namespace parallax
