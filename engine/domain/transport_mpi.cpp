#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "base/errors.hpp"
#include "engine/domain/transport.hpp"
#include "engine/domain/transport_mpi_gpu.hpp"

namespace parallax::domain::transport {
namespace {

constexpr std::size_t kLargestMessage = std::size_t{1} << 30;  // MPI counts in int.

// Announcements alternate, since a rank may start the next round while another still ends this one.
enum Tag : std::uint8_t { kAlarm, kData, kEvenAnnouncement, kOddAnnouncement };

struct Alarm {
  int status;
  std::array<char, 2000> message;
};

struct State {
  int rank = 0;
  int ranks = 1;
  Alarm alarm{};
  MPI_Request alarm_request = MPI_REQUEST_NULL;
  bool odd_round = false;
  Merge merge = nullptr;
  MPI_Op merge_op = MPI_OP_NULL;
} state;

[[noreturn]] void leave(int status) {
  std::fflush(nullptr);
  std::_Exit(status);  // MPI_Finalize would wait for what can no longer come.
}

[[noreturn]] void obey_alarm(int sender) {
  if (state.rank != 0) leave(state.alarm.status);
  if (state.alarm.status == kExitBadInput) throw InputError("{}", state.alarm.message.data());
  throw RunError("{} (on rank {})", state.alarm.message.data(), sender);
}

void wait_for(MPI_Request& request) {
  if (request == MPI_REQUEST_NULL) return;
  std::array both{request, state.alarm_request};
  int done = 0;
  MPI_Status status;
  MPI_Waitany(2, both.data(), &done, &status);
  request = both[0];
  state.alarm_request = both[1];
  if (done == 1) obey_alarm(status.MPI_SOURCE);
}

void check_alarm() {
  int rang = 0;
  MPI_Status status;
  MPI_Test(&state.alarm_request, &rang, &status);
  if (rang != 0) obey_alarm(status.MPI_SOURCE);
}

/// Calls post(offset, count) for each piece that one MPI call can take.
template <class Post>
void in_pieces(std::size_t size, std::size_t element_bytes, const Post& post) {
  const std::size_t largest = kLargestMessage / element_bytes;
  for (std::size_t offset = 0; offset < size; offset += largest)
    post(offset, static_cast<int>(std::min(largest, size - offset)));
}

template <class Start>
void complete(const Start& start) {
  MPI_Request request = MPI_REQUEST_NULL;
  start(&request);
  wait_for(request);
}

void apply_merge(void* earlier, void* later, int* /*count*/, MPI_Datatype* /*type*/) {
  state.merge(earlier, later);
}

void find_place_on_node(Place& place) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &place.rank_on_node);
  int neighbours = 0;
  MPI_Comm_size(node, &neighbours);
  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  std::vector<cpu_set_t> all(neighbours);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, node);
  place.sharing_cores = static_cast<int>(
      std::ranges::count_if(all, [&](const cpu_set_t& other) { return CPU_EQUAL(&own, &other); }));
  MPI_Comm_free(&node);
}

std::string library_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string version = text.data();
  return version.substr(0, version.find_first_of(",\n"));
}

}  // namespace

Place start(std::optional<int> launched) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &state.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &state.ranks);
  if (state.ranks == 1) {
    MPI_Finalize();
    if (!launched) return {};
    throw InputError(
        "started on {} ranks, but MPI sees only this one: use the launcher of the MPI that this "
        "program was built with, or srun --mpi=pmix",
        *launched);
  }
  Place place{.rank = state.rank,
              .ranks = state.ranks,
              .reads_device_memory = reads_device_memory(),
              .library = library_version()};
  find_place_on_node(place);
  MPI_Op_create(apply_merge, /*commute=*/0, &state.merge_op);
  MPI_Irecv(&state.alarm, sizeof(Alarm), MPI_BYTE, state.rank == 0 ? MPI_ANY_SOURCE : 0, kAlarm,
            MPI_COMM_WORLD, &state.alarm_request);
  return place;
}

void finish() {
  complete([](MPI_Request* request) { MPI_Ibarrier(MPI_COMM_WORLD, request); });
  MPI_Cancel(&state.alarm_request);
  MPI_Wait(&state.alarm_request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}

void fail(int status, const std::string& message) {
  Alarm alarm{status, {}};
  if (state.rank == 0) {
    std::fflush(nullptr);
    for (int rank = 1; rank < state.ranks; ++rank)
      MPI_Send(&alarm.status, sizeof alarm.status, MPI_BYTE, rank, kAlarm, MPI_COMM_WORLD);
    leave(status);
  }
  message.copy(alarm.message.data(), alarm.message.size() - 1);
  MPI_Request sent = MPI_REQUEST_NULL;
  MPI_Isend(&alarm, sizeof alarm, MPI_BYTE, 0, kAlarm, MPI_COMM_WORLD, &sent);
  MPI_Request_free(&sent);
  MPI_Wait(&state.alarm_request, MPI_STATUS_IGNORE);
  leave(state.alarm.status);
}

// As one element, under an operation that does not commute, so that ranks merge in their order.
void merge(void* value, std::size_t bytes, Merge merge) {
  state.merge = merge;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(static_cast<int>(bytes), MPI_BYTE, &type);
  MPI_Type_commit(&type);
  complete([&](MPI_Request* request) {
    MPI_Iallreduce(MPI_IN_PLACE, value, 1, type, state.merge_op, MPI_COMM_WORLD, request);
  });
  MPI_Type_free(&type);
}

void sum(std::span<double> values) {
  in_pieces(values.size(), sizeof(double), [&](std::size_t offset, int count) {
    complete([&](MPI_Request* request) {
      MPI_Iallreduce(MPI_IN_PLACE, &values[offset], count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD,
                     request);
    });
  });
}

void sum_before(std::span<std::uint64_t> values) {
  const std::vector<std::uint64_t> own(values.begin(), values.end());
  complete([&](MPI_Request* request) {
    MPI_Iscan(own.data(), values.data(), static_cast<int>(own.size()), MPI_UINT64_T, MPI_SUM,
              MPI_COMM_WORLD, request);
  });
  for (std::size_t i = 0; i < own.size(); ++i) values[i] -= own[i];
}

void broadcast(std::span<std::byte> bytes) {
  in_pieces(bytes.size(), 1, [&](std::size_t offset, int count) {
    complete([&](MPI_Request* request) {
      MPI_Ibcast(&bytes[offset], count, MPI_BYTE, 0, MPI_COMM_WORLD, request);
    });
  });
}

// The non-blocking consensus of Hoefler, Siebert & Lumsdaine (2010): its cost follows the number of
// neighbours, and the logarithm of the ranks.
std::vector<SendCount> announce(const std::vector<SendCount>& outgoing) {
  state.odd_round = !state.odd_round;
  const int tag = state.odd_round ? kOddAnnouncement : kEvenAnnouncement;
  std::vector<MPI_Request> sends(outgoing.size());
  for (std::size_t i = 0; i < outgoing.size(); ++i)
    MPI_Issend(&outgoing[i].count, 1, MPI_INT64_T, outgoing[i].rank, tag, MPI_COMM_WORLD,
               &sends[i]);

  std::vector<SendCount> incoming;
  MPI_Request barrier = MPI_REQUEST_NULL;
  for (int all_sent = 0, all_heard = 0; all_heard == 0; check_alarm()) {
    int arrived = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &arrived, &status);
    if (arrived != 0) {
      SendCount& peer = incoming.emplace_back(SendCount{status.MPI_SOURCE, 0});
      MPI_Recv(&peer.count, 1, MPI_INT64_T, peer.rank, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (all_sent != 0) {
      MPI_Test(&barrier, &all_heard, MPI_STATUS_IGNORE);
    } else {
      MPI_Testall(static_cast<int>(sends.size()), sends.data(), &all_sent, MPI_STATUSES_IGNORE);
      if (all_sent != 0) MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    }
  }
  return incoming;
}

struct Messages::Requests {
  std::vector<MPI_Request> sends, receives;
};

Messages::Messages() : requests_(new Requests) {}

// After a failure, nothing may arrive in memory that is about to be freed.
Messages::~Messages() {
  for (MPI_Request& request : requests_->receives) {
    if (request != MPI_REQUEST_NULL) MPI_Cancel(&request);
  }
}

void Messages::send(int rank, const std::byte* bytes, std::size_t size) {
  in_pieces(size, 1, [&](std::size_t offset, int count) {
    MPI_Isend(bytes + offset, count, MPI_BYTE, rank, kData, MPI_COMM_WORLD,
              &requests_->sends.emplace_back());
  });
}

void Messages::receive(int rank, std::byte* bytes, std::size_t size) {
  in_pieces(size, 1, [&](std::size_t offset, int count) {
    MPI_Irecv(bytes + offset, count, MPI_BYTE, rank, kData, MPI_COMM_WORLD,
              &requests_->receives.emplace_back());
  });
}

void Messages::wait_for_receives() {
  for (MPI_Request& request : requests_->receives) wait_for(request);
}

void Messages::wait() {
  wait_for_receives();
  for (MPI_Request& request : requests_->sends) wait_for(request);
}

}  // namespace parallax::domain::transport
