#include "engine/domain/world.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/errors.hpp"
#include "base/log.hpp"

namespace parallax::domain {
namespace {

Place& own_place() {
  static Place place;
  return place;
}

// On its own, MPI would start a daemon, which takes longer than a small run. An MPI launcher's
// word counts before that of the Slurm job around it.
Place join() {
  for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const char* size = std::getenv(variable);
    if (size == nullptr) continue;
    return std::atoi(size) > 1 ? transport::start(std::atoi(size)) : Place{};
  }
  for (const char* variable : {"PMIX_RANK", "PMI_RANK", "PALS_RANKID", "ALPS_APP_PE"}) {
    if (std::getenv(variable) != nullptr) return transport::start({});
  }
  return {};
}

}  // namespace

const Place& place() { return own_place(); }

Traffic& traffic() {
  static Traffic totals;
  return totals;
}

int run_together(const std::function<int()>& action) {
  try {
    own_place() = join();
    if (!leads()) logging::silence();
    const int status = action();
    if (!alone()) transport::finish();
    return status;
  } catch (const std::exception& error) {
    const int status =
        dynamic_cast<const InputError*>(&error) != nullptr ? kExitBadInput : kExitFailed;
    if (leads()) fmt::print(stderr, "error: {}\n", error.what());
    if (!alone()) transport::fail(status, error.what());
    return status;
  }
}

void add_up(std::span<double> values) {
  if (alone()) return;
  const Waiting waiting(values.size_bytes());
  transport::sum(values);
}

void add_up_before(std::span<std::uint64_t> values) {
  if (alone()) {
    std::ranges::fill(values, 0);
    return;
  }
  const Waiting waiting(values.size_bytes());
  transport::sum_before(values);
}

const Ranks& all_ranks() {
  static const struct World : Ranks {
    [[nodiscard]] bool leads() const override { return domain::leads(); }
    [[nodiscard]] std::uint64_t total(std::uint64_t own) const override {
      return domain::total(own);
    }
    void add_up_before(std::span<std::uint64_t> values) const override {
      domain::add_up_before(values);
    }
    void broadcast(std::vector<std::uint64_t>& values) const override { domain::broadcast(values); }
  } world;
  return world;
}

}  // namespace parallax::domain
