#include "engine/exec/columns.hpp"

#include "engine/exec/warp/permute.hpp"

namespace parallax::exec {
namespace {

/// An item is a word on a device, so that its loads coalesce, and a row on a CPU.
struct GatherRows {
  static constexpr const char* kName = "gather rows";
  static constexpr Index kWork = kOffloads ? 1 : 4;
  View<const std::uint32_t> from;
  int width;
  View<const LocalIndex> order;
  View<std::uint32_t> to;

  PARALLAX_KERNEL void operator()(Index item) const {
    const Index words = width;
    const Index row = kOffloads ? item / words : item;
    const Index first = kOffloads ? item - row * words : 0;
    const Index source = order[row];
    for (Index k = first; k < (kOffloads ? first + 1 : words); ++k)
      to[row * words + k] = source < 0 ? 0 : from[source * words + k];
  }
};

template <int kBytes>
struct alignas(kBytes == 1 ? 1 : 4) ElementPart {
  std::byte bytes[kBytes];
};

template <class Part>
struct GatherParts {
  static constexpr const char* kName = "gather";
  View<const Part> from;
  Index parts, part;
  View<const LocalIndex> order;
  View<Part> to;

  PARALLAX_KERNEL void operator()(Index i) const { to[i] = from[parts * order[i] + part]; }
};

template <class Part>
struct PlaceParts {
  static constexpr const char* kName = "copy";
  View<const Part> from;
  Index parts, part;
  View<Part> to;

  PARALLAX_KERNEL void operator()(Index i) const { to[parts * i + part] = from[i]; }
};

/// Moves kBytes of each element at a time.
template <int kBytes>
void permute_in_parts(const Column& column, View<const LocalIndex> order) {
  using Part = ElementPart<kBytes>;
  const View<Part> values = column.bytes.as<Part>();
  const Scratch<Part> ordered(order.size());
  for (Index parts = column.width / kBytes, part = 0; part < parts; ++part) {
    launch(order.size(), GatherParts<Part>{values, parts, part, order, ordered.view()});
    launch(order.size(), PlaceParts<Part>{ordered.view(), parts, part, values});
  }
}

[[maybe_unused]] void permute_column(const Column& column, View<const LocalIndex> order) {
  if (column.width == 1) return permute_in_parts<1>(column, order);
  if (column.width == 4) return permute_in_parts<4>(column, order);
  if (column.width == 8) return permute_in_parts<8>(column, order);
  // A whole copy of the positions, beside the keys and the order, would outgrow the mesh.
  if (column.width == 12 || column.width == 24) return permute_in_parts<12>(column, order);
  const View<std::uint32_t> words = column.bytes.as<std::uint32_t>();
  const Scratch<std::uint32_t> ordered(order.size() * (column.width / 4));
  gather_rows(words, column.width / 4, order, ordered.view());
  copy<std::uint32_t>(ordered.view(), words);
}

}  // namespace

void permute_columns(std::span<const Column> columns, View<const LocalIndex> order) {
#if defined(PARALLAX_WARPS)
  permute_as_warps(columns, order);
#else
  for (const Column& column : columns) permute_column(column, order);
#endif
}

void gather_rows(View<const std::uint32_t> from, int width, View<const LocalIndex> order,
                 View<std::uint32_t> to) {
  launch(order.size() * (kOffloads ? width : 1), GatherRows{from, width, order, to});
}

}  // namespace parallax::exec
