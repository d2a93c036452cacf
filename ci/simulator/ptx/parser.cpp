#include "ptx/parser.hpp"

#include <bit>
#include <cctype>
#include <cstring>
#include <string>

#include "ptx/lexer.hpp"
#include "stop.hpp"

namespace simulator {
namespace {

Argument parse_number(std::string_view word, bool negative) {
  const std::string text(word);
  const int prefix = text.size() > 2 && text[0] == '0' ? std::tolower(text[1]) : 0;
  if (prefix == 'f' || prefix == 'd') {
    const std::uint64_t sign = std::uint64_t{negative} << (prefix == 'f' ? 31 : 63);
    return {.kind = prefix == 'f' ? Argument::Kind::kFloat : Argument::Kind::kDouble,
            .bits = std::stoull(text.substr(2), nullptr, 16) ^ sign};
  }
  if (text.find('.') != std::string::npos) {
    return {.kind = Argument::Kind::kDouble,
            .bits = std::bit_cast<std::uint64_t>((negative ? -1 : 1) * std::stod(text))};
  }
  const std::uint64_t value =
      prefix == 'b' ? std::stoull(text.substr(2), nullptr, 2) : std::stoull(text, nullptr, 0);
  return {.kind = Argument::Kind::kInteger, .bits = negative ? -value : value};
}

Argument parse_argument(Lexer& lexer);

Argument parse_list(Lexer& lexer, std::string_view close) {
  Argument list{.kind = Argument::Kind::kList};
  while (!lexer.accept(close)) {
    list.items.push_back(parse_argument(lexer));
    lexer.accept(",");
  }
  return list;
}

Argument parse_argument(Lexer& lexer) {
  if (lexer.accept("{")) return parse_list(lexer, "}");
  if (lexer.accept("(")) return parse_list(lexer, ")");
  if (lexer.accept("[")) {
    Argument address = parse_argument(lexer);
    address.kind = Argument::Kind::kAddress;
    lexer.skip_past("]");
    return address;
  }
  const bool negated = lexer.accept("!"), negative = lexer.accept("-");
  const std::string_view word = lexer.next();
  if (std::isdigit(word[0]) != 0) return parse_number(word, negative);
  if (word == "WARP_SZ") return {.kind = Argument::Kind::kInteger, .bits = 32};

  Argument argument{.name = word, .negated = negated};
  if (word == "generic" && lexer.accept("(")) argument = parse_list(lexer, ")").items.at(0);
  if (lexer.accept("+") || lexer.peek() == "-") argument.bits = parse_argument(lexer).bits;
  if (lexer.accept("|"))
    return {.kind = Argument::Kind::kList, .items = {argument, parse_argument(lexer)}};
  return argument;
}

std::size_t parse_size(Lexer& lexer) { return parse_number(lexer.next(), false).bits; }

/// The directives before a variable's name.
Variable parse_attributes(Lexer& lexer) {
  Variable variable{.alignment = 0};
  std::size_t elements = 1;
  bool pointer = false;  // What follows .ptr describes the memory pointed to.
  while (lexer.peek().starts_with('.')) {
    const std::string_view word = lexer.next().substr(1);
    if (word == "align") {
      const std::size_t alignment = parse_size(lexer);
      if (!pointer) variable.alignment = alignment;
    } else if (word == "ptr") {
      pointer = true;
    } else if (word == "v2" || word == "v4") {
      elements = word[1] - '0';
    } else if (const auto type = type_named(word)) {
      variable.type = *type;
    } else if (const auto space = space_named(word); space && !pointer) {
      variable.space = *space;
    }
  }
  variable.bytes = variable.type.bytes * elements;
  if (variable.alignment == 0) variable.alignment = std::max<std::size_t>(1, variable.bytes);
  return variable;
}

Variable parse_variable(Lexer& lexer) {
  Variable variable = parse_attributes(lexer);
  variable.name = lexer.next();
  while (lexer.accept("[")) {
    variable.bytes *= lexer.peek() == "]" ? 0 : parse_size(lexer);
    lexer.expect("]");
  }
  if (lexer.accept("=")) {
    const Argument value = parse_argument(lexer);
    variable.initial = value.kind == Argument::Kind::kList ? value.items : std::vector{value};
    variable.bytes = std::max(variable.bytes, variable.initial.size() * variable.type.bytes);
  }
  return variable;
}

std::vector<Variable> parse_parameters(Lexer& lexer) {
  std::vector<Variable> parameters;
  if (!lexer.accept("(")) return parameters;
  while (!lexer.accept(")")) {
    parameters.push_back(parse_variable(lexer));
    lexer.accept(",");
  }
  return parameters;
}

void parse_registers(Lexer& lexer, std::vector<Statement>& body) {
  Variable variable = parse_attributes(lexer);
  do {
    variable.name = lexer.next();
    const bool numbered = lexer.accept("<");
    if (numbered) lexer.skip_past(">");
    body.push_back(
        {.kind = Statement::Kind::kRegister, .variable = variable, .numbered = numbered});
  } while (lexer.accept(","));
  lexer.expect(";");
}

Statement parse_label_or_instruction(Lexer& lexer) {
  const char* start = lexer.peek().data();
  Statement statement;
  if (lexer.accept("@")) statement.guard = parse_argument(lexer);
  statement.name = lexer.next();
  if (lexer.accept(":")) {
    statement.kind = Statement::Kind::kLabel;
  } else {
    statement.arguments = parse_list(lexer, ";").items;
  }
  statement.text = lexer.since(start);
  return statement;
}

void parse_statement(Lexer& lexer, std::vector<Statement>& body) {
  const std::string_view word = lexer.peek();
  if (word.starts_with(Lexer::kPhase)) {
    body.push_back(
        {.kind = Statement::Kind::kPhase, .name = lexer.next().substr(Lexer::kPhase.size())});
  } else if (lexer.accept("{")) {
    body.push_back({.kind = Statement::Kind::kOpenScope});
  } else if (lexer.accept("}")) {
    body.push_back({.kind = Statement::Kind::kCloseScope});
  } else if (word == ".reg" || word.starts_with(".reg.")) {
    parse_registers(lexer, body);
  } else if (word == ".loc") {
    lexer.skip_line();
  } else if (word == ".pragma" || word == ".callprototype" || word == ".branchtargets") {
    lexer.skip_past(";");
  } else if (word.starts_with('.')) {
    body.push_back({.kind = Statement::Kind::kVariable, .variable = parse_variable(lexer)});
    lexer.expect(";");
  } else if (!lexer.accept(";")) {
    body.push_back(parse_label_or_instruction(lexer));
  }
}

/// Removes the first function from `text`, and returns it. For speed it only matches braces.
std::string_view take_function(std::string_view& text) {
  std::size_t end = text.find_first_of("{;");
  if (end == std::string_view::npos) stop("a function in the PTX has no body");
  for (int depth = text[end++] == '{'; depth > 0 && end < text.size(); ++end)
    depth += static_cast<int>(text[end] == '{') - static_cast<int>(text[end] == '}');
  const std::string_view function = text.substr(0, end);
  text.remove_prefix(end);
  return function;
}

}  // namespace

std::optional<Type> type_named(std::string_view word) {
  if (word == "pred") return Type{'p', 4};
  if (word.empty() || std::string_view("busf").find(word[0]) == std::string_view::npos) return {};
  const std::string_view bits = word.substr(1);
  if (bits == "32") return Type{word[0], 4};
  if (bits == "64") return Type{word[0], 8};
  if (word[0] != 'f' && bits == "16") return Type{word[0], 2};
  if (word[0] != 'f' && bits == "8") return Type{word[0], 1};
  return {};
}

std::optional<Space> space_named(std::string_view word) {
  if (word == "global" || word == "const") return Space::kGlobal;
  if (word == "shared" || word == "shared::cta") return Space::kShared;
  if (word == "local") return Space::kLocal;
  if (word == "param" || word == "param::entry" || word == "param::func") return Space::kParameter;
  return {};
}

Outline parse_outline(std::string_view module) {
  Outline outline;
  for (Lexer lexer(module); !lexer.done();) {
    const std::string_view word = lexer.peek();
    if (word == ".entry" || word == ".func") {
      lexer.next();
      std::string_view rest(lexer.peek().begin(), module.end());
      parse_parameters(lexer);
      const std::string_view function = take_function(rest);
      if (function.ends_with('}')) outline.functions[lexer.peek()] = function;
      lexer = Lexer(rest);
    } else if (lexer.accept(".target")) {
      outline.architecture = std::stoi(std::string(lexer.next().substr(std::strlen("sm_"))));
    } else if (word.starts_with('.') && space_named(word.substr(1))) {
      outline.variables.push_back(parse_variable(lexer));
    } else {
      lexer.next();
    }
  }
  return outline;
}

Function parse_function(std::string_view text) {
  Lexer lexer(text);
  Function function;
  function.results = parse_parameters(lexer);
  lexer.next();
  function.parameters = parse_parameters(lexer);
  while (lexer.peek() != "{") {
    const std::string_view word = lexer.next();
    if (word != ".maxntid" && word != ".reqntid") continue;
    function.max_threads = parse_size(lexer);
    while (lexer.accept(",")) function.max_threads *= parse_size(lexer);
  }
  while (!lexer.done()) parse_statement(lexer, function.body);
  return function;
}

}  // namespace simulator
