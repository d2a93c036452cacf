#pragma once

#include <algorithm>

#include "engine/core/archive.hpp"
#include "engine/exec/buffer.hpp"

namespace parallax {

/// Saves or loads a buffer in pieces, so that the host never holds a copy of it.
template <class T>
void exchange_buffer(Archive& archive, const std::string& name, exec::Buffer<T>& buffer) {
  constexpr Index kPiece = 1 << 20;
  buffer.reset(static_cast<Index>(archive.begin(name, buffer.size() * sizeof(T)) / sizeof(T)));
  const exec::View<std::byte> all = buffer.view().template as<std::byte>();
  for (Index first = 0; first < all.size(); first += kPiece) {
    const exec::View<std::byte> view = all.part(first, std::min(kPiece, all.size() - first));
    std::vector<std::byte> piece =
        archive.loading() ? std::vector<std::byte>(view.size()) : exec::download(view);
    archive.part(name, first, piece);
    if (archive.loading()) exec::upload<std::byte>(piece, view);
  }
}

}  // namespace parallax
