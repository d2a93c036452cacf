#include "engine/domain/migration.hpp"

#include "base/errors.hpp"
#include "engine/exec/columns.hpp"

namespace parallax::domain {
namespace {

/// Visits the columns that are in use, which a rank without particles cannot tell by itself.
template <class Visitor>
void for_each_column_in_use(Particles& particles, const Visitor& visit) {
  std::uint64_t in_use = 0;
  int number = 0;
  particles.for_each_column([&](const char* /*name*/, const auto& column) {
    in_use |= std::uint64_t{column.size() > 0} << number++;
  });
  in_use = anywhere(in_use);
  particles.for_each_column([&](const char* /*name*/, auto& column) {
    if ((in_use & 1) != 0) visit(column);
    in_use >>= 1;
  });
}

/// The column of `other` that `column` is of `own`.
template <class Column>
Column& twin_of(const Column& column, const Particles& own, Particles& other) {
  const auto offset = reinterpret_cast<const char*>(&column) - reinterpret_cast<const char*>(&own);
  return *reinterpret_cast<Column*>(reinterpret_cast<char*>(&other) + offset);
}

/// Keeps the first `kept` values of `to`, and appends those that arrive.
template <class T>
void deliver_behind(const Route& route, const exec::Buffer<T>& leaving, exec::Buffer<T>& to,
                    Index kept) {
  if (kept == 0) to = {};
  to.resize(kept + route.arriving());
  Delivery(route, leaving.view(), to.view().part(kept, route.arriving())).finish();
}

struct CountRowsBefore {
  static constexpr const char* kName = "count rows by rank";
  RowMap row;
  exec::View<Index> places;

  PARALLAX_KERNEL void operator()(Index k) const { places[k] = row(places[k]); }
};

/// Turns the numbers of particles, which lie from `first` on, into the numbers of their rows.
std::vector<SendCount> rows_by_rank(std::vector<SendCount> peers, const RowIndex& index,
                                    Index first) {
  if (index.has_all() || peers.empty()) return peers;
  std::vector<Index> places{first};
  for (const SendCount& peer : peers) places.push_back(places.back() + peer.count);
  exec::Buffer<Index> on_device(places);
  exec::launch(on_device.size(), CountRowsBefore{index.map(), on_device.view()});
  places = exec::download(on_device.view());
  for (std::size_t k = 0; k < peers.size(); ++k) peers[k].count = places[k + 1] - places[k];
  return peers;
}

std::vector<SendCount> in_words(std::vector<SendCount> rows, int width) {
  for (SendCount& peer : rows) peer.count *= width;
  return rows;
}

}  // namespace

// One array at a time, because at first nearly all particles move, and must not be held twice.
void migrate(Particles& from, const SendList& leaving, Particles& to, Index kept) {
  const Route& route = leaving.route();
  if (const Index count = kept + route.arriving(); count > kMostLocalParticles) {
    throw RunError("{} particles on one rank, and the limit is {}: use more ranks", count,
                   kMostLocalParticles);
  }
  const Selection items{leaving.items(), leaving.items().size()};
  std::vector<RowIndex> leaving_rows;
  for (const RecordTable& table : from.tables)
    leaving_rows.emplace_back(exec::gathered<std::uint8_t>(from.type.view(), items.list).view(),
                              table.types);
  for_each_column_in_use(from, [&]<class T>(exec::Buffer<T>& column) {
    deliver_behind(route, exec::gathered<T>(column.view(), items.list), twin_of(column, from, to),
                   kept);
  });

  // The types have arrived, so both sides know how many records go from one rank to another.
  for (std::size_t t = 0; t < from.tables.size(); ++t) {
    const RecordTable& source = from.tables[t];
    RecordTable& target = to.tables[t];
    const exec::Scratch<LocalIndex> sources(leaving_rows[t].rows());
    leaving_rows[t].find_sources(items, source.index.map(), sources.view());
    const Index kept_rows = kept == 0 ? 0 : target.index.rows();
    target.index =
        RowIndex(to.type.view(), target.types, RowIndex::kUnknown, target.index.map(), kept);
    const std::vector<SendCount> outgoing = rows_by_rank(route.outgoing(), leaving_rows[t], 0);
    const std::vector<SendCount> incoming = rows_by_rank(route.incoming(), target.index, kept);
    for (std::size_t k = 0; k < source.arrays.size(); ++k) {
      const int width = source.arrays[k].record->words;
      exec::Buffer<std::uint32_t> words(leaving_rows[t].rows() * width);
      exec::gather_rows(source.arrays[k].words.view(), width, sources.view(), words.view());
      deliver_behind({in_words(outgoing, width), in_words(incoming, width)}, words,
                     target.arrays[k].words, kept_rows * width);
    }
  }
}

void hand_to_leader(Particles& from, const exec::Buffer<LocalIndex>& leaving,
                    exec::View<const LocalIndex> staying, Particles& to) {
  exec::Buffer<std::uint64_t> targets(leaving.size());
  exec::fill(targets.view(), 0);
  migrate(from, SendList(leaving.clone(), targets.view()), to, to.size());
  from.reorder(staying);
}

}  // namespace parallax::domain
