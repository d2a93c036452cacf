#include "suites/harness/measures/compare/pairing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "base/errors.hpp"

namespace parallax::suites::compare {
namespace {

using snapshot::Snapshot;

struct IdAndRow {
  std::uint64_t id;
  std::size_t row;

  auto operator<=>(const IdAndRow&) const = default;
};

/// A stable radix sort, which passes over the digits that all IDs share.
void sort_by_id(std::vector<IdAndRow>& entries) {
  if (std::ranges::is_sorted(entries)) return;
  constexpr int kBits = 11;
  constexpr std::uint64_t kDigit = (1 << kBits) - 1;
  std::uint64_t varying = 0;
  for (const IdAndRow& entry : entries) varying |= entry.id ^ entries.front().id;
  std::vector<IdAndRow> sorted(entries.size());
  for (int shift = 0; shift < 64; shift += kBits) {
    if ((varying >> shift & kDigit) == 0) continue;
    std::vector<std::size_t> starts(kDigit + 1);
    for (const IdAndRow& entry : entries) ++starts[entry.id >> shift & kDigit];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
    for (const IdAndRow& entry : entries) sorted[starts[entry.id >> shift & kDigit]++] = entry;
    entries.swap(sorted);
  }
}

std::vector<IdAndRow> sorted_ids(const Snapshot& snapshot, int type) {
  if (snapshot.count(type) == 0) return {};
  const std::string field = id_field_of(snapshot, type);
  std::vector<std::uint64_t> ids;
  if (field.empty()) {
    // A damaged header must not cause a huge allocation.
    std::ignore = snapshot.read<std::byte>(type, *snapshot.names(type).begin());
    ids.resize(snapshot.count(type));
    std::uint64_t before = 0;
    for (int earlier = 0; earlier < type; ++earlier) before += snapshot.count(earlier);
    std::iota(ids.begin(), ids.end(), before + 1);
  } else if (ids = snapshot.read<std::uint64_t>(type, field); ids.size() != snapshot.count(type)) {
    throw InputError("{}: PartType{}/{} has several columns", snapshot.name(), type, field);
  }
  std::vector<IdAndRow> entries(ids.size());
  for (std::size_t row = 0; row < ids.size(); ++row) entries[row] = {ids[row], row};
  sort_by_id(entries);
  return entries;
}

/// What tells particles with one ID apart.
struct Marks {
  std::vector<std::uint64_t> children, generations;
  std::vector<double> places;

  Marks(const Snapshot& own, const Snapshot& other, const snapshot::Header& target, int type) {
    const auto both_have = [&](const char* name, std::size_t columns) {
      return std::ranges::all_of(std::array{&own, &other}, [&](const Snapshot* side) {
        return side->find(type, name) != nullptr && side->find(type, name)->columns == columns;
      });
    };
    for (const auto& [name, values] : {std::pair("ParticleChildIDsNumber", &children),
                                       {"ParticleIDGenerationNumber", &generations}}) {
      if (both_have(name, 1)) *values = own.read<std::uint64_t>(type, name);
    }
    if (both_have(snapshot::kCoordinates, 3))
      places = own.read_for(target, type, snapshot::kCoordinates);
    std::ranges::replace_if(places, [](double x) { return !std::isfinite(x); }, 0);
  }

  [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> lineage(const IdAndRow& entry) const {
    return {children.empty() ? 0 : children[entry.row],
            generations.empty() ? 0 : generations[entry.row]};
  }

  /// The depth along a direction that is aligned with no lattice.
  [[nodiscard]] double depth(const IdAndRow& entry) const {
    if (places.empty()) return 0;
    const double* const x = &places[3 * entry.row];
    return 0.7236 * x[0] + 0.5711 * x[1] + 0.3876 * x[2];
  }
};

/// Calls same(part of a, part of b) for each key; either part may be empty. Both are sorted by it.
template <class KeyA, class KeyB, class Same>
void for_each_key(std::span<IdAndRow> a, std::span<IdAndRow> b, const KeyA& key_a,
                  const KeyB& key_b, const Same& same) {
  while (!a.empty() || !b.empty()) {
    const auto key = a.empty()   ? key_b(b[0])
                     : b.empty() ? key_a(a[0])
                                 : std::min(key_a(a[0]), key_b(b[0]));
    std::size_t in_a = 0, in_b = 0;
    while (in_a < a.size() && key_a(a[in_a]) == key) ++in_a;
    while (in_b < b.size() && key_b(b[in_b]) == key) ++in_b;
    same(a.first(in_a), b.first(in_b));
    a = a.subspan(in_a);
    b = b.subspan(in_b);
  }
}

/// Pairs each particle of A with the nearest unpaired one of B, among those of similar depth.
void pair_by_place(std::span<IdAndRow> a, std::span<IdAndRow> b, const Marks& of_a,
                   const Marks& of_b, Pairing& pairing) {
  constexpr std::size_t kCandidates = 64;
  std::ranges::sort(a, {},
                    [&](const IdAndRow& entry) { return std::pair(of_a.depth(entry), entry.row); });
  std::ranges::sort(b, {},
                    [&](const IdAndRow& entry) { return std::pair(of_b.depth(entry), entry.row); });
  const std::size_t both = std::min(a.size(), b.size());
  for (std::size_t k = 0; k < both; ++k) {
    const auto distance = [&](const IdAndRow& other) {
      if (of_a.places.empty()) return 0.0;
      const double *x = &of_a.places[3 * a[k].row], *y = &of_b.places[3 * other.row];
      return std::hypot(x[0] - y[0], x[1] - y[1], x[2] - y[2]);
    };
    const std::span<IdAndRow> left = b.subspan(k, std::min(kCandidates, b.size() - k));
    const auto nearest = std::ranges::min_element(left, {}, distance);
    std::rotate(left.begin(), nearest, nearest + 1);
    pairing.pairs.push_back({a[k].id, a[k].row, b[k].row});
  }
  for (const IdAndRow& entry : (a.size() > both ? a : b).subspan(both))
    pairing.lone.push_back(entry.id);
}

}  // namespace

std::string id_field_of(const Snapshot& snapshot, int type) {
  const std::set<std::string> names = snapshot.names(type);
  for (const char* name : {snapshot::kIds, "TracerID"}) {
    if (names.contains(name)) return name;
  }
  return "";
}

Pairing Pairing::of(const Snapshot& a, const Snapshot& b, int type) {
  std::vector<IdAndRow> in_a = sorted_ids(a, type), in_b = sorted_ids(b, type);
  Pairing pairing;
  pairing.pairs.reserve(std::min(in_a.size(), in_b.size()));
  std::optional<Marks> of_a, of_b;
  const auto id = [](const IdAndRow& entry) { return entry.id; };
  for_each_key(in_a, in_b, id, id, [&](std::span<IdAndRow> first, std::span<IdAndRow> second) {
    if (first.size() == 1 && second.size() == 1)
      return pairing.pairs.push_back({first[0].id, first[0].row, second[0].row});
    if (first.empty() || second.empty()) {
      for (const IdAndRow& entry : first.empty() ? second : first) pairing.lone.push_back(entry.id);
      return;
    }
    if (!of_a) {
      of_a.emplace(a, b, a.header, type);
      of_b.emplace(b, a, a.header, type);
    }
    const auto lineage_a = [&](const IdAndRow& entry) { return of_a->lineage(entry); };
    const auto lineage_b = [&](const IdAndRow& entry) { return of_b->lineage(entry); };
    std::ranges::sort(first, {}, lineage_a);
    std::ranges::sort(second, {}, lineage_b);
    for_each_key(first, second, lineage_a, lineage_b, [&](auto twins_a, auto twins_b) {
      pair_by_place(twins_a, twins_b, *of_a, *of_b, pairing);
    });
  });
  return pairing;
}

Pairing Pairing::in_order(std::size_t rows) {
  Pairing pairing;
  for (std::size_t row = 0; row < rows; ++row) pairing.pairs.push_back({row, row, row});
  return pairing;
}

}  // namespace parallax::suites::compare
