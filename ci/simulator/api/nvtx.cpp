// Learns the program's ranges, as a profiler does: NVTX loads the library that
// NVTX_INJECTION64_PATH names, and lets it fill in the table of calls.
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include "device/device.hpp"

namespace {

int push_range(const char* name) {
  simulator::LockedDevice()->ledger.push_range(name);
  return NVTX_NO_PUSH_POP_TRACKING;
}

int pop_range() {
  simulator::LockedDevice()->ledger.pop_range();
  return NVTX_NO_PUSH_POP_TRACKING;
}

}  // namespace

extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table) {
  const auto* callbacks =
      static_cast<const NvtxExportTableCallbacks*>(get_table(NVTX_ETID_CALLBACKS));
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  if (callbacks == nullptr ||
      callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size) == 0)
    return 0;
  *table[NVTX_CBID_CORE_RangePushA] = reinterpret_cast<NvtxFunctionPointer>(push_range);
  *table[NVTX_CBID_CORE_RangePop] = reinterpret_cast<NvtxFunctionPointer>(pop_range);
  return 1;
}
