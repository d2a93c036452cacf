#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// A node with four GPUs that run no kernel. Queued copies and events happen only in a wait, which
// is the latest that a real one may do them.
namespace parallax::mock_cuda {

struct Runtime {
  std::string name = "Mock GPU";
  std::vector<int> contexts;
  std::vector<std::function<void()>> queue;
  int events = 0, waits = 0, pageable_copies = 0, pinned_allocations = 0;
  bool kernel_faulted = false;
};

Runtime& runtime();

/// libcuda.so.1 keeps one, as `mock_cuda_driver`.
struct Driver {
  std::string symbol;
  unsigned blocks = 0, threads = 0;
  const void* stream = nullptr;
  std::vector<std::uint64_t> parameters;
  bool refuses = false;
};

}  // namespace parallax::mock_cuda
