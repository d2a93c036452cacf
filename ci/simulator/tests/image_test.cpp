#include "device/image.hpp"

#include <filesystem>
#include <fstream>

#include "tests/test_kernel.hpp"

namespace simulator {
namespace {

namespace fs = std::filesystem;

std::string cubin(char filling) { return "\177ELF" + std::string(100, ' ') + filling; }

TEST(Images, ACubinGetsThePtxThatItWasMadeOfAndNoOther) {
  const fs::path folder = fs::path(testing::TempDir()) / fmt::format("temps-{}", getpid());
  fs::create_directory(folder);
  setenv("PARALLAX_SIMULATOR_TEMPS", folder.c_str(), 1);
  for (const char name : {'a', 'b'}) {
    std::ofstream(folder / fmt::format("{}.nvptx64-nvidia-cuda.sm_90.s", name)) << "PTX " << name;
    std::ofstream(folder / fmt::format("{}.nvptx64.sm_90.img", name)) << cubin(name);
  }
  EXPECT_EQ(ptx_of_image(cubin('a').data()), "PTX a");
  EXPECT_EQ(ptx_of_image(cubin('b').data()), "PTX b");
  EXPECT_STOP(ptx_of_image(cubin('c').data()), "no PTX belongs");

  const fs::path ptx = folder / "a.nvptx64-nvidia-cuda.sm_90.s";
  fs::last_write_time(ptx, fs::last_write_time(ptx) + std::chrono::hours(1));
  EXPECT_STOP(ptx_of_image(cubin('a').data()), "newer than the program's device code");
  fs::remove_all(folder);
}

}  // namespace
}  // namespace simulator
