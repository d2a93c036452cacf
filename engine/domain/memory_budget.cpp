#include "engine/domain/memory_budget.hpp"

#include <unistd.h>

#include <array>
#include <map>
#include <tuple>

#include "base/errors.hpp"
#include "base/host_memory.hpp"
#include "engine/domain/route.hpp"
#include "engine/exec/device.hpp"

namespace parallax::domain {
namespace {

struct Claim {
  std::uint64_t host;
  MemoryLimit limit;
  double bytes;
  int ranks = 1;
};

std::uint64_t host_number() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return std::hash<std::string>()(name.data());
}

void require_on_hosts(double bytes, const std::string& work, const std::string& advice) {
  std::vector<Claim> own;
  for (const MemoryLimit& limit : host_memory_limits())
    own.push_back({host_number(), limit, bytes});
  std::map<std::tuple<std::uint64_t, MemoryLimit::Kind, std::uint64_t>, Claim> pools;
  for (const Claim& claim : gathered(own)) {
    const auto [pool, is_new] =
        pools.insert({{claim.host, claim.limit.kind, claim.limit.pool}, claim});
    if (is_new) continue;
    pool->second.bytes += claim.bytes;
    ++pool->second.ranks;
  }
  const auto load = [](const auto& pool) { return pool.second.bytes / pool.second.limit.bytes; };
  if (const auto worst = std::ranges::max_element(pools, {}, load);
      worst != pools.end() && load(*worst) > 1) {
    const Claim& claim = worst->second;
    const std::string ranks = claim.ranks > 1
                                  ? fmt::format(" for {} ranks on one host", claim.ranks)
                              : alone() ? ""
                                        : " for each rank";
    throw InputError("{} needs at least {} of memory{}, but {}: {}", work,
                     bytes_in_words(claim.bytes), ranks, claim.limit.in_words(), advice);
  }
  meet();
}

// Trying to allocate the memory works on any back end, and allows for other ranks and programs on
// the device.
void require_on_device(double bytes, const std::string& work, const std::string& advice) {
  const auto size = static_cast<std::size_t>(bytes) + 1;
  void* const memory = exec::raw::allocate(size);
  const bool refused = anywhere(memory == nullptr);
  if (memory != nullptr) exec::raw::release(memory, size);
  if (!refused) return;
  throw InputError("{} needs at least {} of device memory{}, and the device has less to give: {}",
                   work, bytes_in_words(bytes), alone() ? "" : " for each rank", advice);
}

}  // namespace

void require_memory(const MemoryNeed& need, const std::string& work, const std::string& advice) {
  const double buffers = exec::kDeviceHasOwnMemory ? 0 : need.device;
  require_on_hosts(std::max(buffers + need.host, need.host_at_start), work, advice);
  if (exec::kDeviceHasOwnMemory) require_on_device(need.device, work, advice);
}

}  // namespace parallax::domain
