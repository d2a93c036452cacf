#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>

namespace simulator {

struct Work {
  std::uint64_t warp_instructions = 0, thread_instructions = 0;
  std::uint64_t global_sectors = 0, local_sectors = 0;

  Work& operator+=(const Work& other) {
    warp_instructions += other.warp_instructions;
    thread_instructions += other.thread_instructions;
    global_sectors += other.global_sectors;
    local_sectors += other.local_sectors;
    return *this;
  }
};

struct KernelCounts {
  std::uint64_t launches = 0, warps = 0;
  std::uint64_t longest_warp = 0;  ///< In instructions.
  Work work;
  std::map<std::string, Work> phases;

  KernelCounts& operator+=(const KernelCounts& other) {
    launches += other.launches;
    warps += other.warps;
    longest_warp = std::max(longest_warp, other.longest_warp);
    work += other.work;
    for (const auto& [name, phase] : other.phases) phases[name] += phase;
    return *this;
  }
};

}  // namespace simulator
