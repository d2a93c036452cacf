#include "suites/compare/differences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <regex>
#include <set>
#include <span>

namespace parallax::suites::compare {
namespace {

constexpr std::size_t kOffenders = 5;
constexpr double kPositionScale = 1.0 / 32;

double length_of(std::span<const double> row) {
  double sum = 0;
  for (const double value : row) sum += value * value;
  return std::sqrt(sum);
}

template <class Real>
double median_of(std::vector<Real>& values) {
  if (values.empty()) return 0;
  std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
  return values[values.size() / 2];
}

/// Calls visit(i, j) for each ID that both have, and lacks(id) for the others.
template <class Visit, class Lacks>
void match_ids(const Family& a, const Family& b, const Visit& visit, const Lacks& lacks) {
  for (std::size_t i = 0, j = 0; i < a.ids.size() || j < b.ids.size();) {
    if (j == b.ids.size() || (i < a.ids.size() && a.ids[i] < b.ids[j])) {
      lacks(a.ids[i++]);
    } else if (i == a.ids.size() || b.ids[j] < a.ids[i]) {
      lacks(b.ids[j++]);
    } else {
      visit(i++, j++);
    }
  }
}

/// Three columns are a vector, unless they are shares of the mass. Others are judged one by one, so
/// that a trace element counts.
std::size_t columns_together(const std::string& name, const Field& field) {
  static const std::regex shares("fraction|abundance|metal", std::regex::icase);
  return field.columns == 3 && !std::regex_search(name, shares) ? 3 : 1;
}

struct Yardstick {
  bool of_positions, whole;
  std::array<double, 3> box;
  std::size_t width;
  std::vector<double> least;  ///< For each part of a row.

  Yardstick(const std::string& name, const Field& field, const std::array<double, 3>& sides)
      : of_positions((name == kPositions || name == "position") && field.columns == 3),
        whole(field.whole),
        box(sides),
        width(columns_together(name, field)) {
    if (of_positions) {
      const auto [low, high] = std::ranges::minmax(field.values);
      least = {kPositionScale * (std::ranges::max(box) > 0 ? std::ranges::max(box) : high - low)};
      return;
    }
    for (std::size_t column = 0; column < field.columns; column += width) {
      std::vector<double> sizes;
      sizes.reserve(field.values.size() / field.columns);
      for (std::size_t first = column; first < field.values.size(); first += field.columns) {
        const double size = length_of(std::span(field.values).subspan(first, width));
        if (size > 0 && std::isfinite(size)) sizes.push_back(size);
      }
      least.push_back(median_of(sizes));
    }
  }

  [[nodiscard]] double error(std::span<const double> a, std::span<const double> b) const {
    double worst = 0;
    for (std::size_t part = 0; part < least.size(); ++part)
      worst = std::max(worst, error(a.subspan(part * width, width), b.subspan(part * width, width),
                                    least[part]));
    return worst;
  }

  [[nodiscard]] double error(std::span<const double> a, std::span<const double> b,
                             double floor) const {
    double distance2 = 0;
    for (std::size_t k = 0; k < a.size(); ++k) {
      const double apart = a[k] - b[k];
      const bool wraps = of_positions && box[k] > 0 && 2 * std::abs(apart) > box[k];
      distance2 += std::pow(wraps ? std::remainder(apart, box[k]) : apart, 2);
    }
    if (!std::isfinite(distance2)) return HUGE_VAL;
    if (std::memcmp(a.data(), b.data(), a.size_bytes()) == 0) return 0;
    if (whole) return 1;
    constexpr double kTiny = std::numeric_limits<double>::min();
    const double size = of_positions ? floor : std::max({floor, length_of(a), length_of(b)});
    return std::max(kTiny, std::sqrt(distance2) / std::max(size, kTiny));
  }
};

std::size_t count_not_finite(const Field& field) {
  return std::ranges::count_if(field.values, [](double x) { return !std::isfinite(x); });
}

void compare_field(const Family& first, const Family& second, const Field& a, const Field& b,
                   const Yardstick& yardstick, double tolerance, FieldDifference& found) {
  std::vector<float> errors;
  errors.reserve(first.ids.size());
  const auto visit = [&](std::size_t i, std::size_t j) {
    const auto row_a = std::span(a.values).subspan(i * a.columns, a.columns);
    const auto row_b = std::span(b.values).subspan(j * b.columns, b.columns);
    const double error = yardstick.error(row_a, row_b);
    found.mean += error;
    errors.push_back(static_cast<float>(error));
    found.beyond_tolerance += error > tolerance ? 1 : 0;
    if (error == 0 || (found.worst.size() == kOffenders && error <= found.worst.back().error))
      return;
    found.worst.insert(
        std::ranges::upper_bound(found.worst, error, std::greater(), &Offender::error),
        {first.ids[i], error, {row_a.begin(), row_a.end()}, {row_b.begin(), row_b.end()}});
    found.worst.resize(std::min(found.worst.size(), kOffenders));
  };
  match_ids(first, second, visit, [](std::uint64_t /*id*/) {});
  found.compared = errors.size();
  found.mean /= static_cast<double>(std::max<std::size_t>(errors.size(), 1));
  found.median = median_of(errors);
  found.not_finite = count_not_finite(a) + count_not_finite(b);
}

template <class Map>
std::set<std::string> keys_of_either(const Map& a, const Map& b) {
  std::set<std::string> keys;
  for (const Map* map : {&a, &b}) {
    for (const auto& entry : *map) keys.insert(entry.first);
  }
  return keys;
}

bool equal_as_floats(double a, double b) {
  return std::abs(a - b) <= 1e-6 * std::max(std::abs(a), std::abs(b));
}

}  // namespace

std::size_t Differences::count_missing() const {
  std::size_t count = 0;
  for (const auto& family : missing_particles) count += family.second.size();
  return count;
}

const FieldDifference* Differences::worst() const {
  const auto found = std::ranges::max_element(fields, {}, &FieldDifference::largest);
  return found != fields.end() && found->beyond_tolerance > 0 ? &*found : nullptr;
}

bool Differences::agree() const {
  return !fields.empty() && missing_fields.empty() && missing_particles.empty() &&
         worst() == nullptr;
}

Differences find_differences(const Specimen& a, const Specimen& b, double tolerance,
                             const std::vector<std::string>& only) {
  Differences found;
  const Family none;
  for (const std::string& family : keys_of_either(a.families, b.families)) {
    const Family& first = a.families.contains(family) ? a.families.at(family) : none;
    const Family& second = b.families.contains(family) ? b.families.at(family) : none;
    match_ids(
        first, second, [](std::size_t, std::size_t) {},
        [&](std::uint64_t id) { found.missing_particles[family].push_back(id); });
    for (const std::string& field : keys_of_either(first.fields, second.fields)) {
      if (!only.empty() && std::ranges::count(only, field) == 0) continue;
      if (first.ids.empty() || second.ids.empty()) {
        const Family& lone = first.ids.empty() ? second : first;
        if (!lone.ids.empty() && lone.fields.contains(field))
          found.not_finite_in_one += count_not_finite(lone.fields.at(field)());
        continue;
      }
      const std::string name = family.empty() ? field : fmt::format("{}/{}", family, field);
      const bool in_both = first.fields.contains(field) && second.fields.contains(field);
      const Field values_a = in_both ? first.fields.at(field)() : Field{0, {}};
      const Field values_b = in_both ? second.fields.at(field)() : Field{1, {}};
      if (values_a.columns != values_b.columns) {
        found.missing_fields.push_back(name);
        continue;
      }
      compare_field(first, second, values_a, values_b, Yardstick(field, values_a, a.box), tolerance,
                    found.fields.emplace_back(FieldDifference{name}));
    }
  }
  return found;
}

bool same_epoch(const Specimen& a, const Specimen& b) { return equal_as_floats(a.time, b.time); }

bool same_box(const Specimen& a, const Specimen& b) {
  return std::ranges::equal(a.box, b.box, equal_as_floats);
}

std::string to_text(const std::vector<double>& value) {
  std::vector<std::string> words(value.size());
  std::ranges::transform(value, words.begin(), [](double x) {
    return static_cast<float>(x) == x ? fmt::format("{}", static_cast<float>(x))
                                      : fmt::format("{}", x);
  });
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace parallax::suites::compare
