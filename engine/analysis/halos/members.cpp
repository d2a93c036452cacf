#include "engine/analysis/halos/members.hpp"

#include <algorithm>

#include "engine/exec/atomic.hpp"

namespace parallax::halos {
namespace {

struct CountComponents {
  static constexpr const char* kName = "count components";
  exec::View<const LocalIndex> root;
  exec::View<std::uint32_t> length;

  PARALLAX_KERNEL void operator()(Index i) const {
    if (root[i] != tree::kNone) exec::atomic::add(length[root[i]], 1U);
  }
};

struct PickMembers {
  static constexpr const char* kName = "pick members";
  exec::View<const LocalIndex> root;
  exec::View<const std::uint32_t> length, shared;
  std::int64_t least;

  PARALLAX_KERNEL LocalIndex operator()(Index i) const {
    const bool member =
        root[i] != tree::kNone && (length[root[i]] >= least || shared[root[i]] != 0);
    return member ? static_cast<LocalIndex>(i) : exec::kNotChosen;
  }
};

struct ReadMembers {
  static constexpr const char* kName = "read members";
  static constexpr Index kWork = 4;
  exec::View<const LocalIndex> chosen;
  exec::View<const std::uint64_t> label, id;
  exec::View<const Position> position;
  exec::View<const Vec3f> velocity;
  exec::View<const float> mass;
  exec::View<const std::uint8_t> type;
  exec::View<Member> members;

  PARALLAX_KERNEL void operator()(Index j) const {
    const LocalIndex i = chosen[j];
    members[j] = {label[j], id[i],  position[i], velocity.size() > 0 ? velocity[i] : Vec3f{},
                  mass[i],  type[i]};
  }
};

struct ReadSortKeys {
  static constexpr const char* kName = "keys of members";
  exec::View<const Member> members;
  bool by_label;
  exec::View<std::uint64_t> keys;

  PARALLAX_KERNEL void operator()(Index i) const {
    keys[i] = by_label ? members[i].label : members[i].id;
  }
};

struct FindGroupHome {
  static constexpr const char* kName = "homes of groups";
  exec::View<const Member> members;
  int ranks;

  PARALLAX_KERNEL LocalIndex operator()(Index i) const {
    return domain::rank_by_hash(members[i].label, ranks);
  }
};

struct PickFirstMembers {
  static constexpr const char* kName = "first members";
  exec::View<const std::uint64_t> labels;

  PARALLAX_KERNEL LocalIndex operator()(Index i) const {
    return i == 0 || labels[i] != labels[i - 1] ? static_cast<LocalIndex>(i) : exec::kNotChosen;
  }
};

/// Lists the particles that may be members, and returns their labels.
exec::Buffer<std::uint64_t> choose_members(const fof::Components& components, std::int64_t least,
                                           exec::Buffer<LocalIndex>& chosen) {
  const exec::View<const LocalIndex> root = components.of_particle.view();
  const exec::Scratch<std::uint32_t> length(components.label.size());
  exec::fill(length.view(), 0);
  exec::launch(root.size(), CountComponents{root, length.view()});
  exec::select(root.size(), PickMembers{root, length.view(), components.shared.view(), least},
               chosen);
  return exec::gathered(components.label.view(), exec::gathered(root, chosen.view()).view());
}

exec::Buffer<Member> own_members(const Particles& particles, const domain::Owners& owners,
                                 const fof::Linking& linking) {
  exec::Buffer<LocalIndex> chosen;
  const exec::Buffer<std::uint64_t> labels =
      choose_members(fof::find_components(particles, owners, linking), linking.min_members, chosen);
  exec::Buffer<Member> members(chosen.size());
  exec::launch(chosen.size(),
               ReadMembers{chosen.view(), labels.view(), particles.id.view(),
                           particles.position.view(), particles.velocity.view(),
                           particles.mass.view(), particles.type.view(), members.view()});
  return members;
}

}  // namespace

Members::Members(const Particles& particles, const domain::Owners& owners,
                 const fof::Linking& linking)
    : members_(own_members(particles, owners, linking)) {
  if (!domain::alone()) {
    members_ =
        domain::SendList::by_rank(members_.size(), FindGroupHome{members_.view(), domain::ranks()})
            .fetch<Member>(members_.view());
  }
  const Index count = members_.size();
  order_.reset(count);
  const exec::Scratch<std::uint64_t> keys(count);
  exec::launch(count, ReadSortKeys{members_.view(), false, keys.view()});
  exec::sort_keys(keys.view(), order_.view());
  exec::launch(count, ReadSortKeys{members_.view(), true, keys.view()});
  exec::permute(keys.view(), order_.view());
  const exec::Scratch<LocalIndex> by_label(count);
  exec::sort_keys(keys.view(), by_label.view());
  exec::permute(order_.view(), by_label.view());

  exec::Buffer<LocalIndex> firsts;
  exec::select(count, PickFirstMembers{keys.view()}, firsts);
  starts_ = exec::download(firsts.view());
  starts_.push_back(static_cast<LocalIndex>(count));
}

void Members::for_each_group(
    const std::function<void(Index, std::span<const Member>)>& visit) const {
  constexpr Index kMembersPerPiece = 1 << 14;
  std::vector<Member> piece;
  for (Index group = 0, first = 0; group < groups(); ++group) {
    if (starts_[group + 1] > first + std::ssize(piece)) {
      first = starts_[group];
      const Index count = std::max(length(group), kMembersPerPiece);
      const auto places = order_.view().part(first, std::min(count, order_.size() - first));
      piece = exec::download(exec::gathered(members_.view(), places).view());
    }
    visit(group, std::span(piece).subspan(starts_[group] - first, length(group)));
  }
}

}  // namespace parallax::halos
