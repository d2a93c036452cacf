#pragma once

#include <cstdint>
#include <span>

// The calls of NVIDIA's driver that launch a kernel which nvcc did not compile. They act on the
// context that `nvidia::open` made, and throw RunError.
namespace parallax::exec::nvidia::driver {

/// Returns the module of a linked device image.
void* load_module(const void* image);

void* find_function(void* module, const char* symbol);

/// On the default stream.
void launch(void* function, int blocks, int threads, std::span<std::uint64_t> parameters,
            const char* what);

}  // namespace parallax::exec::nvidia::driver
