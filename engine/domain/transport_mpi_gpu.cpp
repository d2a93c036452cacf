#include "engine/domain/transport_mpi_gpu.hpp"

#include <mpi.h>
#if defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include <array>
#include <cstdlib>
#include <sstream>
#include <string>
#include <string_view>

namespace parallax::domain::transport {
namespace {

// MPI 4.1 lists the kinds of memory that it takes. `cuda:host` and `cuda:managed` are not enough.
bool lists_device_memory() {
  MPI_Info info = MPI_INFO_NULL;
  MPI_Comm_get_info(MPI_COMM_WORLD, &info);
  std::array<char, MPI_MAX_INFO_VAL + 1> kinds{};
  int found = 0;
  MPI_Info_get(info, "mpi_memory_alloc_kinds", MPI_MAX_INFO_VAL, kinds.data(), &found);
  MPI_Info_free(&info);
  std::istringstream list(found != 0 ? kinds.data() : "");
  for (std::string kind; std::getline(list, kind, ',');) {
    if (kind == "cuda" || kind == "cuda:device") return true;
  }
  return false;
}

}  // namespace

bool reads_device_memory() {
  if (const char* stated = std::getenv("PARALLAX_GPU_AWARE_MPI"))
    return std::string_view(stated) == "1";
#if defined(OMPI_HAVE_MPI_EXT_CUDA) && OMPI_HAVE_MPI_EXT_CUDA
  if (MPIX_Query_cuda_support() == 1) return true;  // Open MPI 4 and 5 have no list.
#endif
  return lists_device_memory();
}

}  // namespace parallax::domain::transport
