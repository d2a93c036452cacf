#pragma once

// LLVM 19's libomptarget waits for every target region, sleeps while it does, and makes a context
// on every visible GPU before `main`. So the link diverts Clang's calls of it to nvidia_region.cpp,
// which puts the kernels of `exec` on the default stream itself.
namespace parallax::exec::nvidia {

/// A bare target region, whose arguments are all scalars.
struct TargetRegion {
  const char* name;
  void* function = nullptr;  ///< The driver's, from the first launch on.
};

/// The next target region that the host meets is this one.
void queue_next(TargetRegion& region);

/// Call it after the region. Throws RunError if that could not be launched.
void check_queued(const TargetRegion& region);

}  // namespace parallax::exec::nvidia
