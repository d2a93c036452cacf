#include "engine/exec/offload/nvidia_region.hpp"

#include <algorithm>
#include <exception>
#include <set>
#include <utility>
#include <vector>

#include "base/errors.hpp"
#include "engine/exec/offload/nvidia.hpp"
#include "engine/exec/offload/nvidia_driver.hpp"

namespace parallax::exec::nvidia {

// What Clang 19 passes to libomptarget: see LLVM's offload/include/Shared/APITypes.h.
struct OffloadEntry {
  const void* region_id;
  const char* symbol;
  std::size_t size;
  std::int32_t flags, data;
};

struct DeviceImage {
  const void *start, *end;
  const OffloadEntry *entries, *entries_end;
};

struct OffloadBinary {
  std::int32_t image_count;
  const DeviceImage* images;
  const OffloadEntry *entries, *entries_end;
};

struct KernelArguments {
  std::uint32_t version, count;
  const std::uint64_t *bases, *values;  // Fields that a bare region does not use follow.
};

// The linker's --wrap sends calls of X to __wrap_X, and of __real_X to X.
void hold_binary(OffloadBinary* binary) asm("__wrap___tgt_register_lib");
void drop_binary(OffloadBinary* binary) asm("__wrap___tgt_unregister_lib");
int enter_region(void* location, std::int64_t device, int teams, int threads, void* region_id,
                 KernelArguments* arguments) asm("__wrap___tgt_target_kernel");
decltype(hold_binary) register_with_runtime asm("__real___tgt_register_lib");
decltype(drop_binary) unregister_with_runtime asm("__real___tgt_unregister_lib");
decltype(enter_region) launch_with_runtime asm("__real___tgt_target_kernel");

namespace {

/// Later versions lay those structs out differently, and so launch through libomptarget.
constexpr bool kKnownLayout = __clang_major__ == 19;

OffloadBinary* held_binary = nullptr;
bool runtime_has_binary = false;
TargetRegion* next_region = nullptr;
std::exception_ptr launch_failure;

void* function_of(const void* region_id, const char* name) {
  static void* const module = driver::load_module(held_binary->images[0].start);
  // Clang names a kernel by its type, and the linker keeps one of each name.
  static std::set<const void*> taken;
  if (!taken.insert(region_id).second)
    throw RunError("the type of the kernel \"{}\" has the name of one in another file", name);
  const OffloadEntry* entry = std::ranges::find(held_binary->entries, held_binary->entries_end,
                                                region_id, &OffloadEntry::region_id);
  if (entry == held_binary->entries_end) throw RunError("the kernel \"{}\" was not linked", name);
  return driver::find_function(module, entry->symbol);
}

void queue_region(TargetRegion& region, const void* region_id, int teams, int threads,
                  const KernelArguments& arguments) {
  if (region.function == nullptr) region.function = function_of(region_id, region.name);
  // The first parameter is for the runtime's launch environment, which a bare kernel does not read.
  static std::vector<std::uint64_t> parameters;
  parameters.assign(1, 0);
  parameters.insert(parameters.end(), arguments.values, arguments.values + arguments.count);
  driver::launch(region.function, teams, threads, parameters, region.name);
}

}  // namespace

void queue_next(TargetRegion& region) { next_region = &region; }

void check_queued(const TargetRegion& region) {
  if (launch_failure) std::rethrow_exception(std::exchange(launch_failure, nullptr));
  queued(region.name);
}

void hold_binary(OffloadBinary* binary) { held_binary = binary; }

void drop_binary(OffloadBinary* binary) {
  if (runtime_has_binary) unregister_with_runtime(binary);
}

// Nothing may be thrown to the caller, which runs the region on the host unless it gets 0.
int enter_region(void* location, std::int64_t device, int teams, int threads, void* region_id,
                 KernelArguments* arguments) {
  TargetRegion* const region = std::exchange(next_region, nullptr);
  try {
    if (region != nullptr && kKnownLayout) {
      queue_region(*region, region_id, teams, threads, *arguments);
      return 0;
    }
    // Any other region is libomptarget's, which has streams of its own.
    wait();
    if (!std::exchange(runtime_has_binary, true)) register_with_runtime(held_binary);
    if (launch_with_runtime(location, device, teams, threads, region_id, arguments) != 0)
      throw RunError("OpenMP's runtime cannot run a target region on the GPU");
  } catch (...) {
    if (region == nullptr) std::terminate();  // No check follows an ordinary region.
    launch_failure = std::current_exception();
  }
  return 0;
}

}  // namespace parallax::exec::nvidia
