#pragma once

#include <algorithm>

#include "base/archive.hpp"
#include "engine/exec/buffer.hpp"

namespace parallax {

/// Saves or loads an entry that has begun, in pieces, so that the host never holds a copy of it.
inline void exchange_bytes(Archive& archive, const std::string& name, exec::View<std::byte> all) {
  constexpr Index kPiece = 1 << 20;
  for (Index first = 0; first < all.size(); first += kPiece) {
    const exec::View<std::byte> view = all.part(first, std::min(kPiece, all.size() - first));
    std::vector<std::byte> piece =
        archive.loading() ? std::vector<std::byte>(view.size()) : exec::download(view);
    archive.part(name, first, piece);
    if (archive.loading()) exec::upload<std::byte>(piece, view);
  }
}

template <class T>
void exchange_buffer(Archive& archive, const std::string& name, exec::Buffer<T>& buffer) {
  buffer.reset(static_cast<Index>(archive.begin(name, buffer.size() * sizeof(T)) / sizeof(T)));
  exchange_bytes(archive, name, buffer.view().template as<std::byte>());
}

}  // namespace parallax
