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

/// The nearest points of a rank's particles along one axis, in tiles of a few. Marking tiles
/// instead of rows spares most of the atomic operations.
struct Tiles {
  static constexpr int kWidth = 4;
  Reach centres;
  int cells;

  [[nodiscard]] PARALLAX_KERNEL int of(int centre) const {
    return static_cast<int>(static_cast<unsigned>(centre - centres.low) / kWidth);
  }
  [[nodiscard]] PARALLAX_KERNEL int count() const {
    return centres.high < centres.low ? 0 : of(centres.high) + 1;
  }

  /// Merges the reaches of the tiles whose stencils can touch a point.
  [[nodiscard]] PARALLAX_KERNEL Reach around(int point, exec::View<const Reach> reaches,
                                             Index first, Index stride) const {
    Reach reach;
    for (int image = point - cells; image <= point + cells; image += cells) {
      const int low = exec::max(image - kStencil, centres.low);
      const int high = exec::min(image + kStencil, centres.high);
      if (low > high) continue;
      for (int tile = of(low); tile <= of(high); ++tile)
        reach.merge(reaches[first + tile * stride]);
    }
    return reach;
  }
};

struct MarkTiles {
  static constexpr const char* kName = "mark tiles";
  static constexpr Index kWork = 4;
  exec::View<const Position> position;
  CloudScale scale;
  Tiles x, y;
  exec::View<Reach> tiles;

  PARALLAX_KERNEL void operator()(Index i) const {
    const Position place = position[i];
    Reach& tile = tiles[x.of(scale.x(place).centre) * y.count() + y.of(scale.y(place).centre)];
    const int z = scale.z(place).centre;
    exec::atomic::lower(tile.low, z);
    exec::atomic::raise(tile.high, z);
  }
};

/// From tiles to single points along y.
struct SpreadTiles {
  static constexpr const char* kName = "spread tiles";
  static constexpr Index kWork = 16;
  Tiles y;
  Window lines;
  exec::View<const Reach> tiles;
  exec::View<Reach> spread;

  PARALLAX_KERNEL void operator()(Index item) const {
    const Vec3i at = exec::unflatten(item, lines.count, 1);
    spread[item] = y.around(lines.point(at.y), tiles, Index{at.x} * y.count(), 1);
  }
};

/// The slots of a window that lie with one row or column of the grid of ranks.
struct SlotRun {
  int owner, first, count;
};

/// For each slot, its run.
std::vector<SlotRun> runs_of(const Window& window, const domain::PlaneShares& shares) {
  std::vector<SlotRun> runs;
  for (int first = 0, end = 0; first < window.count; first = end) {
    const int owner = shares.owner(window.point(first));
    while (end < window.count && window.point(end) < shares.first(owner + 1)) ++end;
    runs.resize(end, {owner, first, end - first});
  }
  return runs;
}

/// Numbers a patch's rows so that those of one pencil follow each other.
struct RowOrder {
  exec::View<const SlotRun> x, y;

  [[nodiscard]] PARALLAX_KERNEL Vec3i slots(Index row) const {
    return exec::unflatten(row, static_cast<int>(y.size()), 1);
  }
  PARALLAX_KERNEL Index operator()(const Vec3i& at) const {
    const SlotRun planes = x[at.x], lines = y[at.y];
    return planes.first * y.size() + Index{planes.count} * lines.first +
           Index{at.x - planes.first} * lines.count + (at.y - lines.first);
  }
};

struct DescribeRows {
  static constexpr const char* kName = "describe rows";
  static constexpr Index kWork = 16;
  Tiles tiles;
  Window x, y;
  RowOrder order;
  exec::View<const Reach> spread;
  exec::View<Stretch> stretches;

  PARALLAX_KERNEL void operator()(Index row) const {
    const Vec3i at = order.slots(row);
    const Reach reach = tiles.around(x.point(at.x), spread, at.y, y.count);
    const bool used = reach.low <= reach.high;
    const int first = used ? (reach.low - kStencil) & -2 : 0;  // Even, for exec::RowWindow.
    const Index quads = used ? exec::divide_up(reach.high + kStencil + 1 - first, kQuad) : 0;
    stretches[order(at)] = {
        static_cast<std::int16_t>(x.point(at.x)), static_cast<std::int16_t>(y.point(at.y)),
        static_cast<std::int16_t>(first), static_cast<std::int16_t>(quads * kQuad)};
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
  RowOrder order;
  exec::View<const Stretch> stretches;
  exec::View<const LocalIndex> starts;
  exec::View<Index> origins;

  PARALLAX_KERNEL void operator()(Index row) const {
    const Index i = order(order.slots(row));
    origins[row] = Index{starts[i]} * kQuad - stretches[i].z;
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

/// Calls visit(cell of the pencil, value of the messages, count) for the up to three parts into
/// which the row's ends cut a stretch. An item is a strip of a stretch, and gets its own first
/// element.
struct RemoteRows {
  domain::Pencil pencil;
  exec::View<const Stretch> stretches;
  exec::View<const LocalIndex> starts;

  template <class Visit>
  PARALLAX_KERNEL void for_each_part(Index item, const Visit& visit) const {
    const exec::Strip strip = exec::strip_of(item);
    const Index i = strip.row;
    const Stretch stretch = stretches[i];
    const int nz = pencil.cells.z;
    const Index row = pencil.layout.cell(stretch.x - pencil.first.x, stretch.y - pencil.first.y, 0);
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
  exec::View<std::uint32_t> pencil;

  template <class Adder>
  struct AddPart {
    const AddStretches& kernel;
    PARALLAX_KERNEL void operator()(Index cell, Index value, int count) const {
      std::uint32_t* const to = kernel.pencil.window(cell);
      const std::uint32_t* const from = kernel.values.window(value);
      PARALLAX_STRIP
      for (int k = 0; k < count; k += exec::kStripsPerRow) Adder::add(to[k], from[k]);
    }
  };

  [[nodiscard]] PARALLAX_KERNEL exec::Planes planes(Index i) const {
    const int plane = rows.stretches[exec::strip_of(i).row].x - rows.pencil.first.x;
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
  exec::View<const float> pencil;
  exec::View<float> values;

  PARALLAX_KERNEL void operator()(Index cell, Index value, int count) const {
    const float* const from = pencil.window(cell);
    float* const to = values.window(value);
    PARALLAX_STRIP
    for (int k = 0; k < count; k += exec::kStripsPerRow) to[k] = from[k];
  }

  PARALLAX_KERNEL void operator()(Index i) const { rows.for_each_part(i, *this); }
};

struct AddCells {
  static constexpr const char* kName = "add cells";
  exec::View<const std::uint32_t> values;
  exec::View<std::uint32_t> sums;

  PARALLAX_KERNEL void operator()(Index i) const { sums[i] += values[i]; }
};

}  // namespace

MeshPatch::MeshPatch(Vec3i cells) : pencil_(domain::Pencil::of_cells(cells)), whole_(true) {
  const int other = 1 - domain::rank();
  values_ = {{{other, size() - pencil_.floats()}}, {{other, pencil_.floats()}}};
}

MeshPatch::MeshPatch(const Particles& particles, const CloudScale& scale, domain::RankGrid grid)
    : pencil_(domain::Pencil::of_cells(scale.cells, grid)) {
  const exec::View<const Position> position = particles.position.view();
  const Rectangle bounds = exec::reduce(position.size(), BoundParticles{position});
  const Position low{bounds.low_x, bounds.low_y, 0};
  const Position high{bounds.high_x, bounds.high_y, 0};
  const Tiles x{{scale.x(low).centre, scale.x(high).centre}, scale.cells.x};
  const Tiles y{{scale.y(low).centre, scale.y(high).centre}, scale.cells.y};
  x_ = window_around(x.centres, x.cells);
  y_ = window_around(y.centres, y.cells);
  const Index rows = Index{x_.count} * y_.count;

  const exec::Scratch<Reach> tiles(Index{x.count()} * y.count());
  exec::fill(tiles.view(), {});
  exec::launch(position.size(), MarkTiles{position, scale, x, y, tiles.view()});
  const exec::Scratch<Reach> spread(Index{x.count()} * y_.count);
  exec::launch(spread.view().size(), SpreadTiles{y, y_, tiles.view(), spread.view()});

  const std::vector<SlotRun> planes = runs_of(x_, {x.cells, grid.along_x});
  const std::vector<SlotRun> lines = runs_of(y_, {y.cells, grid.along_y});
  const exec::Buffer<SlotRun> planes_on_device(planes), lines_on_device(lines);
  const RowOrder order{planes_on_device.view(), lines_on_device.view()};
  const exec::Scratch<Stretch> stretches(rows);
  exec::launch(rows, DescribeRows{x, x_, y_, order, spread.view(), stretches.view()});
  const exec::Buffer<LocalIndex> starts = starts_of(stretches.view());
  origins_.reset(rows);
  exec::launch(rows, PlaceOrigins{order, stretches.view(), starts.view(), origins_.view()});

  std::vector<domain::SendCount> outgoing;
  for (int i = 0; i < x_.count; i += planes[i].count) {
    for (int j = 0; j < y_.count; j += lines[j].count) {
      outgoing.push_back(
          {grid.rank_at(planes[i].owner, lines[j].owner), Index{planes[i].count} * lines[j].count});
    }
  }
  const domain::Route route(std::move(outgoing));
  remote_ = domain::delivered<Stretch>(route, stretches.view());
  remote_starts_ = starts_of(remote_.view());
  values_ = {values_in(route.outgoing(), starts.view()),
             values_in(route.incoming(), remote_starts_.view())};
}

void MeshPatch::patch_to_pencil(exec::View<std::uint32_t> room) const {
  const exec::Scratch<std::uint32_t> values(values_.arriving());
  domain::Delivery(values_, whole_ ? other_slab(room) : room, values.view()).finish();
  if (whole_) return exec::launch(pencil_.floats(), AddCells{values.view(), own_slab(room)});
  clear_cells(room.part(0, pencil_.floats()));
  exec::scatter(
      exec::strips(remote_.size()), pencil_.layout.cells.x,
      AddStretches{{pencil_, remote_.view(), remote_starts_.view()}, values.view(), room});
}

void MeshPatch::pencil_to_patch(exec::View<float> room) const {
  if (whole_)
    return domain::Delivery(values_.reversed(), own_slab(room), other_slab(room)).finish();
  const exec::Scratch<float> values(values_.arriving());
  exec::launch(
      exec::strips(remote_.size()),
      ReadStretches{{pencil_, remote_.view(), remote_starts_.view()}, room, values.view()});
  domain::Delivery(values_.reversed(), values.view(), room).finish();
}

std::optional<MeshPatch> mesh_patch_of(const Particles& particles, const CloudScale& scale,
                                       domain::RankGrid grid) {
  if (domain::alone()) return {};
  return MeshPatch(particles, scale, grid);
}

// The patch of one of two ranks is from half of the mesh to all of it. To find, pack and index its
// stretches costs a CPU more than to send the rest; a GPU's messages are dearer.
std::optional<MeshPatch> fastest_mesh_patch_of(const Particles& particles, const CloudScale& scale,
                                               domain::RankGrid grid, Timers& timers) {
  if (domain::alone()) return {};
  if (!exec::kOffloads && grid.along_x == 2 && grid.along_y == 1) return MeshPatch(scale.cells);
  const Timers::Scope scope(timers, "footprint");
  return MeshPatch(particles, scale, grid);
}

}  // namespace parallax::gravity
