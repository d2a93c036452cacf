#pragma once

#include <string>

namespace simulator {

/// The PTX of an image of device code: PTX itself, a fatbin of nvcc's, or a cubin of Clang's.
/// Stops the program if there is none.
std::string ptx_of_image(const void* image);

}  // namespace simulator
