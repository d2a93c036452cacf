#pragma once

#include <deque>
#include <vector>

#include "execute/kernel.hpp"

namespace simulator {

/// Work runs as soon as it is queued, but the host must not learn of that before it waits. All
/// streams share this one queue.
class Queue {
 public:
  /// Each piece of work has a number, from 1 on.
  void add_work() { ++queued_; }
  u64 queued() const { return queued_; }
  bool is_complete(u64 work) const { return work <= completed_; }

  /// Makes the last work a download. `to` holds wrong bytes until the host waits for it.
  void defer_download(u8* to, std::vector<u8> bytes);
  /// The last work is an upload from pinned memory, which must not change until the host waits.
  void watch_upload(u8* from, std::size_t bytes);
  /// What the device would find at `from` after the downloads that are queued.
  std::vector<u8> read_host(const u8* from, std::size_t bytes) const;

  /// Both return whether the host had to wait. Only `complete` delivers the pending downloads.
  bool block();
  bool complete(u64 work);

 private:
  struct Transfer {
    u64 work = 0;
    u8* host = nullptr;
    std::vector<u8> bytes;
    bool is_upload = false;
  };

  u64 queued_ = 0, waited_for_ = 0, completed_ = 0;
  std::deque<Transfer> transfers_;
};

}  // namespace simulator
