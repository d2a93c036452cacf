#include "execute/grid.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include "stop.hpp"

namespace simulator {
namespace {

constexpr u64 kResidentWarps = 16;
// After this many polls without a change to memory, resident blocks are taken to wait for others.
constexpr u64 kPollsBeforeNextBlock = 1 << 14;
constexpr u64 kPollsBeforeDeadlock = 1 << 24;

/// Neighbouring blocks stay together, since they are the likeliest to race. Blocks that may wait
/// for earlier ones, as in CUB's scans, are shuffled only among those that are resident together.
std::vector<u64> block_order(u64 blocks, u64 resident, bool polls, std::minstd_rand& random) {
  std::vector<u64> batches((blocks + resident - 1) / resident), order;
  std::iota(batches.begin(), batches.end(), 0);
  if (!polls) std::ranges::shuffle(batches, random);
  for (const u64 batch : batches) {
    const auto start = std::ssize(order);
    for (u64 block = batch * resident; block < std::min(blocks, (batch + 1) * resident); ++block)
      order.push_back(block);
    std::shuffle(order.begin() + start, order.end(), random);
  }
  return order;
}

void start_warp(Warp& warp, Launch& launch, Block& block, const Position& position) {
  const Kernel& kernel = launch.kernel;
  if (warp.registers.size() < kernel.rows) {
    warp.registers.resize(kernel.rows);
    warp.poisoned_bits.resize(kernel.rows);
    warp.poisoned_lanes.resize(kernel.rows);
  }
  if (std::exchange(warp.tainted, false)) std::ranges::fill(warp.poisoned_lanes, 0);
  warp.files = {warp.registers.data(), kernel.constants.data()};
  warp.local.resize(kernel.local_bytes * kLanes);
  warp.local_written.assign(warp.local.size(), 0);
  warp.launch = &launch;
  warp.block = &block;
  warp.position = position;
  warp.state = Warp::State::kReady;
  const u64 threads = launch.shape.threads() - position.warp * kLanes;
  warp.live = threads >= kLanes ? kAllLanes : (1U << threads) - 1;
  warp.paths.assign(1, {.lanes = warp.live});
  warp.work = launch.phases.data();
  warp.instructions = warp.polls = 0;
  for (const auto& [operand, value] : kernel.special_registers) {
    for (int lane = 0; lane < kLanes; ++lane)
      warp.write<u32>(operand)[lane] = value(position, lane);
  }
}

u32 barrier_operand(const Warp& warp, int input) {
  const Operand operand = warp.barrier->in[input];
  return operand ? warp.read<u32>(operand)[first_lane(warp.mask)] : 0;
}

class Scheduler {
 public:
  explicit Scheduler(Launch& launch)
      : launch_(launch), warps_per_block_((launch.shape.threads() + kLanes - 1) / kLanes) {}

  KernelCounts run() {
    const u64 resident = std::max<u64>(2, kResidentWarps / warps_per_block_);
    order_ = block_order(launch_.shape.blocks(), resident, launch_.kernel.polls, launch_.random);
    while (started_ < std::min<u64>(resident, order_.size())) start_block(spare_block());
    while (!ready_.empty()) {
      std::swap(ready_[launch_.random() % ready_.size()], ready_.back());
      Warp& warp = *ready_.back();
      run_warp(warp);
      if (warp.state != Warp::State::kReady) {
        ready_.pop_back();
        set_aside(warp);
      } else if (launch_.idle_polls > kPollsBeforeNextBlock) {
        end_spin(warp);
      }
    }
    return counts_;
  }

 private:
  /// Blocks are kept between launches, for their storage.
  Block& spare_block() {
    static auto& pool = *new std::vector<std::unique_ptr<Block>>;
    if (blocks_used_ == pool.size()) pool.push_back(std::make_unique<Block>());
    return *pool[blocks_used_++];
  }

  void start_block(Block& block) {
    const std::size_t shared = launch_.kernel.shared_bytes + launch_.shape.dynamic_shared_bytes;
    block.shared.resize(shared);
    block.shared_written.assign(shared, 0);
    block.races.start_block(shared);
    block.warps.resize(std::max(block.warps.size(), warps_per_block_));
    block.live_warps = static_cast<int>(warps_per_block_);
    for (u32 i = 0; i < warps_per_block_; ++i) {
      start_warp(block.warps[i], launch_, block, {&launch_.shape, order_[started_], i});
      ready_.push_back(&block.warps[i]);
    }
    ++started_;
    launch_.idle_polls = 0;
  }

  void end_spin(const Warp& warp) {
    if (started_ < order_.size()) return start_block(spare_block());
    if (launch_.idle_polls < kPollsBeforeDeadlock) return;
    fault(warp, launch_.kernel.code[warp.paths.back().pc], first_lane(warp.paths.back().lanes),
          "deadlock: warps poll memory that none changes");
  }

  /// Handles a warp that has ended or has reached a barrier.
  void set_aside(Warp& warp) {
    Block& block = *warp.block;
    if (warp.state == Warp::State::kDone) {
      ++counts_.warps;
      counts_.longest_warp = std::max(counts_.longest_warp, warp.instructions);
      launch_.idle_polls = 0;
      --block.live_warps;
    }
    if (block.live_warps == 0) {
      if (started_ < order_.size()) start_block(block);
      return;
    }
    waiting_.clear();
    for (Warp& other : block.warps) {
      if (other.state == Warp::State::kAtBarrier) waiting_.push_back(&other);
    }
    if (waiting_.empty()) return;
    const Warp& latest = warp.state == Warp::State::kAtBarrier ? warp : *waiting_[0];
    const bool stuck = std::ssize(waiting_) == block.live_warps;
    std::erase_if(waiting_, [&](const Warp* other) {
      return barrier_operand(*other, 0) != barrier_operand(latest, 0);
    });
    const u32 threads = barrier_operand(latest, 1);
    if (std::ssize(waiting_) >= (threads == 0 ? block.live_warps : threads / kLanes)) {
      release(block);
    } else if (stuck) {
      fault(latest, *latest.barrier, first_lane(latest.mask),
            "deadlock: the other warps of the block never reach this barrier");
    }
  }

  /// Releases the warps at a barrier. bar.red gets the numbers of true predicates and of threads.
  void release(Block& block) {
    block.races.pass_block_barrier();
    u32 votes = 0, threads = 0;
    for (const Warp* warp : waiting_) {
      votes += std::popcount(warp->predicate(warp->barrier->in[2]) & warp->mask);
      threads += std::popcount(warp->mask);
    }
    for (Warp* warp : waiting_) {
      if (const auto& out = warp->barrier->out; out[0]) {
        for_each_lane(warp->mask, [&](int lane) {
          warp->write<u32>(out[0])[lane] = votes;
          warp->write<u32>(out[1])[lane] = threads;
        });
      }
      warp->state = Warp::State::kReady;
      ready_.push_back(warp);
    }
  }

  Launch& launch_;
  std::size_t warps_per_block_;
  std::vector<u64> order_;
  std::size_t started_ = 0, blocks_used_ = 0;
  std::vector<Warp*> ready_, waiting_;
  KernelCounts counts_{.launches = 1};
};

}  // namespace

KernelCounts run_grid(const Kernel& kernel, const Shape& shape, std::vector<u8> parameters,
                      const Memory& memory, std::minstd_rand& random, bool counts_sectors) {
  Launch launch{kernel, memory, shape, random, counts_sectors, std::move(parameters)};
  launch.parameters_written.assign(launch.parameters.size(), 0xff);
  launch.phases.resize(kernel.phases.size());
  // The host may have chosen another rounding, or to flush subnormal numbers.
  const unsigned host_mode = _mm_getcsr();
  _mm_setcsr(_MM_MASK_MASK);
  KernelCounts counts = Scheduler(launch).run();
  _mm_setcsr(host_mode);
  for (std::size_t i = 0; i < kernel.phases.size(); ++i) {
    counts.work += launch.phases[i];
    if (i > 0) counts.phases[kernel.phases[i]] = launch.phases[i];
  }
  return counts;
}

}  // namespace simulator
