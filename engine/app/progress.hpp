#pragma once

#include <cstdint>
#include <deque>
#include <ostream>

namespace parallax::run {

/// A bar that redraws itself on a terminal; elsewhere a plain line each 5% or each minute.
class Progress {
 public:
  Progress(std::ostream& out, bool terminal, bool comoving)
      : out_(out), terminal_(terminal), comoving_(comoving) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void update(std::int64_t step, double time, double fraction, double elapsed_seconds);

 private:
  struct Mark {
    double fraction, seconds;
  };

  std::ostream& out_;
  bool terminal_;
  bool comoving_;
  std::deque<Mark> recent_;
  Mark shown_{-1, -1e9};
};

}  // namespace parallax::run
