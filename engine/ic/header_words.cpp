#include "engine/ic/header_words.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <regex>
#include <utility>

#include "base/io/text_table.hpp"

namespace parallax::io {
namespace {

constexpr std::size_t kMaxHeaderLine = 1000;

// In the order in which they are replaced.
constexpr auto kPlainSpellings = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"⁻¹", "^-1"},     {"⁻³", "^-3"},    {"³", "^3"},      {"²", "^2"},     {"₁₀", "10"},
     {"₈", "8"},        {"−", "-"},       {"–", "-"},       {"Δ", " delta"}, {"∆", " delta"},
     {"σ", " sigma"},   {"π", " pi"},     {"·", "*"},       {"≈", "="},      {"\u00a0", " "},
     {"**", "^"},       {"\\mathrm", ""}, {"\\textrm", ""}, {"\\text", ""},  {"\\rm", " "},
     {"\\frac", ""},    {"\\left", ""},   {"\\right", ""},  {"\\cdot", "*"}, {"\\simeq", "="},
     {"\\approx", "="}, {"\\,", " "},     {"\\;", " "},     {"\\!", ""},     {"\\", " "},
     {"~", " "},        {"$", ""},        {"}{", "/"},      {"{", ""},       {"}", " "},
     {"\"", " "},       {"'", " "},       {"[", "("},       {"]", ")"}});

/// The length of the number that `rest` begins with, or zero if it begins with none.
std::size_t length_of_number(const char* rest) {
  static const std::regex number(R"(-?([0-9]+\.?[0-9]*|\.[0-9]+)([ed][-+]?[0-9]+)?)");
  std::cmatch match;
  const bool found = std::regex_search(rest, match, number, std::regex_constants::match_continuous);
  return found ? match.length() : 0;
}

/// The length of the first word in a column name that joins two, such as lnk, hMpc or invMpc.
std::size_t first_of_run_together(const std::string& word) {
  for (const std::string head : {"log", "ln", "lg", "h", "inv", "per", "mpc", "cmpc"}) {
    for (const char* tail : {"k", "kh", "p", "pk", "delta", "mpc", "cmpc", "h"}) {
      if (word == head + tail) return head.size();
    }
  }
  return word == "pkz" ? 2 : word.size();
}

/// Abbreviates a unit of length. cMpc becomes Mpc, as all lengths of a spectrum are comoving.
std::string short_name(const std::string& word) {
  for (const auto& [brief, full] : {std::pair<std::string, std::string>("mpc", "megaparsec"),
                                    {"kpc", "kiloparsec"},
                                    {"gpc", "gigaparsec"},
                                    {"pc", "parsec"}}) {
    if (word == "c" + brief || word == full || word == full + "s") return brief;
  }
  return word;
}

}  // namespace

HeaderWords::HeaderWords(std::string line) {
  line.resize(std::min(line.size(), kMaxHeaderLine));
  for (const auto& [typed, plain] : kPlainSpellings) {
    for (std::size_t at = 0; (at = line.find(typed, at)) != std::string::npos; at += plain.size())
      line.replace(at, typed.size(), plain);
  }
  std::string lower = line;
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  for (std::size_t at = 0; (at = lower.find_first_not_of(" \t\r_#", at)) != std::string::npos;) {
    std::size_t length = length_of_number(&lower[at]);
    const bool numeric = length > 0;
    if (!numeric) {
      const std::size_t end = lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz", at);
      length = end == at ? 1 : first_of_run_together(lower.substr(at, end - at));
    }
    const std::string text = lower.substr(at, length);
    const char before = at == 0 ? ' ' : lower[at - 1];
    if (text != "comoving") {
      words_.push_back({short_name(text), numeric ? to_number(text) : std::nullopt,
                        line[at] != lower[at], before != ' ' && before != '\t', before == '_'});
    }
    at += length;
  }
}

std::string HeaderWords::quote(int first, int last) const {
  std::string text;
  for (int at = std::max(first, 0); at <= last && at < size(); ++at) {
    if (!text.empty()) text += words_[at].subscript ? "_" : words_[at].joined ? "" : " ";
    text += words_[at].text;
  }
  return text;
}

bool HeaderWords::is(int at, std::initializer_list<std::string_view> any) const {
  return std::ranges::count(any, (*this)[at].text) > 0;
}

int HeaderWords::after(int at, std::initializer_list<std::string_view> any) const {
  while (at < size() && is(at, any)) ++at;
  return at;
}

int HeaderWords::after_brackets(int at) const {
  int depth = 0;
  do {
    depth += is(at, {"("}) ? 1 : is(at, {")"}) ? -1 : 0;
  } while (++at < size() && depth > 0);
  return at;
}

double HeaderWords::exponent(int& at) const {
  const HeaderWords& words = *this;
  if (is(at, {"^"}) && is(at + 1, {"("}) && words[at + 2].number && is(at + 3, {")"})) {
    at += 4;
    return *words[at - 2].number;
  }
  if (is(at, {"cubed"})) {
    ++at;
    return 3;
  }
  const int value = is(at, {"^"}) ? at + 1 : at;
  if (!words[value].number || (value == at && !words[at].joined)) return 1;
  at = value + 1;
  return *words[value].number;
}

LengthPower LengthPower::read(const HeaderWords& words, int at) {
  LengthPower product{.end = at};
  for (;;) {
    const bool first = product.end == at;
    int next =
        product.end + (first && words.is(at, {"1"}) && words.is(at + 1, {"/", "over"}) ? 1 : 0);
    const bool divides = words.is(next, {"/", "per", "over", "inv", "inverse"});
    if (divides || (!first && words.is(next, {"*", "."}))) ++next;
    const bool cubic = words.is(next, {"cubic"});
    if (cubic) ++next;
    LengthPower factor{.end = next + 1};
    if (words.is(next, {"h"})) {
      factor.h = 1;
    } else if (words.is(next, {"mpc", "kpc", "gpc", "pc"})) {
      factor.length = 1;
      factor.mpc = words.is(next, {"mpc"})   ? 1
                   : words.is(next, {"kpc"}) ? 1e-3
                   : words.is(next, {"gpc"}) ? 1e3
                                             : 1e-6;
    } else if (words.is(next, {"("})) {
      factor = read(words, next + 1);
      if (factor.end == next + 1 || !words.is(factor.end, {")"})) return product;
      ++factor.end;
    } else {
      return product;
    }
    // A second length or h begins the next column's unit, and "h = 0.7" is no unit.
    if ((factor.length != 0 && product.length != 0) || (factor.h != 0 && product.h != 0) ||
        (factor.length == 0 && words.is(factor.end, {"="})))
      return product;
    const double power = words.exponent(factor.end) * (divides ? -1 : 1) * (cubic ? 3 : 1);
    product = {product.length + factor.length * power, product.h + factor.h * power,
               product.mpc * factor.mpc, factor.end};
  }
}

}  // namespace parallax::io
