#include "engine/domain/fft.hpp"

#include "engine/domain/delivery.hpp"
#include "engine/exec/strips.hpp"

namespace parallax::domain {
namespace {

/// The floats that a plane of a rank's modes takes.
PARALLAX_KERNEL Index plane_of(int rows, Index row) {
  return rows == 0 ? 0 : rows * row + exec::MeshLayout::kPlanePadding;
}

/// Copies between a rank's planes and their messages. A message has the very layout of its part of
/// the receiver's modes, so that side needs no copy.
template <bool kPacking>
struct CutPlanes {
  static constexpr const char* kName = "transpose";
  static constexpr Index kWork = 32;
  exec::MeshLayout layout;
  PlaneShares rows;
  exec::View<exec::FourCells> planes, messages;

  PARALLAX_KERNEL void operator()(Index item) const {
    const exec::Strip strip = exec::strip_of(item);
    const Vec3i at = exec::unflatten(strip.row, layout.cells.y, 1);
    const int owner = rows.owner(at.y);
    const int first = rows.first(owner);
    const Index before =
        first * layout.row + exec::min(owner, first) * exec::MeshLayout::kPlanePadding;
    const Index in_messages = layout.cells.x * before +
                              at.x * plane_of(rows.count(owner), layout.row) +
                              (at.y - first) * layout.row;
    exec::FourCells* const packed = messages.window(in_messages / 4);
    exec::FourCells* const row = planes.window(layout.cell(at.x, at.y, 0) / 4);
    const auto length = static_cast<int>(layout.row / 4);
    PARALLAX_ROLLED
    for (int z = strip.first; z < length; z += exec::kStripsPerRow) {
      if (kPacking) {
        packed[z] = row[z];
      } else {
        row[z] = packed[z];
      }
    }
  }
};

template <bool kPacking>
void cut_planes(const Slab& slab, exec::View<float> planes, exec::View<float> messages) {
  const exec::MeshLayout& layout = slab.layout;
  exec::launch(exec::strips(layout.rows()), CutPlanes<kPacking>{layout,
                                                                {slab.cells.y, ranks()},
                                                                planes.as<exec::FourCells>(),
                                                                messages.as<exec::FourCells>()});
}

Route transposition(const Slab& cells, const Slab& modes) {
  const PlaneShares along_x{cells.cells.x, ranks()};
  const PlaneShares along_y{cells.cells.y, ranks()};
  const Index row = cells.layout.row;
  std::vector<SendCount> outgoing, incoming;
  for (int other = 0; other < ranks(); ++other) {
    outgoing.push_back({other, cells.layout.cells.x * plane_of(along_y.count(other), row)});
    incoming.push_back({other, along_x.count(other) * plane_of(modes.layout.cells.y, row)});
  }
  return {outgoing, incoming};
}

}  // namespace

Fft::Fft(Vec3i cells)
    : cells_(Slab::of_cells(cells)),
      modes_(Slab::of_modes(cells)),
      transforms_(cells_.layout, modes_.layout),
      to_columns_(transposition(cells_, modes_)) {}

void Fft::forward(exec::View<float> mesh) {
  transforms_.planes(mesh, exec::Direction::kForward);
  if (!alone()) {
    const exec::Scratch<float> messages(to_columns_.leaving());
    cut_planes<true>(cells_, mesh, messages.view());
    Delivery(to_columns_, messages.view(), mesh).finish();
  }
  transforms_.columns(mesh, exec::Direction::kForward);
}

void Fft::inverse(exec::View<float> mesh) {
  transforms_.columns(mesh, exec::Direction::kInverse);
  if (!alone()) {
    const exec::Scratch<float> messages(to_columns_.leaving());
    Delivery(to_columns_.reversed(), mesh, messages.view()).finish();
    cut_planes<false>(cells_, mesh, messages.view());
  }
  transforms_.planes(mesh, exec::Direction::kInverse);
}

}  // namespace parallax::domain
