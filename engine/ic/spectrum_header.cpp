#include "engine/ic/spectrum_header.hpp"

#include <algorithm>
#include <numbers>

#include "base/errors.hpp"
#include "base/io/text_table.hpp"

namespace parallax::io {
namespace {

bool names_k(const HeaderWords& words, int at) {
  // A capital K after a number is the kelvin, and Omega_k is the curvature.
  return words.is(at, {"k", "kh", "wavenumber", "wavenumbers"}) &&
         !(words[at].capital && words[at - 1].number) &&
         !(words[at].subscript && !words[at - 1].number && !words.is(at - 1, {"log", "ln", "lg"}));
}

bool names_power(const HeaderWords& words, int at) {
  return words.is(at, {"p", "pk", "plin", "pklin", "pm", "pmm"});
}

/// The place behind the subscripts and arguments of a name such as P_lin(k, z).
int after_function(const HeaderWords& words, int at) {
  at = words.after(at + 1, {"k", "lin", "linear", "l", "m", "mm", "cb", "tot", "matter"});
  const bool arguments = words.is(at, {"("}) && words.is(at + 1, {"k", "kh", "z"});
  return arguments ? words.after_brackets(at) : at;
}

/// Whether a value follows, which makes what stands before it a parameter and not a column.
bool has_value(const HeaderWords& words, int at) {
  return words.is(at, {"="}) && words[at + 1].number;
}

bool is_length(const HeaderWords& words, int at) {
  return words.is(at, {"mpc", "kpc", "gpc", "pc"});
}

bool contains_any(const std::string& word, std::initializer_list<const char*> parts) {
  return std::ranges::any_of(
      parts, [&](const char* part) { return word.find(part) != std::string::npos; });
}

bool names_another_epoch(const std::string& word) {
  return contains_any(word, {"reio", "recomb", "equality", "drag", "decoupl", "max", "pivot"});
}

bool is_about_another_epoch(const HeaderWords& words, int at) {
  // As in sigma8(z=0) and D(z=0).
  return names_another_epoch(words[at - 1].text) ||
         (words.is(at - 1, {"("}) && words.is(at - 2, {"8", "sigma", "d", "f", "h"}));
}

/// What follows the letter in a name such as z_eff, zeff or a_out.
std::string qualifier_of(const HeaderWords& words, int at) {
  if (words[at].text.size() > 1) return words[at].text.substr(1);
  return words[at + 1].subscript && !words[at + 1].number ? words[at + 1].text : "";
}

bool is_any(const std::string& word, std::initializer_list<std::string_view> any) {
  return std::ranges::count(any, word) > 0;
}

bool qualifies_table(const std::string& word) {
  return is_any(word,
                {"pk", "out", "output", "eff", "effective", "snap", "snapshot", "table", "exp"});
}

bool qualifies_start(const std::string& word) {
  return is_any(word, {"i", "ic", "in", "ini", "init", "initial", "start", "starting"});
}

/// The place of the value behind the name that ends before `at`.
int place_of_value(const HeaderWords& words, int at) {
  while (qualifies_table(words[at].text) || qualifies_start(words[at].text)) ++at;
  // An index or a symbol may stand between: redshift(1) = 0.5, redshift (z): 0.5.
  if (words.is(at, {"("})) {
    const int behind = words.after(words.after_brackets(at), {"=", ":"});
    if (words[behind].number && !words.is(behind + 1, {":"})) return behind;
  }
  return words.after(at, {"of", "is", "=", ":", ",", ";", "("});
}

/// Reads 0.5, 1/2 or the 0p5 of a name, and leaves `at` on its last word.
double read_value(const HeaderWords& words, int& at) {
  const double first = *words[at].number;
  if (!words[at + 2].number) return first;
  if (words.is(at + 1, {"/"})) return first / *words[at += 2].number;
  if (!words.is(at + 1, {"p"}) || !words[at + 1].joined || !words[at + 2].joined) return first;
  at += 2;
  return to_number(words[at - 2].text + "." + words[at].text).value_or(first);
}

[[noreturn]] void refuse_unit(bool of_k) {
  throw InputError("the unit of {} is not understood: write {}", of_k ? "k" : "P",
                   of_k ? "[h/Mpc] or [1/Mpc]" : "[(Mpc/h)^3] or [Mpc^3]");
}

}  // namespace

void SpectrumHeader::read(const std::string& line) {
  const HeaderWords words(line);
  for (int at = 0; at < words.size(); ++at) {
    read_redshift(words, at);
    read_convention(words, at);
    read_logarithm(words, at);
    read_quantity(words, at);
  }
  for (int at = 0; at < words.size();) {
    at = names_k(words, at) || names_power(words, at) ? read_label(words, at)
                                                      : read_loose_unit(words, at);
  }
}

void SpectrumHeader::read_redshift(const HeaderWords& words, int at) {
  const std::string& word = words[at].text;
  // As in P(k, 0.5).
  if (word == "k" && words.is(at - 1, {"("}) && words.is(at + 1, {",", ";"}) &&
      words[at + 2].number && words.is(at + 3, {")"}))
    redshifts.push_back(*words[at + 2].number);

  const std::string qualifier = qualifier_of(words, at);
  const bool known = qualifies_table(qualifier) || qualifies_start(qualifier);
  const bool by_a =
      word.starts_with('a') && !words[at].capital &&
      (known || (word == "a" && (words.is(at + 1, {"=", ":"}) || qualifier.size() > 1)));
  const bool scale_factor = by_a || words.is(at, {"aexp", "scalefactor", "expansionfactor"}) ||
                            (word == "factor" && words.is(at - 1, {"scale", "expansion"}));
  // An unknown word that begins with z may be a redshift only if it is given a value.
  const bool by_z = word.starts_with('z') &&
                    !contains_any(word, {"zero", "zel", "zeta", "zoom", "zone"}) &&
                    (word == "z" || known || words.is(at + 1, {"=", ":"}) || words[at + 1].joined);
  if (!scale_factor && !by_z && !contains_any(word, {"redshift"})) return;
  if (is_about_another_epoch(words, at) ||
      words.is(words.is(at - 1, {"of"}) ? at - 2 : at - 1, {"num", "number"}) ||
      ((by_a || by_z) && is_any(qualifier, {"eq", "re", "rec", "dec", "d", "star", "min"})))
    return;
  // The a of w_a and the z of n_z are only subscripts.
  const bool subscript = words[at].subscript && word.size() == 1 && !names_power(words, at - 1) &&
                         !words.is(at - 1, {"at", "k"}) && !qualifies_table(words[at - 1].text);
  if (subscript && words[at - 1].text.size() == 1 && !words[at + 1].number) return;

  int value = place_of_value(words, at + 1);
  const bool in_name = value == at + 1 && words[value].number && words[value].joined;
  // The z2 in z2_pk.dat, a file of CLASS, counts its outputs. So may any whole number in a name.
  if (in_name && words.is(value + 1, {"pk"}) && !contains_any(words[value].text, {"."})) return;
  const bool fractional =
      (contains_any(words[value].text, {"."}) && !words[value].text.ends_with('.')) ||
      (words.is(value + 1, {"p"}) && words[value + 2].number);
  const bool named =
      scale_factor || words.is(at, {"z", "redshift", "redshifts"}) || (by_z && known);
  if (words.is(value + 1, {":"}) && words.is(value - 1, {",", ";"})) return;
  if (!named || !words[value].number || (in_name ? !fractional : subscript))
    return note_unclear_redshift(words, at, scale_factor);

  const bool of_start = ((by_a || by_z) && qualifies_start(qualifier)) ||
                        qualifies_start(words[at + 1].text) ||
                        words.is(at - 1, {"initial", "starting"});
  const bool plus_one = words.is(at - 1, {"+"}) && words.is(at - 2, {"1"});
  for (;;) {
    const double given = read_value(words, value);
    const double redshift = scale_factor ? 1 / given - 1 : plus_one ? given - 1 : given;
    (of_start ? start_redshifts : redshifts).push_back(redshift);
    // A list, a range or a decimal comma gives several, which the caller refuses.
    const int next = words.after(value + 1, {",", "to", "and", "-"});
    const bool counts_things =
        !words[next].joined && words[next + 1].text.size() > 1 && !words[next + 1].number;
    if (!words[next].number || words.is(next + 1, {":"}) || counts_things) return;
    value = next;
  }
}

// Notes the first number in the same phrase as a possible redshift.
void SpectrumHeader::note_unclear_redshift(const HeaderWords& words, int at, bool scale_factor) {
  int value = at;
  for (; !words[value].number; ++value) {
    if (value == words.size() && value == at + 1 && words[at - 1].number) {
      unclear_redshifts.push_back({words.quote(at - 1, at), scale_factor
                                                                ? 1 / *words[at - 1].number - 1
                                                                : *words[at - 1].number});
      return;
    }
    if (value == words.size() || words.is(value, {",", ";", ")", "."}) || names_k(words, value) ||
        names_another_epoch(words[value].text))
      return;
  }
  const double given = read_value(words, value);
  unclear_redshifts.push_back({words.quote(at, value), scale_factor ? 1 / given - 1 : given});
}

// Reads statements about units that name no length, such as CAMB's switches.
void SpectrumHeader::read_convention(const HeaderWords& words, int at) {
  const auto take = [&](bool of_k, bool with_h) {
    const double length = of_k ? -1 : 3;
    take_unit({length, with_h ? -length : 0}, of_k);
  };
  const auto is_h_free = [&](int first) {
    return words.is(first, {"hfree"}) ||
           (words.is(first, {"h"}) && words.is(words.after(first + 1, {"-"}), {"free"}));
  };
  const auto note = [&] { unclear_units.push_back(words.quote(at - 2, at + 2)); };
  says_no_h |= is_h_free(at);
  if (!is_length(words, at) && contains_any(words[at].text, {"mpc", "kpc", "gpc", "parsec"}))
    note();
  if (!words.is(at, {"unit", "units", "hunit", "hunits"})) return;

  const int value = words.after(at + 1, {"=", ":"});
  const bool on = words.is(value, {"true", "t", "yes"}),
             off = words.is(value, {"false", "f", "no"});
  const bool of_k = words.is(at, {"hunit"}) && words.is(at - 1, {"k"});
  if ((of_k || words.is(at - 1, {"hubble"})) && value > at + 1 && (on || off)) {
    take(of_k, on);
    if (of_k && off) note();  // This switch does not settle the unit of P.
  } else if (is_h_free(at - 1) || is_h_free(at - 2) || is_h_free(at - 3) || is_h_free(value)) {
    take(true, false);
    take(false, false);
  } else if (!words.is(at - 1, {"h"}) || value > at + 1) {
    for (int other = 0; other < words.size(); ++other) {
      if (is_length(words, other)) return;
    }
    note();
  }
}

void SpectrumHeader::read_logarithm(const HeaderWords& words, int at) {
  // "Evenly spaced in log k" describes the rows, and not a column.
  if (!words.is(at, {"log", "ln", "lg"}) || words.is(at - 1, {"in", "per", "d", "uniform"})) return;
  const int name = words.after(at + 1, {"10", "e", "2", "(", "of"});
  const bool cubed = words.is(name + 1, {"^", "3"});
  const bool of_k = words.is(name, {"k", "kh", "wavenumber"}) && !cubed;
  if (!of_k && !names_power(words, name) && !words.is(name, {"delta", "power", "k"})) return;
  if (has_value(words, words.after(name + 1, {")", "min", "max"}))) return;
  double base = 10;
  if (words.is(at, {"ln"}) || words.is(at + 1, {"e"}) || words.is(at - 1, {"natural"})) {
    base = std::numbers::e;
  } else if (words.is(at + 1, {"2"})) {
    base = 2;
  } else if (words.is(at, {"log"}) && !words.is(at + 1, {"10"})) {
    throw InputError("'log' may be to base 10 or e: write log10 or ln");
  }
  std::optional<double>& known = (of_k ? k : power).log_base;
  if (known.value_or(base) != base)
    throw InputError("the header gives two bases for the logarithm of {}", of_k ? "k" : "P");
  known = base;
}

void SpectrumHeader::read_quantity(const HeaderWords& words, int at) {
  const bool ends_titles = at + 1 == words.size() && names_k(words, 0);
  if ((words.is(at, {"transfer", "tk"}) && !words.is(at + 1, {"redshift", "num"})) ||
      (words.is(at, {"t"}) && (ends_titles || words.is(words.after(at + 1, {"("}),
                                                       {"k", "cdm", "tot", "total", "m", "b"}))))
    names_transfer = true;
  says_spectrum |= words.is(at, {"power", "spectrum"});
  if (words.is(at, {"without", "no"}) &&
      words.is(words.after(at + 1, {"little", "factors", "of"}), {"h"}))
    says_no_h = true;
  if (words.is(at, {"dimensionless"})) {
    const int next = words.after(at + 1, {"linear", "matter"});
    dimensionless |= words.is(next, {"power", "spectrum", ")"}) || names_power(words, next);
  }
  int next = at + 1;
  if (words.is(at, {"delta", "deltasq"})) {
    bool squared = words.is(at, {"deltasq"}) || words.exponent(next) == 2;
    if (words.is(next, {"sq", "squared"})) {
      squared = true;
      ++next;
    }
    const int name_end = next;
    next = after_function(words, next - 1);
    const bool of_k = next > name_end && words.is(next - 1, {")"});
    squared = words.exponent(next) == 2 || squared;
    // The primordial amplitude has this name too.
    if (has_value(words, next) || words.is(next, {"r", "zeta", "s"})) return;
    if (!squared && (of_k || ends_titles))
      throw InputError("'Delta' may be the dimensionless spectrum or its root: write Delta^2");
    dimensionless |= squared;
  } else if (words.is(at, {"k"})) {
    const double power_of_k = words.exponent(next);
    const bool times = words.is(next, {"*"});
    if (times) ++next;
    if (!names_power(words, next) || (power_of_k == 1 && !times)) return;
    next = words.after(after_function(words, next), {")", "/", "(", "*", "2", "2.", "2.0"});
    if (power_of_k != 3 || !words.is(next, {"pi"}))
      throw InputError("P times a power of k is understood only as k^3 P / (2 pi^2)");
    dimensionless = true;
  }
}

int SpectrumHeader::read_label(const HeaderWords& words, int at) {
  const bool of_k = !names_power(words, at);
  int next = of_k ? at + 1 : after_function(words, at);
  if (has_value(words, next) && !words.is(next + 2, {"/"})) return next;
  (of_k ? k : power).named = true;
  // CAMB's k/h is k in h/Mpc, also where its unit is given as 1/Mpc.
  const bool over_h = of_k && (words.is(at, {"kh"}) ||
                               (words.is(next, {"/", "over"}) && words.is(next + 1, {"h"})));
  if (over_h && !words.is(at, {"kh"})) next += 2;
  next = words.after(next, {")", "is", "in", "units", "unit", "of", ":", "="});
  // As in k / (h/Mpc), a quantity may be divided by its unit.
  if (words.is(next, {"/"}) && !over_h) ++next;
  LengthPower unit = LengthPower::read(words, next);
  if (of_k && unit.length == 0 && (over_h || unit.h == 1)) unit = {-1, 1, 1, unit.end};
  if (over_h && unit.h == 0) unit.h = 1;
  if (unit.length != 0 || unit.h != 0) {
    if (has_value(words, unit.end)) return unit.end;
    take_unit(unit, of_k);
    return unit.end;
  }
  // Brackets may hold a unit that is not a power of a length, such as s/km.
  const int end = words.is(next, {"("}) && !dimensionless ? words.after_brackets(next) : next;
  bool has_length = false, has_sign = false;
  for (int inside = next; inside < end; ++inside) {
    has_length |= is_length(words, inside);
    has_sign |= words.is(inside, {"/", "^"});
  }
  if (has_sign && !has_length) refuse_unit(of_k);
  if (words.is(next - 1, {"in", "of"}) &&
      (words.is(next, {"inverse", "per", "cubic"}) || words.is(next + 1, {"/", "^"})))
    unclear_units.push_back(words.quote(at, next + 2));
  return next;
}

// A unit that stands apart from any column's name goes to the column whose dimension it has.
int SpectrumHeader::read_loose_unit(const HeaderWords& words, int at) {
  const LengthPower unit = LengthPower::read(words, at);
  if (unit.length == 0) return at + 1;
  const bool ends_range = words[at - 1].number && words.is(at - 2, {"to"});
  const bool of_a_value = words[at - 1].number || has_value(words, unit.end) ||
                          words.is(at - 1, {"s", "sec", "pivot", "min", "max", "eq"});
  if (of_a_value && !ends_range) return unit.end;
  if (unit.length == -1 || unit.length == 3) take_unit(unit, unit.length == -1);
  const bool of_all =
      words.is(at - 1, {"units"}) || words.is(at - 2, {"units"}) || words.is(unit.end, {"units"});
  if (unit.length == 1 && of_all) {
    take_unit({-1, -unit.h, unit.mpc}, true);
  } else if (unit.length != -1 && unit.length != 3 && (unit.h != -unit.length || unit.mpc != 1) &&
             !(words.is(unit.end, {":"}) && words[unit.end + 1].number)) {
    unclear_units.push_back(words.quote(at - 2, unit.end - 1));
  }
  return unit.end;
}

void SpectrumHeader::take_unit(const LengthPower& unit, bool of_k) {
  if (unit.length != (of_k ? -1 : 3) || (unit.h != 0 && unit.h != -unit.length)) refuse_unit(of_k);
  const Length length{unit.mpc, unit.h != 0};
  std::optional<Length>& known = (of_k ? k : power).unit;
  if (known.value_or(length) != length)
    throw InputError("the header gives two units for {}", of_k ? "k" : "P");
  known = length;
}

}  // namespace parallax::io
