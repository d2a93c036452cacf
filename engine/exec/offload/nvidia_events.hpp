#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "base/timers.hpp"

// The timers' marks in the queue, as CUDA events. Destructors call these, so none throws: the error
// of a kernel stays, and the next wait reports it.
namespace parallax::exec::nvidia::events {

/// Work has been queued, which the last mark does not cover.
void note_work();

/// Records an event only if there is such work.
std::shared_ptr<const QueueMark> mark();

/// Waits for the queue, and fills in all marks, also after a failure.
cudaError_t synchronise();

}  // namespace parallax::exec::nvidia::events
