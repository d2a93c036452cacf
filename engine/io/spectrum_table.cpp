#include "engine/io/spectrum_table.hpp"

#include <cmath>
#include <regex>

#include "base/errors.hpp"
#include "engine/io/text_table.hpp"

namespace parallax::io {
namespace {

constexpr std::size_t kMinRows = 4;
constexpr std::size_t kMaxHeaderLine = 1000;

void read_header_line(const std::string& line, SpectrumTable& table) {
  static const std::regex redshift(R"(\bz\s*=\s*([0-9]+\.?[0-9]*))");
  static const std::regex without_h(R"(k\s*[\[(]\s*(1\s*/\s*Mpc|Mpc\^-1))");
  const std::string text = line.substr(0, kMaxHeaderLine);
  if (std::smatch match; !table.redshift && std::regex_search(text, match, redshift)) {
    table.redshift = to_number(match.str(1));
  }
  if (std::regex_search(text, without_h)) throw InputError("k is in 1/Mpc; give it in h/Mpc");
}

void read_line(const std::string& line, SpectrumTable& table) {
  const std::vector<std::string> fields = split_fields(line);
  const bool starts_with_number = !fields.empty() && to_number(fields[0]);
  if (table.k.empty() && !starts_with_number) return read_header_line(line, table);
  if (fields.empty()) return;
  const std::vector<double> values = to_numbers(fields);
  if (values.size() != 2) {
    const char* hint = values.size() > 4 ? "this looks like a transfer function"
                       : values.size() > 2
                           ? "numbers must have decimal points, and no commas inside"
                           : "one is missing";
    throw InputError("{} columns, but a spectrum has two, k and P(k); {}", values.size(), hint);
  }
  if (!(values[0] > 0 && values[1] > 0 && std::isfinite(values[0] + values[1]))) {
    throw InputError("k and P(k) must be positive and finite (not logarithms), but are {} and {}",
                     values[0], values[1]);
  }
  if (!table.k.empty() && values[0] <= table.k.back()) {
    throw InputError("k must increase, but {} follows {}", values[0], table.k.back());
  }
  table.k.push_back(values[0]);
  table.power.push_back(values[1]);
}

}  // namespace

SpectrumTable read_spectrum_table(const std::filesystem::path& path) {
  SpectrumTable table;
  for_each_line(path, "a spectrum table", [&](const std::string& line) { read_line(line, table); });
  if (table.k.size() < kMinRows) {
    throw InputError(
        "{}: {} rows of k and P(k), but {} are needed; it must be UTF-8 text, with LF or CRLF line "
        "ends",
        path.string(), table.k.size(), kMinRows);
  }
  return table;
}

}  // namespace parallax::io
