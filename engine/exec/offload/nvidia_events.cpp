#include "engine/exec/offload/nvidia_events.hpp"

#include <utility>
#include <vector>

namespace parallax::exec::nvidia::events {
namespace {

bool unmarked_work = false;
std::vector<std::shared_ptr<QueueMark>> open_marks;  ///< Since the last wait.
std::vector<cudaEvent_t> reused_events;              ///< Mark i has event i.

cudaEvent_t record_event(std::size_t number) {
  if (number == reused_events.size()) cudaEventCreate(&reused_events.emplace_back());
  cudaEventRecord(reused_events[number], nullptr);
  return reused_events[number];
}

}  // namespace

void note_work() { unmarked_work = true; }

std::shared_ptr<const QueueMark> mark() {
  if (std::exchange(unmarked_work, false)) {
    record_event(open_marks.size());
    open_marks.push_back(std::make_shared<QueueMark>());
  }
  return open_marks.empty() ? nullptr : open_marks.back();
}

// Events tell only the time between them. The one that ends the queue is reached as the wait
// returns, which ties the others to the host's clock.
cudaError_t synchronise() {
  unmarked_work = false;
  if (open_marks.empty()) return cudaStreamSynchronize(nullptr);
  cudaEvent_t last = record_event(open_marks.size());
  cudaError_t status = cudaStreamSynchronize(nullptr);
  const TimePoint now = std::chrono::steady_clock::now();
  for (std::size_t i = 0; i < open_marks.size(); ++i) {
    float milliseconds = 0;
    if (status == cudaSuccess) status = cudaEventElapsedTime(&milliseconds, reused_events[i], last);
    *open_marks[i] = now - std::chrono::duration_cast<TimePoint::duration>(
                               std::chrono::duration<double, std::milli>(milliseconds));
  }
  open_marks.clear();
  return status;
}

}  // namespace parallax::exec::nvidia::events
