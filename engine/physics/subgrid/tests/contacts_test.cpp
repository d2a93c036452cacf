#include "engine/physics/subgrid/contacts.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "engine/exec/reduce.hpp"
#include "engine/io/transfer.hpp"
#include "engine/tests/systems.hpp"
#include "engine/tree/curve_order.hpp"

namespace parallax::subgrid {
namespace {

constexpr std::uint8_t kSoughtType = 1;

/// Has a contact with each neighbour of even index, whose weight is its distance.
struct TouchEven {
  static constexpr const char* kName = "touch even neighbours";
  static constexpr Index kWork = 512;
  static constexpr std::uint32_t kTypes = 1U << kSoughtType;
  exec::View<const Probe> probes;

  [[nodiscard]] PARALLAX_KERNEL Probe probe(LocalIndex query) const { return probes[query]; }

  PARALLAX_KERNEL Contact operator()(LocalIndex query, const Neighbour& neighbour) const {
    if (neighbour.particle % 2 != 0) return Contact::none();
    return {neighbour.particle, query, neighbour.distance(), 0};
  }
};

struct TouchAll : TouchEven {
  PARALLAX_KERNEL Contact operator()(LocalIndex query, const Neighbour& neighbour) const {
    return {neighbour.particle, query, neighbour.distance(), 0};
  }
};

struct SumDistances {
  static constexpr const char* kName = "sum distances";
  using Room = QueryRoom;
  Vicinity vicinity;
  exec::View<const Probe> probes;
  exec::View<float> sums;

  struct Pair {
    PARALLAX_KERNEL void operator()(const Neighbour& neighbour, exec::Sum<float>& sum) const {
      sum.value += neighbour.distance();
    }
  };

  PARALLAX_KERNEL void operator()(Index g, Room& room) const {
    const auto sum = vicinity.sum<exec::Sum<float>>(room, probes[g], TouchAll::kTypes, Pair{});
    if (exec::Team::rank() == exec::Team::kSize - 1) sums[g] = sum.value;
  }
};

/// Queries in a clumpy box, with from none to hundreds of neighbours, some across its faces.
class Queries : public ::testing::Test {
 protected:
  Queries() {
    io::ParticleSet system = testing::clumpy_box(900, splat(1.0), 3);
    for (std::size_t i = 0; i < system.particles.size(); i += 7) system.particles.types[i] = 4;
    particles_ = run::upload_particles(system.particles, Frame::periodic_box(splat(1.0)), 1);
    particles_.clear_forces();
    const exec::Scratch<tree::Key> keys(particles_.size());
    tree::CurveOrder().sort(particles_, keys.view());
    tree_.build(particles_, keys.view());
    position_ = exec::download(particles_.position.view());
    for (int g = 0; g < 12; ++g) probes_.push_back({to_narrow(position_[g * 80]), 0.04F * g});
    on_device_ = exec::Buffer<Probe>(probes_);
  }

  [[nodiscard]] Vicinity vicinity() const { return Vicinity::of(particles_, {tree_, {}, {}}); }

  /// By query, in the order in which they were found.
  template <class K>
  std::vector<std::vector<Contact>> contacts_of(const K& kernel, double neighbours) const {
    Contacts contacts;
    contacts.find(vicinity(), std::ssize(probes_), neighbours, kernel);
    const std::vector<Contact> all = exec::download(contacts.view().all);
    EXPECT_TRUE(std::ranges::is_sorted(all, {}, &Contact::query));
    std::vector<std::vector<Contact>> lists(probes_.size());
    for (const Contact& contact : all) lists.at(contact.query).push_back(contact);
    return lists;
  }

  Particles particles_;
  tree::Tree tree_;
  std::vector<Position> position_;
  std::vector<Probe> probes_;
  exec::Buffer<Probe> on_device_;
};

TEST_F(Queries, HaveTheContactsOfADirectSearchWhetherOrNotTheirDraftsFit) {
  constexpr double kNeighbours = 25;
  const auto lists = contacts_of(TouchEven{on_device_.view()}, kNeighbours);
  const std::vector<std::uint8_t> type = exec::download(particles_.type.view());
  int fitting = 0, overflowing = 0;
  for (std::size_t g = 0; g < lists.size(); ++g) {
    std::vector<LocalIndex> expected, found;
    for (LocalIndex i = 0; i < particles_.size(); i += 2) {
      const Vec3d offset = particles_.frame.separation(position_[g * 80], position_[i]);
      if (type[i] == kSoughtType && testing::length(offset) < probes_[g].reach)
        expected.push_back(i);
    }
    for (const Contact& contact : lists[g]) found.push_back(contact.particle);
    std::ranges::sort(found);
    EXPECT_EQ(found, expected) << "query " << g;
    if (!found.empty()) ++(std::ssize(found) > 2 * kNeighbours ? overflowing : fitting);
  }
  EXPECT_GT(fitting, 0);
  EXPECT_GT(overflowing, 0);
}

TEST_F(Queries, SumInTheOrderOfAWarp) {
  exec::Buffer<float> sums(on_device_.size());
  tree::launch_searches(sums.size(), SumDistances{vicinity(), on_device_.view(), sums.view()});
  const std::vector<float> found = exec::download(sums.view());
  const auto lists = contacts_of(TouchAll{{on_device_.view()}}, 500);
  for (std::size_t g = 0; g < lists.size(); ++g) {
    std::array<float, exec::kWarpSize> lanes{};
    for (std::size_t n = 0; n < lists[g].size(); ++n) lanes[n % lanes.size()] += lists[g][n].weight;
    for (std::size_t left = lanes.size() / 2; left > 0; left /= 2) {
      for (std::size_t k = 0; k < left; ++k) lanes[k] = lanes[2 * k] + lanes[2 * k + 1];
    }
    EXPECT_EQ(found[g], lanes[0]) << "query " << g;
  }
}

}  // namespace
}  // namespace parallax::subgrid
