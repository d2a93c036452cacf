#include "engine/domain/domains.hpp"

#include <numeric>

#include "engine/domain/migration.hpp"
#include "engine/particles/archive_buffer.hpp"
#include "engine/tree/find_keys.hpp"
#include "engine/tree/walk.hpp"

namespace parallax::domain {
namespace {

constexpr Index kStretches = 1024;
constexpr int kSamplesPerRank = 256;
constexpr double kTolerableImbalance = 1.01;

struct Loads {
  double work, particles, most_work, most_particles;
  Peaks peaks;

  static Loads of(const Sample& own) {
    return {own.work, own.particles, own.work, own.particles, Peaks::of(own)};
  }

  void merge(const Loads& other) {
    *this = {work + other.work, particles + other.particles, std::max(most_work, other.most_work),
             std::max(most_particles, other.most_particles), peaks};
    peaks.merge(other.peaks);
  }

  [[nodiscard]] bool balanced(double memory_imbalance) const {
    const double duration = ranks() <= kMostRanksForOrigin ? peaks.duration() : most_work;
    return duration * ranks() <= kTolerableImbalance * work &&
           most_particles * ranks() <= memory_imbalance * particles;
  }
};

PARALLAX_KERNEL Index stretch_start(Index stretch, Index stretches, Index particles) {
  return stretch * particles / stretches;
}

/// Takes one key from each stretch, at a hashed place, so that a lattice cannot bias the sample.
struct SampleKeys {
  static constexpr const char* kName = "sample keys";
  exec::View<const Position> position;
  exec::View<const std::uint16_t> table;
  std::uint64_t seed;
  exec::View<tree::Key> keys;

  PARALLAX_KERNEL void operator()(Index s) const {
    const Index first = stretch_start(s, keys.size(), position.size());
    const Index length = stretch_start(s + 1, keys.size(), position.size()) - first;
    const std::uint64_t number = (seed + s) * (seed + s);
    keys[s] = tree::hilbert_key(
        to_narrow(position[first + rank_by_hash(number, static_cast<int>(length))]), table);
  }
};

struct ReadStretchKeys {
  static constexpr const char* kName = "read stretch keys";
  exec::View<const tree::Key> sorted;
  exec::View<tree::Key> keys;

  PARALLAX_KERNEL void operator()(Index s) const {
    keys[s] = sorted[stretch_start(s, keys.size(), sorted.size())];
  }
};

/// Predicts each stretch's work in a longest step, by level, from the last updates of its
/// particles.
struct WeighStretches {
  static constexpr const char* kName = "weigh stretches";
  static constexpr Index kWork = 256;
  exec::View<const float> work;
  exec::View<const std::uint8_t> bin;
  exec::View<float> weights;

  /// A particle of bin b is updated 2^b times: once at level 0, and 2^(l - 1) times at level l.
  PARALLAX_KERNEL void operator()(Index s) const {
    const Index stretches = weights.size() / kWeighedLevels;
    double down_to[kWeighedLevels] = {};
    const Index end = stretch_start(s + 1, stretches, work.size());
    for (Index i = stretch_start(s, stretches, work.size()); i < end; ++i) {
      const double each = work[i] + kWorkPerUpdate, updates = 1U << bin[i];
      PARALLAX_UNROLL
      for (int level = 0; level < kWeighedLevels; ++level) {
        const double most = level + 1 < kWeighedLevels ? 1U << level : ~0U;
        down_to[level] += each * (updates < most ? updates : most);
      }
    }
    PARALLAX_UNROLL
    for (int level = 0; level < kWeighedLevels; ++level) {
      weights[s * kWeighedLevels + level] =
          static_cast<float>(down_to[level] - (level > 0 ? down_to[level - 1] : 0));
    }
  }
};

struct FindOwner {
  static constexpr const char* kName = "find owners";
  static constexpr Index kWork = 8;
  exec::View<const Position> position;
  Owners owners;

  PARALLAX_KERNEL LocalIndex operator()(Index i) const {
    return owners.of(tree::hilbert_key(to_narrow(position[i]), owners.table));
  }
};

/// Picks the particles that belong to other ranks.
struct PickStrays {
  static constexpr const char* kName = "pick strays";
  static constexpr bool kCheap = true;
  Owners owners;
  exec::View<const tree::Key> keys;

  PARALLAX_KERNEL LocalIndex operator()(Index i) const {
    return owners.has_all(keys[i], 0) ? exec::kNotChosen : static_cast<LocalIndex>(i);
  }
};

struct AddressStrays {
  static constexpr const char* kName = "address strays";
  static constexpr Index kWork = 8;
  Owners owners;
  exec::View<const LocalIndex> strays;
  exec::View<const tree::Key> keys;
  exec::View<std::uint64_t> targets;

  PARALLAX_KERNEL void operator()(Index j) const { targets[j] = owners.of(keys[strays[j]]); }
};

struct SendKeysToTheEnd {
  static constexpr const char* kName = "keys of the departed";
  exec::View<const LocalIndex> gone;
  exec::View<tree::Key> keys;

  PARALLAX_KERNEL void operator()(Index j) const { keys[gone[j]] = ~tree::Key{0}; }
};

SendList strays_among(exec::View<const tree::Key> keys, const Owners& owners) {
  exec::Buffer<LocalIndex> strays;
  exec::select(keys.size(), PickStrays{owners, keys}, strays);
  const exec::Scratch<std::uint64_t> targets(strays.size());
  exec::launch(strays.size(), AddressStrays{owners, strays.view(), keys, targets.view()});
  return {std::move(strays), targets.view()};
}

}  // namespace

void Domains::sort(Particles& particles, std::optional<exec::Scratch<tree::Key>>& keys,
                   float common_work) {
  if (alone()) return curve_.sort(particles, keys.emplace(particles.size()).view());
  if (!std::exchange(divided_, true)) {
    divide(scattered_samples(particles), 0);
    // At first nearly all particles move, so the arrivals replace the arrays instead of joining
    // them.
    const FindOwner owner{particles.position.view(), owners(particles.frame)};
    migrate(particles, SendList::by_rank(particles.size(), owner), particles, 0);
    find_keys(particles, keys.emplace(particles.size()).view());
    sort_and_mark(particles, *keys, {});
    keys.reset();
  }
  const std::vector<Sample> samples = weighed_stretches(particles, common_work);
  if (!merged(Loads::of(sum_of(samples))).balanced(most_particles_)) {
    const tree::Key origin = exec::download(starts_.view().part(0, 1))[0];
    divide(coarsened(seen_from(origin, samples), kSamplesPerRank), origin);
  }

  // The keys show who must leave, and have room for those of the arrivals, unless these are many.
  Index known = particles.size();
  find_keys(particles, keys.emplace(known + known / 16).view());
  const SendList leaving = strays_among(keys->view().part(0, known), owners(particles.frame));
  migrate(particles, leaving, particles, known);
  if (particles.size() > keys->view().size()) {
    keys.emplace(particles.size());
    known = 0;
  }
  keys->shrink(particles.size());
  const Index rest = particles.size() - known;
  tree::find_keys<Position>(particles.position.view().part(known, rest), curve_.table(),
                            keys->view().part(known, rest));
  sort_and_mark(particles, *keys, leaving.items());
}

void Domains::find_keys(const Particles& particles, exec::View<tree::Key> keys) const {
  tree::find_keys(particles.position.view(), curve_.table(), keys);
}

Owners Domains::owners(const Frame& frame) const {
  return {starts_.view(), curve_.table(), tree::Images::of(frame).period, rank()};
}

void Domains::exchange(Archive& archive) {
  archive.value("domain.divided", divided_);
  exchange_buffer(archive, "domain.starts", starts_);
  archive.list("domain.stretch_keys", stretch_keys_);
}

void Domains::divide(const std::vector<Sample>& own, tree::Key origin) {
  std::vector<Sample> all = gathered(own);
  std::vector<tree::Key> starts;
  if (leads()) {
    const tree::Key turn = best_origin(all, ranks());
    starts = partition(seen_from(turn, std::move(all)), ranks(), most_particles_);
    starts[0] = behind(0, origin + turn);
  }
  broadcast(starts);
  starts_.reset(ranks());
  exec::upload<tree::Key>(starts, starts_.view());
}

void Domains::sort_and_mark(Particles& particles, exec::Scratch<tree::Key>& keys,
                            exec::View<const LocalIndex> gone) {
  {
    const exec::Scratch<LocalIndex> order(particles.size());
    exec::launch(gone.size(), SendKeysToTheEnd{gone, keys.view()});
    exec::sort_keys(keys.view(), order.view());
    particles.reorder(order.view().part(0, particles.size() - gone.size()));
  }
  keys.shrink(particles.size());
  particles.for_each_column([](const char* /*name*/, auto& column) { column.trim(); });
  for (RecordTable& table : particles.tables) {
    for (RecordTable::Array& array : table.arrays) array.words.trim();
  }

  const exec::Scratch<tree::Key> firsts(std::min(kStretches, particles.size()));
  exec::launch(firsts.view().size(), ReadStretchKeys{keys.view(), firsts.view()});
  stretch_keys_ = exec::download(firsts.view());
}

std::vector<Sample> Domains::scattered_samples(const Particles& particles) const {
  const Index count = std::min<Index>(kSamplesPerRank, particles.size());
  const exec::Scratch<tree::Key> keys(count);
  exec::launch(count,
               SampleKeys{particles.position.view(), curve_.table(),
                          static_cast<std::uint64_t>(rank()) * kSamplesPerRank, keys.view()});
  const double share = static_cast<double>(particles.size()) / static_cast<double>(count);
  std::vector<Sample> samples;
  for (const tree::Key key : exec::download(keys.view())) samples.push_back({key, share, share});
  return samples;
}

// The particles have moved since the sort, but little, and they keep its order.
std::vector<Sample> Domains::weighed_stretches(const Particles& particles,
                                               float common_work) const {
  const Index count = std::ssize(stretch_keys_);
  std::vector<float> weights;
  if (particles.work.size() > 0) {
    const exec::Scratch<float> on_device(count * kWeighedLevels);
    exec::launch(count,
                 WeighStretches{particles.work.view(), particles.bin.view(), on_device.view()});
    weights = exec::download(on_device.view());
  }
  std::vector<Sample> samples;
  for (Index s = 0; s < count; ++s) {
    const auto length = static_cast<double>(stretch_start(s + 1, count, particles.size()) -
                                            stretch_start(s, count, particles.size()));
    Sample& sample = samples.emplace_back(Sample{stretch_keys_[s], length, length});
    if (weights.empty()) continue;
    std::copy_n(&weights[s * kWeighedLevels], kWeighedLevels, sample.by_level.begin());
    sample.work =
        std::accumulate(sample.by_level.begin(), sample.by_level.end(), common_work * length);
  }
  return samples;
}

}  // namespace parallax::domain
