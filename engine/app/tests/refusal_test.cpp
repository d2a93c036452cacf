#include <gmock/gmock.h>

#include "base/errors.hpp"
#include "engine/app/run.hpp"

namespace parallax::run {
namespace {

TEST(ExactMode, IsRefusedOnADeviceThatObjects) {
  RunConfig config;
  config.exact = true;
  try {
    run_simulation(config, false, {"openacc", "gpu", "Some GPU", 1, 0, "it fuses"});
    ADD_FAILURE() << "it ran";
  } catch (const InputError& error) {
    EXPECT_STREQ(error.what(), "run.exact cannot hold on Some GPU: it fuses");
  }
}

}  // namespace
}  // namespace parallax::run
