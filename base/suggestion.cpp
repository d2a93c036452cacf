#include "base/suggestion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <utility>

namespace parallax {
namespace {

/// The edit distance, ignoring case. An insertion, deletion, replacement or swap counts as one.
std::size_t typing_errors(std::string_view from, std::string_view to) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(from[i - 1])) ==
           std::tolower(static_cast<unsigned char>(to[j - 1]));
  };
  std::vector table(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
  for (std::size_t i = 0; i <= from.size(); ++i) {
    for (std::size_t j = 0; j <= to.size(); ++j) {
      std::size_t& errors = table[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      errors = std::min(
          {table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
        errors = std::min(errors, table[i - 2][j - 2] + 1);
    }
  }
  return table.back().back();
}

std::string_view last_part(std::string_view key) { return key.substr(key.rfind('.') + 1); }
std::string_view first_part(std::string_view key) { return key.substr(0, key.find('.')); }

/// Names are near if they differ by one error in three letters (two at most), or if one begins the
/// other and has at least four letters. A key in the wrong table may have one error in five.
bool is_near(std::string_view typed, std::string_view known) {
  const bool in_its_table = known.find('.') == std::string_view::npos ||
                            typing_errors(first_part(typed), first_part(known)) <= 1;
  const std::string_view given = last_part(typed), name = last_part(known);
  const std::size_t shorter = std::min(given.size(), name.size());
  if (in_its_table && shorter >= 4 && given.substr(0, shorter) == name.substr(0, shorter))
    return true;
  return typing_errors(given, name) <= std::min<std::size_t>(2, shorter / (in_its_table ? 3 : 5));
}

}  // namespace

std::string suggestion(std::string_view typed, const std::vector<std::string_view>& known) {
  // The last part weighs most, so that a right key in the wrong table finds its home.
  const auto distance = [&](std::string_view name) {
    const std::size_t errors =
        3 * typing_errors(last_part(typed), last_part(name)) + typing_errors(typed, name);
    // A name that is only cut short is nearer than one with a wrong letter, which weighs 4.
    return std::pair(name.starts_with(typed) ? std::min<std::size_t>(errors, 3) : errors, errors);
  };
  std::optional<std::string_view> nearest;
  for (const std::string_view name : known) {
    if (is_near(typed, name) && (!nearest || distance(name) < distance(*nearest))) nearest = name;
  }
  return nearest ? fmt::format("; did you mean '{}'?", *nearest) : "";
}

}  // namespace parallax
