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
    std::vector<domain::Parcel> parcels;
    for (const std::uint64_t id : ids) {
      if (parcels.empty() || parcels.back().rank != judge(id)) parcels.push_back({judge(id), 0});
      ++parcels.back().count;
    }
    ids = domain::Route(parcels).deliver(ids);
  }
  const std::optional<std::uint64_t> twin = repeated_id(std::move(ids));
  if (!domain::anywhere(twin.has_value())) return {};
  return domain::greatest(twin.value_or(0));
}

}  // namespace parallax::io
