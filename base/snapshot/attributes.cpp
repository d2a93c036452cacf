#include "base/snapshot/attributes.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/errors.hpp"

namespace parallax::snapshot {

std::vector<double> Attributes::numbers(const std::string& name) {
  const auto found = all.find(name);
  if (found == all.end()) return {};
  found->second.understood = true;
  std::vector<double> values = found->second.numbers;
  if (const std::string& words = found->second.text; !words.empty()) {
    const char* const end = words.data() + words.size();
    const auto [stop, error] = std::from_chars(words.data(), end, values.emplace_back());
    if (error != std::errc() || stop != end)
      throw InputError("{} is \"{}\", and no number", name, words);
  }
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
    throw InputError("{} is not finite", name);
  return values;
}

std::optional<double> Attributes::number(const std::string& name) {
  const std::vector<double> values = numbers(name);
  return values.empty() ? std::nullopt : std::optional(values.front());
}

std::optional<double> Attributes::positive(const std::string& name) {
  const std::optional<double> value = number(name);
  if (value && *value < 0) throw InputError("{} is negative: {}", name, *value);
  return value == 0 ? std::nullopt : value;
}

std::string Attributes::text(const std::string& name) const {
  return has(name) ? all.at(name).text : "";
}

void Attributes::ignore(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (has(name)) all.at(name).understood = all.at(name).bookkeeping = true;
  }
}

}  // namespace parallax::snapshot
