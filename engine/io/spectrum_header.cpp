#include "engine/io/spectrum_header.hpp"

#include <numbers>

#include "base/errors.hpp"

namespace parallax::io {
namespace {

bool names_k(const HeaderWords& words, int at) {
  // A capital after a number is the kelvin, and Omega_k is the curvature.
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

bool is_about_another_epoch(const HeaderWords& words, int at) {
  for (const char* stem : {"reio", "recomb", "equality", "drag", "decoupl", "max", "pivot"}) {
    if (words[at - 1].text.starts_with(stem)) return true;
  }
  // As in sigma8(z=0) and D(z=0).
  return words.is(at - 1, {"("}) && words.is(at - 2, {"8", "sigma", "d", "f", "h"});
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
    read_logarithm(words, at);
    read_quantity(words, at);
  }
  for (int at = 0; at < words.size();) {
    at = names_k(words, at) || names_power(words, at) ? read_label(words, at)
                                                      : read_loose_unit(words, at);
  }
}

void SpectrumHeader::read_redshift(const HeaderWords& words, int at) {
  const bool by_letter = words.is(at, {"a"}) && !words[at].capital && words.is(at + 1, {"=", ":"});
  const bool scale_factor = by_letter || words.is(at, {"aexp"}) ||
                            (words.is(at, {"factor"}) && words.is(at - 1, {"scale", "expansion"}));
  const bool of_start = words.is(at, {"zi", "zini", "zinit", "zstart"}) ||
                        words.is(at + 1, {"i", "ic", "in", "ini", "init", "initial", "start"}) ||
                        words.is(at - 1, {"initial", "starting"});
  if (!scale_factor &&
      !words.is(at, {"z", "redshift", "redshifts", "zi", "zini", "zinit", "zstart"}))
    return;
  // As in w_a and n_z.
  if (words[at].subscript && words[at].text.size() == 1 && !names_power(words, at - 1) &&
      !words.is(at - 1, {"at", "k"}))
    return;
  if (is_about_another_epoch(words, at)) return;
  int value = words.after(at + 1, {"pk", "out", "i", "ic", "in", "ini", "init", "initial", "start",
                                   "of", "is", "=", ":", ",", ";", "("});
  // The z2 in a name of CLASS's files counts its outputs.
  if (!words[value].number || (value == at + 1 && words[value].joined) ||
      (words.is(value + 1, {":"}) && words.is(value - 1, {",", ";"})))
    return;
  const bool plus_one = words.is(at - 1, {"+"}) && words.is(at - 2, {"1"});
  for (;;) {
    double given = *words[value].number;
    if (words.is(value + 1, {"/"}) && words[value + 2].number) {
      value += 2;
      given /= *words[value].number;
    }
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
  if (words.is(at, {"transfer", "tk"}) ||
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
  // Such as s/km, which is a unit but none of these.
  const int end = words.is(next, {"("}) && !dimensionless ? words.after_brackets(next) : next;
  bool has_length = false, has_sign = false;
  for (int inside = next; inside < end; ++inside) {
    has_length |= words.is(inside, {"mpc", "kpc", "gpc", "pc"});
    has_sign |= words.is(inside, {"/", "^"});
  }
  if (has_sign && !has_length) refuse_unit(of_k);
  return next;
}

// A unit that stands apart from its column's name belongs where its dimension fits.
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
  if (unit.length == 1 && of_all) take_unit({-1, -unit.h, unit.mpc}, true);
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
