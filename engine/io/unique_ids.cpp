#include "engine/io/unique_ids.hpp"

#include <algorithm>

#include "engine/domain/route.hpp"

namespace parallax::io {

// Equal IDs meet on one rank.
std::optional<std::uint64_t> repeated_id_on_ranks(std::vector<std::uint64_t> ids) {
  if (!domain::alone()) {
    const auto judge = [ranks = domain::ranks()](std::uint64_t id) {
      return domain::rank_by_hash(id, ranks);
    };
    std::ranges::sort(ids, {}, judge);
    std::vector<domain::SendCount> peers;
    for (const std::uint64_t id : ids) {
      if (peers.empty() || peers.back().rank != judge(id)) peers.push_back({judge(id), 0});
      ++peers.back().count;
    }
    ids = domain::Route(peers).deliver(ids);
  }
  const std::optional<std::uint64_t> twin = repeated_id(std::move(ids));
  if (!domain::anywhere(twin.has_value())) return {};
  return domain::greatest(twin.value_or(0));
}

}  // namespace parallax::io
