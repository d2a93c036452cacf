#include "engine/app/trace.hpp"

#include <fmt/core.h>

#include "engine/app/trace_fields.hpp"
#include "engine/domain/world.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/particles/entries.hpp"

namespace parallax::run {
namespace {

/// The finaliser of SplitMix64 (Steele, Lea & Flood 2014).
PARALLAX_KERNEL std::uint64_t scrambled(std::uint64_t x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

/// Changing one word always changes the sum. Nearly any other change does too, even of the order.
template <class Word>
struct HashWords {
  static constexpr const char* kName = "hash a field";
  static constexpr Index kPiece = 16;
  static constexpr Index kWork = kPiece;
  exec::View<const Word> words;
  std::uint64_t seed;

  PARALLAX_KERNEL exec::Sum<std::uint64_t> operator()(Index piece) const {
    std::uint64_t hash = seed + static_cast<std::uint64_t>(piece);
    const Index end = exec::min((piece + 1) * kPiece, words.size());
    for (Index k = piece * kPiece; k < end; ++k) hash = hash * 0x9E3779B97F4A7C15 + words[k];
    return {scrambled(hash)};
  }
};

template <class T>
std::uint64_t hash_of(exec::View<const T> values, std::uint64_t seed) {
  using Word = std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint32_t>;
  const HashWords<Word> kernel{values.template as<const Word>(), scrambled(seed)};
  return seed + exec::reduce(exec::divide_up(kernel.words.size(), kernel.kPiece), kernel).value;
}

/// Hashes an entry piece by piece, with the same result as `hash_of` on the whole of it.
std::uint64_t hash_of(const Particles& particles, const Fields::Entry& entry, std::uint64_t seed) {
  using Kernel = HashWords<std::uint32_t>;
  static_assert(kEntryPiece % Kernel::kPiece == 0);
  std::uint64_t hash = seed;
  for (Index first = 0; first < particles.size(); first += kEntryPiece) {
    const exec::Scratch<std::uint32_t> rows(std::min(kEntryPiece, particles.size() - first) *
                                            entry.words);
    read_entry(particles, entry, first, rows.view());
    const Kernel kernel{rows.view(), scrambled(seed) + first * entry.words / Kernel::kPiece};
    hash += exec::reduce(exec::divide_up(kernel.words.size(), Kernel::kPiece), kernel).value;
  }
  return hash;
}

struct SampleTree {
  static constexpr const char* kName = "sample the tree";
  static constexpr Index kWork = 64;
  tree::TreeView tree;
  exec::View<const LocalIndex> leaf_of;
  exec::View<TreeSample> samples;

  PARALLAX_KERNEL void operator()(Index i) const {
    TreeSample sum{};
    for (LocalIndex node = leaf_of[i]; node != tree::kNone;) {
      const Index index = node / tree::kOctants;
      const int k = node % tree::kOctants;
      const tree::Extents nodes = tree.drift > 0 ? tree.nodes<true>(index, tree.narrow(i))
                                                 : tree.nodes<false>(index, tree.narrow(i));
      sum = {sum.mass + tree.blocks[index].mass[k], sum.spread + nodes.spread[k],
             sum.centre + lane(nodes.centre, k), sum.low + lane(nodes.low, k),
             sum.high + lane(nodes.high, k)};
      node = tree.blocks[index].parent;
    }
    samples[i] = sum;
  }
};

}  // namespace

std::string Trace::dump_name(const StageState& state, int rank) const {
  const TraceConfig& trace = config_.trace;
  const bool in_last_step = state.step == config_.checkpoints.last_step || state.ends_run;
  const bool dumps = in_last_step && (trace.dumps == TraceDumps::kStages ||
                                      (trace.dumps == TraceDumps::kStep && state.ends_step));
  if (!dumps) return "";
  return fmt::format("trace_{:09}_{:02}_{}.{}.hdf5", state.step, state.number, state.name, rank);
}

void Trace::record(const StageState& state) {
  const TraceConfig& trace = config_.trace;
  const std::string dump = dump_name(state, domain::rank());
  if (dump.empty() && !trace.hashes) return;
  const bool changed = exec::counters().launches != launches_;
  const exec::Scratch<TreeSample> samples(state.tree != nullptr ? state.particles.size() : 0);
  if (state.tree != nullptr) {
    exec::launch(state.particles.size(),
                 SampleTree{state.tree->view(state.particles, state.drifted), state.tree->leaf_of(),
                            samples.view()});
  }
  if (!dump.empty()) dump_fields(config_.output.dir / dump, state, samples.view());
  if (!trace.hashes) return;
  // Only a kernel or a message changes particles, and messages come with kernels.
  if (changed) {
    hash_ = domain::rank();
    state.particles.for_each_column(
        [&]<class T>(const char* /*name*/, const exec::Buffer<T>& column) {
          hash_ = hash_of<T>(column.view(), hash_);
        });
    for (const Fields::Entry& entry : state.particles.fields->entries())
      hash_ = hash_of(state.particles, entry, hash_);
  }
  const std::uint64_t hash = domain::total(hash_of<TreeSample>(samples.view(), hash_));
  launches_ = exec::counters().launches;
  if (!domain::leads()) return;
  if (!log_) log_.emplace(config_.output.dir / "trace.csv", "step,stage,time,hash", 0);
  log_->add(fmt::format("{},{},{},{:016x}", state.step, state.name, state.time, hash));
}

}  // namespace parallax::run
