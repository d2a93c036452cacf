#include "base/host_memory.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>

namespace parallax {
namespace {

/// The bytes given by a line such as "MemTotal: 1024 kB", or zero if there is no such line.
double kernel_entry(const std::filesystem::path& file, const std::string& name) {
  std::ifstream lines(file);
  double kibibytes = 0;
  for (std::string word; lines >> word;) {
    if (word == name) lines >> kibibytes;
  }
  return 1024 * kibibytes;
}

/// Infinite if the file is missing, or says "max".
double limit_in(const std::filesystem::path& file) {
  std::ifstream text(file);
  double bytes = 0;
  return text >> bytes ? bytes : HUGE_VAL;
}

/// Adds the limits of a control group and of its ancestors. In a container the upper part of the
/// path is missing, and the mount itself is the group.
void add_control_groups(const std::filesystem::path& mount, std::filesystem::path group,
                        double swap, std::vector<MemoryLimit>& limits) {
  for (;; group = group.parent_path()) {
    const std::filesystem::path folder = mount / group.relative_path();
    const double version1 = std::min(limit_in(folder / "memory.limit_in_bytes") + swap,
                                     limit_in(folder / "memory.memsw.limit_in_bytes"));
    const double version2 =
        limit_in(folder / "memory.max") + std::min(swap, limit_in(folder / "memory.swap.max"));
    const double bytes = std::min(version1, version2);
    if (struct stat status{}; std::isfinite(bytes) && stat(folder.c_str(), &status) == 0)
      limits.push_back({MemoryLimit::Kind::kControlGroup, bytes, status.st_ino});
    if (!group.has_relative_path()) return;
  }
}

}  // namespace

std::string MemoryLimit::in_words() const {
  constexpr std::array kSubjects{"the host has", "the control group of the job allows",
                                 "the limit on the address space (ulimit -v) is",
                                 "the limit on data (ulimit -d) is"};
  return fmt::format("{} {}", kSubjects.at(static_cast<std::size_t>(kind)), bytes_in_words(bytes));
}

std::vector<MemoryLimit> host_memory_limits(const std::filesystem::path& root) {
  using Kind = MemoryLimit::Kind;
  std::vector<MemoryLimit> limits;
  const double swap = kernel_entry(root / "proc/meminfo", "SwapTotal:");
  if (const double physical = kernel_entry(root / "proc/meminfo", "MemTotal:"); physical > 0)
    limits.push_back({Kind::kPhysical, physical + swap, 0});

  // Each line is "number:controllers:path", and version 2 names no controllers.
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    if (controllers.empty() || ("," + controllers + ",").find(",memory,") != std::string::npos)
      add_control_groups(root / "sys/fs/cgroup" / controllers, path, swap, limits);
  }

  const auto add_own = [&](Kind kind, auto resource) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
      limits.push_back(
          {kind, static_cast<double>(limit.rlim_cur), static_cast<std::uint64_t>(getpid())});
  };
  add_own(Kind::kAddressSpace, RLIMIT_AS);
  add_own(Kind::kDataSize, RLIMIT_DATA);
  return limits;
}

// getrusage is not used, as its peak starts from that of the program that launched this one.
std::int64_t peak_resident_bytes() {
  return static_cast<std::int64_t>(kernel_entry("/proc/self/status", "VmHWM:"));
}

std::string bytes_in_words(double bytes) {
  constexpr std::array kUnits{"KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (bytes /= 1024; bytes >= 999.5 && unit + 1 < kUnits.size(); bytes /= 1024) ++unit;
  return fmt::format("{:.3g} {}", bytes, kUnits.at(unit));
}

}  // namespace parallax
