#include "engine/exec/offload/guarded_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <tuple>

#include "base/errors.hpp"

namespace parallax::exec::guarded {
namespace {

using Regions = std::map<const char*, std::size_t>;

Regions& regions() {
  static auto* const live = new Regions;
  return *live;
}

bool on_device(const void* address) {
  const auto* byte = static_cast<const char*>(address);
  auto region = regions().upper_bound(byte);
  if (region == regions().begin()) return false;
  --region;
  return byte < region->first + region->second;
}

void protect_all(int protection) {
  for (const auto& [start, bytes] : regions())
    mprotect(const_cast<char*>(start), bytes, protection);
}

// On return the access is made again, and with the default handler back it ends the program.
void explain_fault(int /*signal*/, siginfo_t* fault, void* /*context*/) {
  constexpr std::string_view kMessage = "error: the host used a device pointer\n";
  if (on_device(fault->si_addr))
    std::ignore = write(STDERR_FILENO, kMessage.data(), kMessage.size());
}

}  // namespace

void* allocate(std::size_t bytes) {
  struct sigaction action{};
  action.sa_sigaction = explain_fault;
  action.sa_flags = SA_SIGINFO | SA_RESETHAND;
  sigaction(SIGSEGV, &action, nullptr);

  void* memory = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  regions()[static_cast<const char*>(memory)] = bytes;
  return memory;
}

void release(void* memory) {
  munmap(memory, regions().extract(static_cast<const char*>(memory)).mapped());
}

Access::Access() { protect_all(PROT_READ | PROT_WRITE); }

Access::~Access() { protect_all(PROT_NONE); }

void require_device_address(const void* address, const char* kernel, const char* member) {
  if (address == nullptr || on_device(address)) return;
  throw RunError("kernel '{}': '{}' points to host or released memory", kernel, member);
}

}  // namespace parallax::exec::guarded
