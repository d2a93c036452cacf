#include <gtest/gtest.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "base/hdf5.hpp"

// As on Cray's DVS. HDF5 forgives only ENOSYS.
int flock(int /*fd*/, int /*operation*/) noexcept {
  errno = 524;
  return -1;
}

namespace parallax::hdf5 {
namespace {

TEST(Hdf5, WritesAndReadsWhereFilesCannotBeLocked) {
  const std::string path = testing::TempDir() + "no_locks_" + std::to_string(getpid()) + ".hdf5";
  Object::create_file(path).close();
  EXPECT_GT(H5Fis_hdf5(path.c_str()), 0);
  Object::open_file(path).close();
  EXPECT_LT(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT), 0) << "the mock is not in use";
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace parallax::hdf5
