#include <openacc.h>
#include <strings.h>

#include <cstdlib>

#include "base/errors.hpp"
#include "engine/exec/device.hpp"

namespace parallax::exec {
namespace {

#if defined(__NVCOMPILER)
constexpr const char* kObjectionToExact = "";
#else
constexpr const char* kObjectionToExact =
    "the GPU's driver may fuse the products and sums of GCC's OpenACC. Use the OpenMP or CUDA "
    "build";
#endif

}  // namespace

std::string build_target() { return "OpenACC, NVIDIA GPU"; }

void share_node(int rank_on_node, int /*ranks_sharing_cores*/) {
  const acc_device_t type = acc_get_device_type();
  if (rank_on_node > 0) acc_set_device_num(rank_on_node % acc_get_num_devices(type), type);
}

DeviceInfo open_device() {
  const acc_device_t type = acc_get_device_type();
  if (type != acc_device_host) {
    const char* name = acc_get_property_string(acc_get_device_num(type), type, acc_property_name);
    return {"openacc",
            "gpu",
            name == nullptr ? "unnamed GPU" : name,
            1,
            acc_get_device_num(type),
            kObjectionToExact};
  }
  const char* requested = std::getenv("ACC_DEVICE_TYPE");
  if (requested == nullptr || strcasecmp(requested, "host") != 0) {
    throw RunError(
        "this program is built for {}, and finds no such device. To test it on the host, set "
        "ACC_DEVICE_TYPE=host",
        build_target());
  }
  return {"openacc", "host", "host CPU, by ACC_DEVICE_TYPE", 1};
}

namespace raw {

void* allocate(std::size_t bytes) { return acc_malloc(bytes); }

void release(void* memory, std::size_t /*bytes*/) { acc_free(memory); }

void copy_to_device(void* to, const void* from, std::size_t bytes) {
  acc_memcpy_to_device(to, const_cast<void*>(from), bytes);
}

// GCC 12 has no acc_memcpy_device.
void copy_on_device(void* to, const void* from, std::size_t bytes) {
  auto* const target = static_cast<unsigned char*>(to);
  const auto* const source = static_cast<const unsigned char*>(from);
#pragma acc parallel loop gang vector deviceptr(target, source)
  for (std::size_t i = 0; i < bytes; ++i) target[i] = source[i];
}

void copy_to_host(void* to, const void* from, std::size_t bytes) {
  acc_memcpy_from_device(to, const_cast<void*>(from), bytes);
}

}  // namespace raw
}  // namespace parallax::exec
