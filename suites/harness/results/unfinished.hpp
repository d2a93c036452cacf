#pragma once

#include <filesystem>
#include <string>

namespace parallax::suites {

/// Marks a folder while a command works in it, so that the same command can go on after an
/// interruption.
class Unfinished {
 public:
  static constexpr const char* kFile = ".parallax-unfinished";

  /// `request` has all that the results depend on.
  Unfinished(const std::filesystem::path& folder, std::string request);

  [[nodiscard]] bool is_there() const;

  /// Throws InputError if it is another request's.
  void require_same() const;

  void begin() const;
  void end() const;

 private:
  std::filesystem::path file_;
  std::string request_;
};

}  // namespace parallax::suites
