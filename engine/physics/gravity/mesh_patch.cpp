#include "engine/physics/gravity/mesh_patch.hpp"

#include "engine/domain/delivery.hpp"
#include "engine/exec/atomic.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/exec/scan.hpp"
#include "engine/exec/scatter.hpp"
#include "engine/exec/sort.hpp"
#include "engine/exec/strips.hpp"

namespace parallax::gravity {
namespace {

using Stretch = MeshPatch::Stretch;

constexpr int kStencil = 3;
constexpr int kQuad = 4;  // Stretches are counted in fours, so that a LocalIndex reaches further.

struct Reach {
  int low = 1 << 30;
  int high = -1;

  PARALLAX_KERNEL void merge(const Reach& other) {
    low = exec::min(low, other.low);
    high = exec::max(high, other.high);
  }
};

struct Rectangle {
  std::int64_t low_x = kFrameQuanta, high_x = 0, low_y = kFrameQuanta, high_y = 0;

  PARALLAX_KERNEL void merge(const Rectangle& other) {
    *this = {exec::min(low_x, other.low_x), exec::max(high_x, other.high_x),
             exec::min(low_y, other.low_y), exec::max(high_y, other.high_y)};
  }
};

struct BoundParticles {
  static constexpr const char* kName = "bound particles";
  exec::View<const Position> position;

  PARALLAX_KERNEL Rectangle operator()(Index i) const {
    return {position[i].x, position[i].x, position[i].y, position[i].y};
  }
};

Window window_around(const Reach& reach, int cells) {
  if (reach.high < reach.low) return {};
  const int count = reach.high - reach.low + 1 + 2 * kStencil;
  if (count >= cells) return {0, 0, cells};
  const int first = (reach.low - kStencil + cells) % cells;
  return {first, exec::max(0, first + count - cells), count};
}

struct MarkRows {
  static constexpr const char* kName = "mark rows";
  static constexpr Index kWork = 4;
  exec::View<const Position> position;
  CloudScale scale;
  PatchCells cells;
  exec::View<Reach> rows;

  PARALLAX_KERNEL void operator()(Index i) const {
    Reach& row = rows[cells.plane(scale.x(position[i]).point(0)) +
                      cells.line(scale.y(position[i]).point(0))];
    const int z = scale.z(position[i]).centre;
    exec::atomic::lower(row.low, z);
    exec::atomic::raise(row.high, z);
  }
};

/// Gives each row the reach of its neighbours along x, or along y.
template <bool kAlongX>
struct WidenRows {
  static constexpr const char* kName = "widen rows";
  static constexpr Index kWork = 512;
  Window x, y;
  int cells;
  exec::View<const Reach> from;
  exec::View<Reach> to;

  PARALLAX_KERNEL void operator()(Index item) const {
    const exec::Strip strip = exec::strip_of(item);
    const Window window = kAlongX ? x : y;
    const Index stride = kAlongX ? y.count : 1;
    for (Index line = strip.first; line < y.count; line += exec::kStripsPerRow) {
      const Index row = strip.row * y.count + line;
      const auto slot = static_cast<int>(kAlongX ? strip.row : line);
      const bool inner =
          slot >= kStencil && slot < window.count - kStencil &&
          window.point(slot + kStencil) - window.point(slot - kStencil) == 2 * kStencil;
      Reach reach;
      if (inner) {
        for (int offset = -kStencil; offset <= kStencil; ++offset)
          reach.merge(from[row + offset * stride]);
      } else {
        for (int offset = -kStencil; offset <= kStencil; ++offset) {
          const int point = (window.point(slot) + offset + cells) % cells;
          if (window.has(point)) reach.merge(from[row + (window.slot(point) - slot) * stride]);
        }
      }
      to[row] = reach;
    }
  }
};

struct DescribeRows {
  static constexpr const char* kName = "describe rows";
  Window x, y;
  exec::View<const Reach> rows;
  exec::View<Stretch> stretches;

  PARALLAX_KERNEL void operator()(Index row) const {
    const Vec3i at = exec::unflatten(row, y.count, 1);
    const Reach reach = rows[row];
    const bool used = reach.low <= reach.high;
    const int first = used ? (reach.low - kStencil) & -2 : 0;  // Even, for exec::RowWindow.
    const Index quads = used ? exec::divide_up(reach.high + kStencil + 1 - first, kQuad) : 0;
    stretches[row] = {static_cast<std::int16_t>(x.point(at.x)),
                      static_cast<std::int16_t>(y.point(at.y)), static_cast<std::int16_t>(first),
                      static_cast<std::int16_t>(quads * kQuad)};
  }
};

struct CountQuads {
  static constexpr const char* kName = "count quads";
  exec::View<const Stretch> stretches;
  exec::View<LocalIndex> quads;

  PARALLAX_KERNEL void operator()(Index i) const {
    quads[i] = i < stretches.size() ? stretches[i].length / kQuad : 0;
  }
};

struct PlaceOrigins {
  static constexpr const char* kName = "place origins";
  exec::View<const Stretch> stretches;
  exec::View<const LocalIndex> starts;
  exec::View<Index> origins;

  PARALLAX_KERNEL void operator()(Index i) const {
    origins[i] = Index{starts[i]} * kQuad - stretches[i].z;
  }
};

/// In quads, with one more for the end.
exec::Buffer<LocalIndex> starts_of(exec::View<const Stretch> stretches) {
  exec::Buffer<LocalIndex> starts(stretches.size() + 1);
  exec::launch(starts.size(), CountQuads{stretches, starts.view()});
  exec::start_scan(starts.view());
  return starts;
}

/// Turns counts of stretches into those of their values.
std::vector<domain::SendCount> values_in(std::vector<domain::SendCount> peers,
                                         exec::View<const LocalIndex> starts) {
  std::vector<LocalIndex> edges{0};
  for (const domain::SendCount& peer : peers)
    edges.push_back(edges.back() + static_cast<LocalIndex>(peer.count));
  const exec::Buffer<LocalIndex> on_device(edges);
  edges = exec::download(exec::gathered(starts, on_device.view()).view());
  for (std::size_t i = 0; i < peers.size(); ++i)
    peers[i].count = Index{edges[i + 1] - edges[i]} * kQuad;
  return peers;
}

/// Calls visit(cell of the slab, value of the messages, count) for the up to three parts into which
/// the row's ends cut a stretch. An item is a strip of a stretch, and gets its own first element.
struct RemoteRows {
  domain::Slab slab;
  exec::View<const Stretch> stretches;
  exec::View<const LocalIndex> starts;

  template <class Visit>
  PARALLAX_KERNEL void for_each_part(Index item, const Visit& visit) const {
    const exec::Strip strip = exec::strip_of(item);
    const Index i = strip.row;
    const Stretch stretch = stretches[i];
    const int nz = slab.cells.z;
    const Index row = slab.layout.cell(stretch.x - slab.first.x, stretch.y, 0);
    for (int done = 0; done < stretch.length;) {
      int z = stretch.z + done;
      z += z < 0 ? nz : z >= nz ? -nz : 0;
      const int count = exec::min(stretch.length - done, nz - z);
      if (strip.first < count)
        visit(row + z + strip.first, Index{starts[i]} * kQuad + done + strip.first,
              count - strip.first);
      done += count;
    }
  }
};

struct AddStretches {
  static constexpr const char* kName = "add stretches";
  RemoteRows rows;
  exec::View<const std::uint32_t> values;
  exec::View<std::uint32_t> slab;

  template <class Adder>
  struct AddPart {
    const AddStretches& kernel;
    PARALLAX_KERNEL void operator()(Index cell, Index value, int count) const {
      std::uint32_t* const to = kernel.slab.window(cell);
      const std::uint32_t* const from = kernel.values.window(value);
      PARALLAX_STRIP
      for (int k = 0; k < count; k += exec::kStripsPerRow) Adder::add(to[k], from[k]);
    }
  };

  [[nodiscard]] PARALLAX_KERNEL exec::Planes planes(Index i) const {
    const int plane = rows.stretches[exec::strip_of(i).row].x - rows.slab.first.x;
    return {plane, plane + 1};
  }

  template <class Adder>
  PARALLAX_KERNEL void operator()(Index i, const Adder& adder) const {
    if (adder.owns(planes(i).begin)) rows.for_each_part(i, AddPart<Adder>{*this});
  }
};

struct ReadStretches {
  static constexpr const char* kName = "read stretches";
  static constexpr Index kWork = 32;
  RemoteRows rows;
  exec::View<const float> slab;
  exec::View<float> values;

  PARALLAX_KERNEL void operator()(Index cell, Index value, int count) const {
    const float* const from = slab.window(cell);
    float* const to = values.window(value);
    PARALLAX_STRIP
    for (int k = 0; k < count; k += exec::kStripsPerRow) to[k] = from[k];
  }

  PARALLAX_KERNEL void operator()(Index i) const { rows.for_each_part(i, *this); }
};

}  // namespace

MeshPatch::MeshPatch(const Particles& particles, const CloudScale& scale)
    : slab_(domain::Slab::of_cells(scale.cells)) {
  const exec::View<const Position> position = particles.position.view();
  const Rectangle bounds = exec::reduce(position.size(), BoundParticles{position});
  const Position low{bounds.low_x, bounds.low_y, 0};
  const Position high{bounds.high_x, bounds.high_y, 0};
  x_ = window_around({scale.x(low).centre, scale.x(high).centre}, scale.cells.x);
  y_ = window_around({scale.y(low).centre, scale.y(high).centre}, scale.cells.y);
  const Index rows = Index{x_.count} * y_.count;

  const exec::Scratch<Reach> reach(rows);
  const exec::Scratch<Reach> wider(rows);
  exec::fill(reach.view(), {});
  exec::launch(position.size(), MarkRows{position, scale, {x_, y_, {}}, reach.view()});
  const Index strips = exec::strips(x_.count);
  exec::launch(strips, WidenRows<false>{x_, y_, scale.cells.y, reach.view(), wider.view()});
  exec::launch(strips, WidenRows<true>{x_, y_, scale.cells.x, wider.view(), reach.view()});
  const exec::Scratch<Stretch> stretches(rows);
  exec::launch(rows, DescribeRows{x_, y_, reach.view(), stretches.view()});
  const exec::Buffer<LocalIndex> starts = starts_of(stretches.view());
  origins_.reset(rows);
  exec::launch(rows, PlaceOrigins{stretches.view(), starts.view(), origins_.view()});

  const domain::PlaneShares shares{scale.cells.x, domain::ranks()};
  std::vector<domain::SendCount> outgoing;
  for (int slot = 0; slot < x_.count; ++slot) {
    const int owner = shares.owner(x_.point(slot));
    if (outgoing.empty() || outgoing.back().rank != owner) outgoing.push_back({owner, 0});
    outgoing.back().count += y_.count;
  }
  const domain::Route route(std::move(outgoing));
  remote_ = domain::delivered<Stretch>(route, stretches.view());
  remote_starts_ = starts_of(remote_.view());
  values_ = {values_in(route.outgoing(), starts.view()),
             values_in(route.incoming(), remote_starts_.view())};
}

void MeshPatch::patch_to_slab(exec::View<std::uint32_t> room) const {
  const exec::Scratch<std::uint32_t> values(values_.arriving());
  domain::Delivery(values_, room, values.view()).finish();
  clear_cells(room.part(0, slab_.floats()));
  exec::scatter(exec::strips(remote_.size()), slab_.layout.cells.x,
                AddStretches{{slab_, remote_.view(), remote_starts_.view()}, values.view(), room});
}

void MeshPatch::slab_to_patch(exec::View<float> room) const {
  const exec::Scratch<float> values(values_.arriving());
  exec::launch(exec::strips(remote_.size()),
               ReadStretches{{slab_, remote_.view(), remote_starts_.view()}, room, values.view()});
  domain::Delivery(values_.reversed(), values.view(), room).finish();
}

}  // namespace parallax::gravity
