#include "engine/domain/migration.hpp"

#include <algorithm>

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

/// Turns the numbers of particles for each rank into the numbers of those that have one of the
/// `chosen` types. Returns their sum too.
std::pair<std::vector<SendCount>, Index> count_rows(std::vector<SendCount> peers,
                                                    const std::vector<std::uint8_t>& types,
                                                    TypeSet chosen) {
  Index rows = 0;
  for (auto next = types.begin(); SendCount & peer : peers) {
    const auto first = std::exchange(next, next + peer.count);
    peer.count = std::count_if(first, next, [&](int type) { return includes(chosen, type); });
    rows += peer.count;
  }
  return {peers, rows};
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
  const exec::Buffer<std::uint8_t> leaving_types = exec::gathered<std::uint8_t>(
      from.type.view(), items.list.part(0, from.tables.empty() ? 0 : items.count));
  for_each_column_in_use(from, [&]<class T>(exec::Buffer<T>& column) {
    deliver_behind(route, exec::gathered<T>(column.view(), items.list), twin_of(column, from, to),
                   kept);
  });

  // The types have arrived, so both sides know how many records go from one rank to another.
  if (from.tables.empty()) return;
  const std::vector<std::uint8_t> sent = exec::download(leaving_types.view());
  const std::vector<std::uint8_t> received =
      exec::download(to.type.view().part(kept, route.arriving()));
  for (std::size_t t = 0; t < from.tables.size(); ++t) {
    const RecordTable& source = from.tables[t];
    RecordTable& target = to.tables[t];
    const auto [outgoing, rows_out] = count_rows(route.outgoing(), sent, source.types);
    const auto [incoming, rows_in] = count_rows(route.incoming(), received, source.types);
    const exec::Scratch<LocalIndex> sources(rows_out);
    RowIndex(leaving_types.view(), source.types, rows_out)
        .find_sources(items, source.index.map(), sources.view());
    const Index kept_rows = kept == 0 ? 0 : target.index.rows();
    target.index =
        RowIndex(to.type.view(), target.types, kept_rows + rows_in, target.index.map(), kept);
    for (std::size_t k = 0; k < source.arrays.size(); ++k) {
      const int width = source.arrays[k].record->words;
      exec::Buffer<std::uint32_t> words(rows_out * width);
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
