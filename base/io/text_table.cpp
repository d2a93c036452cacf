#include "base/io/text_table.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/errors.hpp"

namespace parallax::io {
namespace {

constexpr std::uintmax_t kMaxTableBytes = 64 << 20;

/// Finds the wanted columns in the lines above the rows.
class TableHeader {
 public:
  explicit TableHeader(const std::vector<std::string>& columns) : columns_(columns) {}

  void read(const std::vector<std::string>& fields) {
    std::vector<std::size_t> places;
    for (const std::string& column : columns_) {
      const auto same = [&](const std::string& field) {
        return strcasecmp(field.c_str(), column.c_str()) == 0;
      };
      if (std::ranges::count_if(fields, same) != 1) break;
      places.push_back(std::ranges::find_if(fields, same) - fields.begin());
    }
    if (places.size() < places_.size()) return;
    places_ = places;
    width_ = fields.size();
  }

  [[nodiscard]] std::vector<std::string> pick(const std::vector<std::string>& row) const {
    if (columns_.empty()) return row;
    if (places_.size() < columns_.size()) {
      throw InputError("no header above names the column {} once; it needs {}",
                       columns_[places_.size()], fmt::join(columns_, ", "));
    }
    if (row.size() != width_) {
      throw InputError(
          "{} values, but the header has {} columns; numbers must have decimal points, a text must "
          "be one word, and none may be left out",
          row.size(), width_);
    }
    std::vector<std::string> picked(places_.size());
    std::ranges::transform(places_, picked.begin(), [&](std::size_t place) { return row[place]; });
    return picked;
  }

 private:
  const std::vector<std::string>& columns_;
  std::vector<std::size_t> places_;  ///< Of the line that names the most.
  std::size_t width_ = 0;
};

}  // namespace

void for_each_line(const std::filesystem::path& path, std::string_view kind,
                   const std::function<void(const std::string&)>& read) {
  if (!std::filesystem::is_regular_file(path)) throw InputError("{}: no such file", path.string());
  if (std::filesystem::file_size(path) > kMaxTableBytes)
    throw InputError("{}: over 64 MiB, so not {}", path.string(), kind);
  std::string text(std::istreambuf_iterator<char>(std::ifstream(path).rdbuf()), {});
  // Some spreadsheets end a line with CR alone.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::istringstream file(text);
  int number = 1;
  for (std::string line; std::getline(file, line); ++number) {
    if (number == 1 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    try {
      read(line);
    } catch (const InputError& error) {
      throw InputError("{}, line {}: {}", path.string(), number, error.what());
    }
  }
}

std::vector<std::string> split_fields(std::string line) {
  line = line.substr(0, line.find('#'));
  std::ranges::replace_if(line, [](char c) { return c == ',' || c == ';' || c == '"'; }, ' ');
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::optional<double> to_number(std::string field) {
  std::ranges::replace_if(field, [](char c) { return c == 'D' || c == 'd'; }, 'e');  // Fortran's.
  char* end = nullptr;
  const double value = std::strtod(field.c_str(), &end);
  if (end != field.c_str() + field.size()) return {};
  return value;
}

std::vector<double> to_numbers(const std::vector<std::string>& fields) {
  std::vector<double> values;
  for (const std::string& field : fields) {
    const std::optional<double> value = to_number(field);
    if (!value) throw InputError("'{:.40}' is not a number", field);
    values.push_back(*value);
  }
  return values;
}

void for_each_row(const std::filesystem::path& path, std::string_view kind,
                  const std::vector<std::string>& columns,
                  const std::function<void(const std::vector<double>&)>& read) {
  TableHeader header(columns);
  bool begun = false;
  for_each_line(path, kind, [&](const std::string& line) {
    const std::vector<std::string> fields = split_fields(line);
    const auto numbers =
        std::ranges::count_if(fields, [](auto& f) { return to_number(f).has_value(); });
    // A title may hold a number, and a row a word.
    if (!begun && 2 * numbers <= std::ssize(fields) && (fields.empty() || !to_number(fields[0]))) {
      const std::size_t start = std::min(line.find_first_not_of("# \t"), line.size());
      return header.read(split_fields(line.substr(start)));
    }
    if (fields.empty()) return;
    begun = true;
    const std::vector<double> row = to_numbers(header.pick(fields));
    if (!std::ranges::all_of(row, [](double value) { return std::isfinite(value); }))
      throw InputError("a value is not finite");
    read(row);
  });
  if (!begun) {
    throw InputError("{}: no rows of numbers; {} must be UTF-8 text", path.string(), kind);
  }
}

}  // namespace parallax::io
