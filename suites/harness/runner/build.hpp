#pragma once

#include <array>
#include <string>

namespace parallax::suites {

enum class Build { kCpu, kGpu };

inline constexpr std::array kBuilds{Build::kCpu, Build::kGpu};

inline std::string name_of(Build build) { return build == Build::kCpu ? "cpu" : "gpu"; }

/// One value for each build.
template <class T>
struct PerBuild {
  T cpu{};
  T gpu{};

  T& operator[](Build build) { return build == Build::kCpu ? cpu : gpu; }
  const T& operator[](Build build) const { return build == Build::kCpu ? cpu : gpu; }
};

}  // namespace parallax::suites
