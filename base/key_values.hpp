#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>

#include "base/key.hpp"

// Converts between a configuration's variables and the values of their keys.
namespace parallax::key_values {

using Names = std::vector<std::string_view>;

/// Converts a single value. If there are `names`, T is an enumerator, a bool or the name itself.
template <class T>
struct Traits {
  using Element = T;
  static constexpr Key::Shape kShape = Key::Shape::kOne;
  static constexpr bool kIsText = std::is_convertible_v<T, std::string>;

  static Key::Values get(const T& value, const Names& names) {
    if constexpr (kIsText) {
      return value.empty() ? Key::Values() : Key::Values{std::string(value)};
    } else if constexpr (std::is_floating_point_v<T>) {
      return {value};
    } else {
      const auto number = static_cast<std::int64_t>(value);
      return {names.empty() ? Key::Value(number) : std::string(names[number])};
    }
  }

  static T of(const Key::Values& values, const Names& names) {
    if constexpr (kIsText) {
      return std::get<std::string>(values[0]);
    } else if constexpr (std::is_floating_point_v<T>) {
      return std::get<double>(values[0]);
    } else if (names.empty()) {
      return static_cast<T>(std::get<std::int64_t>(values[0]));
    } else {
      return static_cast<T>(std::ranges::find(names, std::get<std::string>(values[0])) -
                            names.begin());
    }
  }
};

template <class T>
struct Traits<std::optional<T>> : Traits<T> {
  static Key::Values get(const std::optional<T>& value, const Names& names) {
    return value ? Traits<T>::get(*value, names) : Key::Values();
  }
};

template <class List, Key::Shape Shape>
struct ListTraits {
  using Element = typename List::value_type;
  static constexpr Key::Shape kShape = Shape;

  static Key::Values get(const List& list, const Names& names) {
    Key::Values values;
    for (const Element& element : list) values.push_back(Traits<Element>::get(element, names)[0]);
    return values;
  }

  static List of(const Key::Values& values, const Names& names) {
    List list{};
    if constexpr (Shape == Key::Shape::kList) list.resize(values.size());
    for (std::size_t i = 0; i < list.size(); ++i) list[i] = Traits<Element>::of({values[i]}, names);
    return list;
  }
};

template <class T>
struct Traits<std::vector<T>> : ListTraits<std::vector<T>, Key::Shape::kList> {};

template <class T>
struct Traits<std::array<T, 3>> : ListTraits<std::array<T, 3>, Key::Shape::kThree> {};

template <class T>
constexpr Key::Kind kind_of() {
  using Element = typename Traits<T>::Element;
  return std::is_same_v<Element, bool>                    ? Key::Kind::kFlag
         : std::is_integral_v<Element>                    ? Key::Kind::kInteger
         : std::is_floating_point_v<Element>              ? Key::Kind::kNumber
         : std::is_same_v<Element, std::filesystem::path> ? Key::Kind::kPath
                                                          : Key::Kind::kText;
}

}  // namespace parallax::key_values
