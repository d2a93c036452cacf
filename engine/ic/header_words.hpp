#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace parallax::io {

/// A line of a table's header as words, numbers and signs, the same whether it was written in
/// plain text, LaTeX or Unicode. All brackets are round, and lengths have their short names.
class HeaderWords {
 public:
  struct Word {
    std::string text;  ///< In lower case.
    std::optional<double> number{};
    bool capital = false;
    bool joined = false;     ///< No blank stands before it.
    bool subscript = false;  ///< An underscore stands before it.
  };

  explicit HeaderWords(std::string line);

  [[nodiscard]] int size() const { return static_cast<int>(words_.size()); }

  /// An empty word beyond either end.
  const Word& operator[](int at) const { return at >= 0 && at < size() ? words_[at] : nothing_; }

  /// The words from `first` to `last`, for a message.
  [[nodiscard]] std::string quote(int first, int last) const;

  [[nodiscard]] bool is(int at, std::initializer_list<std::string_view> any) const;

  /// The first place from `at` on whose word is not in `any`.
  [[nodiscard]] int after(int at, std::initializer_list<std::string_view> any) const;

  /// The place behind the bracket that closes the one at `at`.
  [[nodiscard]] int after_brackets(int at) const;

  /// Reads ^3, ^(-1) or the -1 of Mpc-1, and moves `at` behind it. It is 1 if there is none.
  double exponent(int& at) const;

 private:
  std::vector<Word> words_;
  Word nothing_;
};

/// A product of powers of one length and of h, such as h/Mpc or (h^-1 Mpc)^3.
struct LengthPower {
  double length = 0, h = 0;  ///< The exponents.
  double mpc = 1;            ///< The unit of length, in Mpc.
  int end = 0;               ///< The place after its last word.

  /// Reads the longest such product that begins at `at`. Its exponents are 0 if there is none.
  static LengthPower read(const HeaderWords& words, int at);
};

}  // namespace parallax::io
