#pragma once

#include <string_view>

namespace simulator {

/// Splits PTX into words and single marks. Comments vanish, except for "// phase NAME".
class Lexer {
 public:
  static constexpr std::string_view kPhase = "// phase ";

  explicit Lexer(std::string_view text) : rest_(text) { advance(); }

  bool done() const { return token_.empty(); }
  std::string_view peek() const { return token_; }
  std::string_view next();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  void skip_past(std::string_view token);
  void skip_line();
  /// The text from `start` to the end of the last token that was taken.
  std::string_view since(const char* start) const { return {start, taken_end_}; }

 private:
  void advance();

  std::string_view rest_, token_;
  const char* taken_end_ = nullptr;
};

}  // namespace simulator
