#include "suites/harness/measures/compare/criteria.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "base/errors.hpp"
#include "base/io/text_table.hpp"

namespace parallax::suites::compare {
namespace {

std::string with_usual_name(const std::string& typed) {
  const std::size_t start = typed.starts_with("PartType") ? typed.find('/') + 1 : 0;
  return typed.substr(0, start) + snapshot::usual_name(typed.substr(start));
}

/// Of "FIELD=NUMBER" or "NUMBER".
std::pair<std::string, double> field_and_limit(const char* option, const std::string& typed) {
  const std::size_t sign = typed.rfind('=');
  const std::optional<double> limit = io::to_number(typed.substr(sign + 1));
  if (!limit || !(*limit >= 0 && std::isfinite(*limit)))
    throw InputError("{} {}: the limit must be a number, and not negative", option, typed);
  return {sign == std::string::npos ? "" : with_usual_name(typed.substr(0, sign)), *limit};
}

std::pair<std::string, snapshot::Layout> label_and_layout(const std::string& typed) {
  static const std::regex form(R"((.+)=([0-9]+):([fiu])([48])(?::([1-9][0-9]{0,3}))?)");
  std::smatch parts;
  if (!std::regex_match(typed, parts, form)) {
    throw InputError(
        "--block {}: give LABEL=TYPES:NUMBER or LABEL=TYPES:NUMBER:COLUMNS, such as Zs=04:f4:11",
        typed);
  }
  using snapshot::Number;
  snapshot::Layout layout{{},
                          parts[5].matched ? std::stoul(parts[5]) : 1,
                          {parts[3] == "f"   ? Number::kReal
                           : parts[3] == "i" ? Number::kSigned
                                             : Number::kUnsigned,
                           std::stoi(parts[4])}};
  for (const char digit : parts.str(2)) layout.types.insert(digit - '0');
  return {parts[1], layout};
}

double limit_for(const std::map<std::string, double>& limits, int type, const std::string& field,
                 double otherwise) {
  for (const std::string& name : {full_name(type, field), field}) {
    if (limits.contains(name)) return limits.at(name);
  }
  return otherwise;
}

bool names_field(const std::vector<std::string>& names, int type, const std::string& field) {
  return std::ranges::count(names, field) + std::ranges::count(names, full_name(type, field)) > 0;
}

}  // namespace

std::string full_name(int type, const std::string& field) {
  return type == snapshot::kNoType ? field : fmt::format("PartType{}/{}", type, field);
}

Criteria Criteria::of(const CriteriaOptions& options, double usual_tolerance) {
  Criteria criteria{.tolerance = usual_tolerance, .types = options.types};
  for (const std::string& typed : options.tolerances) {
    const auto [field, limit] = field_and_limit("--tolerance", typed);
    if (limit >= (field.ends_with(snapshot::kCoordinates) ? kUselessPositionError : kUselessError))
      throw InputError("--tolerance {} is too wide to catch anything; --ignore leaves a field out",
                       typed);
    (field.empty() ? criteria.tolerance : criteria.relative[field]) = limit;
  }
  for (const std::string& typed : options.absolutes) {
    const auto [field, limit] = field_and_limit("--absolute", typed);
    if (field.empty())
      throw InputError("--absolute {0} has a unit, so name its field: FIELD={0}", typed);
    criteria.absolute[field] = limit;
  }
  std::ranges::transform(options.fields, std::back_inserter(criteria.fields), with_usual_name);
  std::ranges::transform(options.ignored, std::back_inserter(criteria.ignored), with_usual_name);
  for (const std::string& typed : options.blocks) criteria.layouts.insert(label_and_layout(typed));
  return criteria;
}

bool Criteria::ignores(const std::string& name) const {
  return std::ranges::count(ignored, name) > 0;
}

bool Criteria::selects(int type) const {
  return types.empty() || type == snapshot::kNoType || std::ranges::count(types, type) > 0;
}

bool Criteria::selects(int type, const std::string& field) const {
  return selects(type) && (fields.empty() || names_field(fields, type, field)) &&
         !names_field(ignored, type, field);
}

double Criteria::relative_for(int type, const std::string& field) const {
  return limit_for(relative, type, field, tolerance);
}

double Criteria::absolute_for(int type, const std::string& field) const {
  return limit_for(absolute, type, field, 0);
}

void Criteria::require_matches(const snapshot::Snapshot& a, const snapshot::Snapshot& b) const {
  std::set<std::string> known, with_type;
  bool any_type = false, any_field = false;
  for (const snapshot::Snapshot* side : {&a, &b}) {
    std::vector<int> present = side->types();
    std::erase_if(present, [&](int type) { return !selects(type); });
    any_type |= !present.empty();
    present.push_back(snapshot::kNoType);
    for (const int type : present) {
      for (const std::string& field : side->names(type)) {
        known.insert(field);
        any_field |= selects(type, field) && field != snapshot::kIds;
        with_type.insert(full_name(type, field));
      }
    }
  }
  if (!any_type)
    throw InputError("--types: neither {} nor {} has particles of these types", a.name(), b.name());
  const auto require = [&](const char* option, const std::string& field) {
    if (!known.contains(field) && !with_type.contains(field))
      throw InputError("{}: the particles have no '{}', but: {}", option, field,
                       fmt::join(known, ", "));
  };
  for (const std::string& field : fields) require("--fields", field);
  for (const auto& limit : relative) require("--tolerance", limit.first);
  for (const auto& limit : absolute) require("--absolute", limit.first);
  if (!any_field) throw InputError("no field is left to compare");
}

}  // namespace parallax::suites::compare
