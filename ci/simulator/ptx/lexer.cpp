#include "ptx/lexer.hpp"

#include <algorithm>

#include "stop.hpp"

namespace simulator {
namespace {

bool in_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '.' || c == '%' || c == '$';
}

std::size_t word_length(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size()) {
    if (in_word(text[length])) {
      ++length;
    } else if (text.substr(length, 2) == "::") {
      length += 2;
    } else {
      break;
    }
  }
  return length;
}

std::size_t length_through(std::string_view text, std::string_view end) {
  const std::size_t found = text.find(end, 1);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

}  // namespace

void Lexer::advance() {
  std::size_t length = 0;
  while (!rest_.empty() && length == 0) {
    if (rest_[0] <= ' ') {
      rest_.remove_prefix(1);
    } else if (rest_.starts_with(kPhase)) {
      length = kPhase.size() + word_length(rest_.substr(kPhase.size()));
    } else if (rest_.starts_with("//")) {
      rest_.remove_prefix(length_through(rest_, "\n"));
    } else if (rest_.starts_with("/*")) {
      rest_.remove_prefix(length_through(rest_, "*/"));
    } else if (rest_[0] == '"') {
      length = length_through(rest_, "\"");
    } else {
      length = std::max<std::size_t>(1, word_length(rest_));
    }
  }
  token_ = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

std::string_view Lexer::next() {
  if (done()) stop("the PTX ends too soon");
  const std::string_view token = token_;
  taken_end_ = token.data() + token.size();
  advance();
  return token;
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  next();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token))
    stop("expected \"{}\" in the PTX before \"{}{}\"", token, token_, rest_.substr(0, 60));
}

void Lexer::skip_past(std::string_view token) {
  while (next() != token) continue;
}

void Lexer::skip_line() {
  rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
  advance();
}

}  // namespace simulator
