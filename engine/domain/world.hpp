#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <type_traits>
#include <vector>

#include "base/ranks.hpp"
#include "base/timers.hpp"
#include "engine/domain/transport.hpp"

/// The ranks of a run. Every rank must make the calls that involve others, in the same order.
namespace parallax::domain {

const Place& place();
inline int rank() { return place().rank; }
inline int ranks() { return place().ranks; }
inline bool alone() { return ranks() == 1; }

/// Rank 0 writes the logs and the small files.
inline bool leads() { return rank() == 0; }

/// Joins the other ranks, if a launcher started any, and returns the exit status of `action`. An
/// error on any rank ends them all, with its status and one message.
int run_together(const std::function<int()>& action);

/// For the readers and writers of `base`.
const Ranks& all_ranks();

struct Traffic {
  std::int64_t bytes_sent = 0;
  double wait_seconds = 0;  ///< For other ranks, and for messages.
};

/// Of this rank, so far.
Traffic& traffic();

/// The lifetime of this object is counted as time spent waiting. The device works on meanwhile.
class Waiting {
 public:
  explicit Waiting(std::size_t bytes_sent = 0) {
    traffic().bytes_sent += static_cast<std::int64_t>(bytes_sent);
  }
  Waiting(const Waiting&) = delete;
  Waiting& operator=(const Waiting&) = delete;
  ~Waiting() { traffic().wait_seconds += stopwatch_.seconds(); }

 private:
  HostStopwatch stopwatch_;
};

/// Folds the values of all ranks, in their order, by combine(T& earlier, const T& later), which
/// must capture nothing.
template <class T, class Combine>
  requires std::is_trivially_copyable_v<T>
T folded(T value, Combine /*combine*/) {
  if (alone()) return value;
  const Waiting waiting(sizeof value);
  transport::merge(&value, sizeof value, [](const void* earlier, void* later) {
    T first, second;  // MPI's buffers may have any alignment.
    std::memcpy(&first, earlier, sizeof first);
    std::memcpy(&second, later, sizeof second);
    Combine()(first, second);
    std::memcpy(later, &first, sizeof first);
  });
  return value;
}

/// For the results of `exec::reduce`, and their like.
template <class Result>
Result merged(const Result& own) {
  return folded(own, [](Result& all, const Result& next) { all.merge(next); });
}

template <class T>
T total(T own) {
  return folded(own, [](T& all, const T& next) { all += next; });
}

template <class T>
T greatest(T own) {
  return folded(own, [](T& all, const T& next) { all = next > all ? next : all; });
}

/// For a flag, or for each bit of a word.
template <class T>
T anywhere(T own) {
  return folded(own, [](T& all, const T& next) { all |= next; });
}

/// Returns when all ranks have come this far.
inline void meet() { anywhere(false); }

/// Element by element.
void add_up(std::span<double> values);

/// For records that are made of doubles.
template <class Record>
void add_up_records(std::span<Record> records) {
  add_up({reinterpret_cast<double*>(records.data()), records.size_bytes() / sizeof(double)});
}

/// Element by element, over the ranks before this one.
void add_up_before(std::span<std::uint64_t> values);

/// Gives every rank the list of rank 0.
template <class List>
void broadcast(List& values) {
  if (alone()) return;
  std::size_t size = values.size();
  const Waiting waiting(leads() ? size * sizeof values[0] : 0);
  transport::broadcast(std::as_writable_bytes(std::span(&size, 1)));
  values.resize(size);
  transport::broadcast(std::as_writable_bytes(std::span(values)));
}

}  // namespace parallax::domain
