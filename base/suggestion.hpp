#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace parallax {

/// "; did you mean 'NAME'?" if one of `known` is near `typed`, and otherwise nothing. A name may be
/// a key, TABLE.KEY, and then also finds the right key in another table.
std::string suggestion(std::string_view typed, const std::vector<std::string_view>& known);

}  // namespace parallax
