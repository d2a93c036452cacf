#pragma once

#include <cstddef>

// Keeps some released memory for the next request of its size. A device's allocator is slow, and
// waits for all launches.
namespace parallax::exec::pool {

void* take(std::size_t bytes);  ///< Null if memory has run out.
void give_back(void* memory, std::size_t bytes);

}  // namespace parallax::exec::pool
