#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

/// The checking build's device memory. The virtual device shares the host's address space, so by
/// itself it would let either side use the other's pointers.
namespace parallax::exec::guarded {

/// Pages that the host faults on, with a message.
void* allocate(std::size_t bytes);
void release(void* memory);

/// Opens the pages, for the length of a kernel or a transfer.
class Access {
 public:
  Access();
  Access(const Access&) = delete;
  Access& operator=(const Access&) = delete;
  ~Access();
};

/// Throws RunError unless `address` is null or in live device memory.
void require_device_address(const void* address, const char* kernel, const char* member);

/// Receives the members of a kernel from Clang's `__builtin_dump_struct`, which descends into
/// aggregates, passes a pointer as "%p", and passes any other class by address, as "*%p".
template <class T>
void inspect_member(const char* kernel, std::string_view format, const char* /*indent*/,
                    const char* /*type*/, const char* member, T value) {
  if constexpr (requires { value->device_address(); }) {
    if (value->size() > 0) require_device_address(value->device_address(), kernel, member);
  } else if constexpr (std::is_pointer_v<T>) {
    if (format.find("*%p") == std::string_view::npos) require_device_address(value, kernel, member);
  }
}

/// The calls that carry no member: headings and braces.
template <class... Args>
  requires(sizeof...(Args) != 4)
void inspect_member(const char* /*kernel*/, std::string_view /*format*/, Args... /*args*/) {}

template <class K>
void reject_host_pointers(const K& kernel) {
  __builtin_dump_struct(&kernel, inspect_member, K::kName);
}

}  // namespace parallax::exec::guarded
