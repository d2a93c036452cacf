#include "engine/particles/particles.hpp"

#include <algorithm>

#include "engine/exec/columns.hpp"
#include "engine/exec/sort.hpp"

namespace parallax {
namespace {

/// Indexes a table anew, for particles of these types that were the `originals` before.
void rebuild_table(RecordTable& table, exec::View<const std::uint8_t> type, Selection originals,
                   Index rows) {
  RowIndex index(type, table.types, rows);
  const exec::Scratch<LocalIndex> sources(index.rows());
  index.find_sources(originals, table.index.map(), sources.view());
  for (auto& [record, words] : table.arrays) {
    const exec::Scratch<std::uint32_t> ordered(index.rows() * record->words);
    exec::gather_rows(words.view(), record->words, sources.view(), ordered.view());
    words.reset(ordered.view().size());
    if constexpr (exec::kWarps) {
      exec::copy_bytes(ordered.view().as<const std::byte>(), words.view().as<std::byte>());
    } else {
      exec::copy<std::uint32_t>(ordered.view(), words.view());
    }
  }
  table.index = std::move(index);
  table.has_spare_rows = false;
}

}  // namespace

void Particles::add_records(std::shared_ptr<const Fields> declared) {
  fields = std::move(declared);
  tables.clear();
  for (const Fields::Record& record : fields->records()) {
    auto table = std::ranges::find(tables, record.types, &RecordTable::types);
    if (table == tables.end())
      table = tables.insert(table, {record.types, RowIndex(type.view(), record.types)});
    table->arrays.push_back(
        {&record, exec::Buffer<std::uint32_t>(table->index.rows() * record.words)});
    exec::fill(table->arrays.back().words.view(), 0);
  }
}

Records<std::uint32_t> Particles::words_of(RecordId id) {
  for (RecordTable& table : tables) {
    for (auto& [record, words] : table.arrays) {
      if (record->id == id) return {table.index.map(), words.view()};
    }
  }
  return {};
}

FloatMember Particles::member(std::string_view name) const {
  for (const RecordTable& table : tables) {
    for (const auto& [record, words] : table.arrays) {
      const auto found = std::ranges::find(record->members, name, &FieldDeclaration::name);
      if (found == record->members.end() || words.size() == 0) continue;
      const auto first = static_cast<Index>(found->offset / sizeof(float));
      return {words.view().as<const float>().part(first, words.size() - first), record->words};
    }
  }
  return {};
}

void Particles::reorder(exec::View<const LocalIndex> order) {
  const bool keeps_all = order.size() == size();
  std::vector<exec::Column> columns;
  for_each_column([&](const char* /*name*/, auto& column) {
    if (column.size() == 0) return;
    // A column of zeros needs no permuting. Without a mesh, `mesh_acceleration` is one.
    const exec::Column whole = exec::Column::of(column.view());
    if (!exec::rest_if_zero(whole.bytes)) columns.push_back(whole);
    column.resize(order.size());
  });
  // Records that all particles have move like columns, and in the same launches.
  std::vector<RecordTable*> partial;
  for (RecordTable& table : tables) {
    const auto too_wide = [](const RecordTable::Array& array) {
      return 4 * array.record->words > exec::Column::kWidest;
    };
    if (!table.index.has_all() || table.has_spare_rows ||
        std::ranges::any_of(table.arrays, too_wide)) {
      partial.push_back(&table);
      continue;
    }
    for (auto& [record, words] : table.arrays) {
      columns.push_back({words.view().as<std::byte>(), 4 * record->words});
      words.resize(order.size() * record->words);
    }
    table.index = RowIndex(order.size());
  }
  exec::permute_columns(columns, order);
  for (RecordTable* table : partial) {
    const bool same_rows = keeps_all && !table->has_spare_rows;
    if (same_rows && table->index.rows() == 0) continue;
    rebuild_table(*table, type.view(), {order, order.size()},
                  same_rows ? table->index.rows() : RowIndex::kUnknown);
  }
}

void Particles::append_copies(exec::View<const LocalIndex> originals, std::uint8_t new_type) {
  const Index before = size();
  const Index count = originals.size();
  if (count == 0) return;
  for_each_column([&]<class T>(const char* /*name*/, exec::Buffer<T>& column) {
    if (column.size() == 0) return;
    column.resize(before + count);
    exec::launch(count,
                 exec::Gather<T>{column.view(), originals, column.view().part(before, count)});
  });
  exec::fill(type.view().part(before, count), new_type);
  for (RecordTable& table : tables) {
    const Index first = table.index.rows();
    const Index gained = includes(table.types, new_type) ? count : 0;
    const exec::Scratch<LocalIndex> sources(gained);
    RowIndex(gained).find_sources({originals, count}, table.index.map(), sources.view());
    for (auto& [record, words] : table.arrays) {
      const int width = record->words;
      words.resize((first + gained) * width);
      exec::gather_rows(words.view(), width, sources.view(),
                        words.view().part(first * width, gained * width));
    }
    table.index = RowIndex(type.view(), table.types, first + gained, table.index.map(), before);
  }
}

void Particles::note_type_change(int from, int to) {
  for (RecordTable& table : tables) {
    if (includes(table.types, from) == includes(table.types, to)) continue;
    if (includes(table.types, to)) {
      rebuild_table(table, type.view(), Selection::all(size()), RowIndex::kUnknown);
    } else {
      table.has_spare_rows = true;
    }
  }
}

}  // namespace parallax
