#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <string>

// What the back ends on an NVIDIA GPU share: one queue, which is the CUDA runtime's default stream.
namespace parallax::exec::nvidia {

/// Throws RunError unless `status` is success.
void check(cudaError_t status, const char* what);

/// Makes a context on this device alone, connects the timers, and returns its name.
std::string open(int device);

/// Call it after putting work in the queue.
void queued(const char* what);

/// Waits for that work, if there is any, and throws RunError if it failed.
void wait();

/// Returns once it has a copy of its own, and waits only if that does not fit in pinned memory.
void upload(void* to, const void* from, std::size_t bytes);

/// Waits once.
void download(void* to, const void* from, std::size_t bytes);

}  // namespace parallax::exec::nvidia
