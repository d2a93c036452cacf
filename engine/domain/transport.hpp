#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

// What world.hpp and route.hpp are built on, with MPI or without. Nothing here but `start` is
// called in a run on one rank.
//
// No call blocks without listening for a failure elsewhere. A rank that fails tells rank 0, where
// the call under way throws that error; when rank 0 has reported it, it ends the others.
namespace parallax::domain {

struct Place {
  int rank = 0;
  int ranks = 1;
  int rank_on_node = 0;
  int sharing_cores = 1;             ///< The ranks that may run on the same cores as this one.
  bool reads_device_memory = false;  ///< Whether messages may start and end on a GPU.
  std::string library = "none";
};

struct SendCount {
  int rank;
  std::int64_t count;
};

namespace transport {

/// `launched` is the number of ranks that a launcher says it started.
Place start(std::optional<int> launched);
void finish();

/// Does not return. On rank 0 the message has been reported, and on others it is sent there.
[[noreturn]] void fail(int status, const std::string& message);

/// Sets `later` to the merger of `earlier` and itself.
using Merge = void (*)(const void* earlier, void* later);

void merge(void* value, std::size_t bytes, Merge merge);
void sum(std::span<double> values);
void sum_before(std::span<std::uint64_t> values);
void broadcast(std::span<std::byte> bytes);

/// Tells other ranks what they will get, and returns what this one will, in any order.
std::vector<SendCount> announce(const std::vector<SendCount>& outgoing);

/// Messages of any size. Those between two ranks must be posted in the same order on both.
class Messages {
 public:
  Messages();
  ~Messages();
  void send(int rank, const std::byte* bytes, std::size_t size);
  void receive(int rank, std::byte* bytes, std::size_t size);
  void wait_for_receives();
  void wait();

 private:
  struct Requests;
  std::unique_ptr<Requests> requests_;
};

}  // namespace transport
}  // namespace parallax::domain
