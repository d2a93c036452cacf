#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace parallax::io {

/// Calls `read` for each line, and puts the file and the line before any InputError. `kind` says
/// what the file should be.
void for_each_line(const std::filesystem::path& path, std::string_view kind,
                   const std::function<void(const std::string&)>& read);

/// What stands before any #, between blanks, commas or semicolons.
std::vector<std::string> split_fields(std::string line);

std::optional<double> to_number(std::string field);

/// Throws InputError for a field that is no number.
std::vector<double> to_numbers(const std::vector<std::string>& fields);

/// Calls `read` for each row of finite numbers. With `columns`, a header line must name those, in
/// any order and case, and a row holds their values. Throws InputError if there is no row.
void for_each_row(const std::filesystem::path& path, std::string_view kind,
                  const std::vector<std::string>& columns,
                  const std::function<void(const std::vector<double>&)>& read);

}  // namespace parallax::io
