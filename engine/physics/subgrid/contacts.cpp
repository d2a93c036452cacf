#include "engine/physics/subgrid/contacts.hpp"

namespace parallax::subgrid {
namespace {

struct KeysOfContacts {
  static constexpr const char* kName = "keys of contacts";
  exec::View<const Contact> contacts;
  exec::View<std::uint64_t> keys;

  PARALLAX_KERNEL void operator()(Index c) const { keys[c] = contacts[c].particle; }
};

struct KeysOfIndices {
  static constexpr const char* kName = "keys of touched particles";
  exec::View<const LocalIndex> particles;
  exec::View<std::uint64_t> keys;

  PARALLAX_KERNEL void operator()(Index j) const { keys[j] = particles[j]; }
};

/// Picks the start of each run of equal keys: its position, or with `gives_key` the key itself.
struct PickRuns {
  static constexpr const char* kName = "pick runs of keys";
  exec::View<const std::uint64_t> keys;
  bool gives_key;

  PARALLAX_KERNEL LocalIndex operator()(Index j) const {
    if (j > 0 && keys[j] == keys[j - 1]) return exec::kNotChosen;
    return gives_key ? static_cast<LocalIndex>(keys[j]) : static_cast<LocalIndex>(j);
  }
};

struct ListContacted {
  static constexpr const char* kName = "list contacted particles";
  Contacts::View contacts;
  exec::View<LocalIndex> particles;

  PARALLAX_KERNEL void operator()(Index p) const { particles[p] = contacts.of(p, 0).particle; }
};

}  // namespace

void Contacts::sort() {
  const exec::Scratch<std::uint64_t> keys(all_.size());
  order_.reset(all_.size());
  exec::launch(all_.size(), KeysOfContacts{all_.view(), keys.view()});
  exec::sort_keys(keys.view(), order_.view());
  exec::select(all_.size(), PickRuns{keys.view(), false}, starts_);
}

void Contacts::list_particles(exec::Buffer<LocalIndex>& particles) {
  const Index before = particles.size();
  particles.resize(before + starts_.size());
  exec::launch(starts_.size(),
               ListContacted{view(), particles.view().part(before, starts_.size())});
}

void make_distinct(exec::Buffer<LocalIndex>& particles) {
  const exec::Scratch<std::uint64_t> keys(particles.size());
  const exec::Scratch<LocalIndex> order(particles.size());
  exec::launch(particles.size(), KeysOfIndices{particles.view(), keys.view()});
  exec::sort_keys(keys.view(), order.view());
  exec::select(keys.view().size(), PickRuns{keys.view(), true}, particles);
}

}  // namespace parallax::subgrid
