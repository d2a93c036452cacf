#include <gtest/gtest.h>
#include <mpi.h>

#include <cstring>

#include "engine/domain/transport_mpi_gpu.hpp"

namespace {

const char* listed_kinds = nullptr;
int answer_to_query = 0;

}  // namespace

// These take the place of the library's own.
extern "C" {
int MPI_Comm_get_info(MPI_Comm /*comm*/, MPI_Info* /*info_used*/) { return MPI_SUCCESS; }
int MPI_Info_free(MPI_Info* /*info*/) { return MPI_SUCCESS; }
int MPI_Info_get(MPI_Info /*info*/, const char* key, int valuelen, char* value, int* flag) {
  *flag = listed_kinds != nullptr && std::strcmp(key, "mpi_memory_alloc_kinds") == 0;
  if (*flag != 0) std::strncpy(value, listed_kinds, valuelen);
  return MPI_SUCCESS;
}
int MPIX_Query_cuda_support() { return answer_to_query; }
}

namespace parallax::domain::transport {
namespace {

bool is_gpu_aware(const char* kinds, int query, const char* stated = nullptr) {
  listed_kinds = kinds;
  answer_to_query = query;
  unsetenv("PARALLAX_GPU_AWARE_MPI");
  if (stated != nullptr) setenv("PARALLAX_GPU_AWARE_MPI", stated, 1);
  return reads_device_memory();
}

TEST(GpuAwareMpi, NeedsDeviceMemoryInItsList) {
  for (const char* kinds : {"cuda", "mpi,system,cuda", "cuda:host,cuda:device,mpi"})
    EXPECT_TRUE(is_gpu_aware(kinds, 0)) << kinds;
  for (const char* kinds : {"mpi,system", "mpi,cuda:host", "cuda:managed,system"})
    EXPECT_FALSE(is_gpu_aware(kinds, 0)) << kinds;
  EXPECT_FALSE(is_gpu_aware(nullptr, 0));
}

#if defined(OPEN_MPI)
TEST(GpuAwareMpi, MayAnswerOpenMpisQuery) { EXPECT_TRUE(is_gpu_aware(nullptr, 1)); }
#endif

TEST(GpuAwareMpi, IsWhatTheUserStates) {
  EXPECT_FALSE(is_gpu_aware("cuda", 1, "0"));
  EXPECT_TRUE(is_gpu_aware(nullptr, 0, "1"));
}

}  // namespace
}  // namespace parallax::domain::transport
