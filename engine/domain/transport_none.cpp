#include <cstdlib>

#include "base/errors.hpp"
#include "engine/domain/transport.hpp"

// Without MPI there is one rank, which has nobody to talk to.
namespace parallax::domain::transport {

Place start(std::optional<int> launched) {
  // Every rank would run the whole problem, into the same files.
  if (launched) throw InputError("started on {} ranks, but this build has no MPI", *launched);
  return {};
}

void finish() {}
void fail(int status, const std::string& /*message*/) { std::exit(status); }
void merge(void* /*value*/, std::size_t /*bytes*/, Merge /*merge*/) {}
void sum(std::span<double> /*values*/) {}
void sum_before(std::span<std::uint64_t> /*values*/) {}
void broadcast(std::span<std::byte> /*bytes*/) {}
std::vector<SendCount> announce(const std::vector<SendCount>& /*outgoing*/) { return {}; }

struct Messages::Requests {};

Messages::Messages() = default;
Messages::~Messages() = default;
void Messages::send(int /*rank*/, const std::byte* /*bytes*/, std::size_t /*size*/) {}
void Messages::receive(int /*rank*/, std::byte* /*bytes*/, std::size_t /*size*/) {}
void Messages::wait_for_receives() {}
void Messages::wait() {}

}  // namespace parallax::domain::transport
