#include "core/sources/cuda_file/declarations.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/names.h"
#include "core/model/source_pieces.h"
#include "core/model/symbols.h"
#include "core/model/words.h"

namespace syncscope {
namespace {

using Tokens = std::vector<std::string_view>;

/// Words and single marks, without literals and directives.
class SourceTokens {
 public:
  explicit SourceTokens(std::string_view text) : text_(text) {}

  /// Empty at the end.
  std::string_view next() {
    while (at_ < text_.size()) {
      const std::size_t start = at_;
      const char c = text_[at_++];
      if (is_word_character(c)) {
        const bool is_number = c >= '0' && c <= '9';
        while (is_word_character(peek()) || (is_number && peek() == '\'')) ++at_;
        if (peek() != '"' || text_[at_ - 1] != 'R') return text_.substr(start, at_ - start);
        skip_raw_literal();
      } else if (c == '#') {
        read_directive();
      } else if (c == '"' || c == '\'') {
        while (at_ < text_.size() && peek() != c && peek() != '\n') at_ += peek() == '\\' ? 2 : 1;
        ++at_;
      } else if (c > ' ') {
        return text_.substr(start, 1);
      }
    }
    return {};
  }

  bool in_library() const {
    return is_system_header_ || (!toolkit_.empty() && file_.starts_with(toolkit_));
  }

 private:
  char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  void skip_raw_literal() {
    const std::string end =
        ")" + std::string(text_.substr(at_ + 1, text_.find('(', at_) - at_ - 1)) + "\"";
    at_ = std::min(text_.find(end, at_), text_.size()) + end.size();
  }

  void read_directive() {
    const std::string_view line = text_.substr(at_, text_.find('\n', at_) - at_);
    at_ += line.size();
    const std::size_t open = line.find('"');
    if (open == std::string_view::npos || line.starts_with("pragma")) return;
    file_ = line.substr(open + 1, line.rfind('"') - open - 1);
    is_system_header_ = line.find('3', line.rfind('"')) != std::string_view::npos;
    if (toolkit_.empty() && file_.ends_with("/cuda_runtime.h"))
      toolkit_ = file_.substr(0, file_.rfind('/') + 1);
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::string_view file_;
  std::string_view toolkit_;
  bool is_system_header_ = false;
};

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// The index after the bracket that closes the one at `open`.
std::size_t after_brackets(const Tokens& tokens, std::size_t open, std::string_view close) {
  std::size_t at = open;
  for (int depth = 0; at < tokens.size() && (depth > 0 || at == open); ++at)
    depth += static_cast<int>(tokens[at] == tokens[open]) - static_cast<int>(tokens[at] == close);
  return at;
}

Tokens without_attributes(const Tokens& tokens) {
  Tokens rest;
  for (std::size_t at = 0; at < tokens.size();) {
    if (tokens[at] == "__attribute__" || tokens[at] == "__attribute") {
      at = after_brackets(tokens, at + 1, ")");
    } else if (tokens[at].starts_with("__restrict")) {
      ++at;
    } else {
      rest.push_back(tokens[at++]);
    }
  }
  return rest;
}

std::string spelt(Tokens::const_iterator first, Tokens::const_iterator last) {
  std::string text;
  for (; first != last; ++first) {
    const bool follows_type =
        !text.empty() && (is_word_character(text.back()) || text.back() == '*');
    text.append(follows_type && is_word_character(first->front()) ? " " : "") += *first;
  }
  return text;
}

KernelParameter read_parameter(std::string_view text) {
  text = text.substr(0, text.find('='));
  // In "float (*rows)[4]" the name comes before the extents.
  std::size_t end = std::min(text.find('[', text.rfind('>') + 1), text.size());
  while (end > 0 && text[end - 1] == ')') --end;
  std::size_t start = end;
  while (start > 0 && is_word_character(text[start - 1])) --start;
  const auto is_qualifier = [](std::string_view word) {
    return is_among(word, {"const", "volatile", "struct", "class", "enum", "typename"});
  };
  const std::string_view before = text.substr(0, start);
  const std::string_view name = text.substr(start, end - start);
  if (before.ends_with(':') || std::ranges::all_of(words_in(before), is_qualifier) ||
      is_among(name, {"const", "int", "char", "short", "long", "unsigned", "double"}))
    return {.type = std::string(text)};
  return {std::string(name), std::string(trimmed(before)) + std::string(text.substr(end))};
}

std::vector<KernelParameter> read_template_parameters(const std::string& list) {
  std::vector<KernelParameter> parameters;
  for (const std::string_view text : split_outside_brackets(list)) {
    KernelParameter& parameter = parameters.emplace_back(read_parameter(text));
    if (const std::size_t sign = text.find('='); sign != std::string_view::npos)
      parameter.preset = text.substr(sign + 1);
  }
  return parameters;
}

/// `statement` runs up to the body or the semicolon.
KernelDeclaration read_declaration(const Tokens& statement, std::vector<std::string> scopes) {
  const Tokens tokens = without_attributes(statement);
  KernelDeclaration declaration;
  const auto from = [&](std::size_t index) { return tokens.begin() + static_cast<long>(index); };
  std::size_t name_end = 0;
  std::size_t at = 0;
  while (at < tokens.size() && tokens[at] != "(") {
    if (tokens[at] != "<") {
      name_end = ++at;
      continue;
    }
    const std::size_t open = std::exchange(at, after_brackets(tokens, at, ">"));
    if (open == 0 || tokens[open - 1] != "template" || at <= open + 2) continue;
    declaration.is_template = true;
    declaration.template_parameters = read_template_parameters(spelt(from(open + 1), from(at - 1)));
  }
  if (name_end == 0 || at == tokens.size()) return declaration;
  std::size_t name_start = name_end - 1;
  while (name_start >= 3 && tokens[name_start - 1] == ":") name_start -= 3;
  scopes.push_back(spelt(from(name_start), from(name_end)));
  declaration.name = join(scopes, "::");
  const std::string list =
      spelt(from(at + 1), from(std::max(after_brackets(tokens, at, ")") - 1, at + 1)));
  if (list == "void") return declaration;
  for (const std::string_view parameter : split_outside_brackets(list))
    declaration.parameters.push_back(read_parameter(parameter));
  return declaration;
}

bool has_attribute(const Tokens& statement, std::string_view name) {
  const std::array<std::string_view, 5> mark{"(", "(", name, ")", ")"};
  return std::search(statement.begin(), statement.end(), mark.begin(), mark.end()) !=
         statement.end();
}

bool declares_a_host_function(const Tokens& statement) {
  const Tokens tokens = without_attributes(statement);
  const auto open = std::ranges::find(tokens, "(");
  const auto is_something_else = [](std::string_view word) {
    return word == "operator" || word == "typedef" || word == "using";
  };
  return open != tokens.end() && open - tokens.begin() >= 2 && open[-1] != "=" &&
         std::none_of(tokens.begin(), open, is_something_else) &&
         (!has_attribute(statement, "device") || has_attribute(statement, "host"));
}

void read_constants(const Tokens& statement, std::map<std::string, std::string>& constants) {
  Tokens tokens = without_attributes(statement);
  std::erase_if(tokens, [](std::string_view word) { return word == "static" || word == "extern"; });
  const std::string text = spelt(tokens.begin(), tokens.end());
  std::string type;
  for (const std::string_view one : split_outside_brackets(text)) {
    const KernelParameter read = read_parameter(type + " " + std::string(one));
    type = read.type.substr(0, read.type.find('['));
    constants[read.name] = type;
  }
}

/// Those that start as zero: "int count = 0" or "static float *a, *b". An object of a class may set
/// itself up.
void read_globals(const Tokens& statement, std::set<std::string>& globals) {
  const auto is_other = [](std::string_view word) {
    return is_among(word, {"(", "<", ":", "[", "typedef", "using", "struct", "class", "enum",
                           "union", "extern", "namespace"});
  };
  if (statement.size() < 2 || std::ranges::any_of(statement, is_other)) return;
  const std::string text = spelt(statement.begin(), statement.end());
  for (const std::string_view one : split(text, ',')) {
    const std::vector<std::string_view> sides = split(one, '=');
    const auto words = words_in(sides.front());
    if (!words.empty() &&
        (sides.size() == 1 || is_among(sides[1], {"0", "nullptr", "__null", "false"})))
      globals.emplace(words.back());
  }
}

void note_assignments(const Tokens& statement, std::set<std::string_view>& assigned) {
  const auto at = [&](std::size_t i) { return i < statement.size() ? statement[i] : ""; };
  for (std::size_t i = 0; i < statement.size(); ++i) {
    const bool is_set = (at(i + 1) == "=" && at(i + 2) != "=") || at(i + 1) == "." ||
                        (is_among(at(i + 1), {"+", "-"}) && is_among(at(i + 2), {"+", "-", "="}));
    if (is_set || (at(i - 1) == "&" && at(i - 2) != "&")) assigned.insert(statement[i]);
  }
}

/// The name of the namespace that a brace after this statement opens; empty for any other brace.
std::string scope_opened_by(const Tokens& statement) {
  if (std::ranges::count(statement, "namespace") == 0) return {};
  const Tokens tokens = without_attributes(statement);
  const auto keyword = std::ranges::find(tokens, "namespace");
  return keyword == tokens.end() ? "" : spelt(keyword + 1, tokens.end());
}

class DeclarationReader {
 public:
  explicit DeclarationReader(std::string_view text) : tokens_(text) {}

  Declarations read() {
    for (std::string_view token; !(token = tokens_.next()).empty();) {
      const char mark = token.front();
      if (in_function_ && is_word_character(mark)) found_.functions.back().mentions.insert(token);
      if (mark == ';' || mark == '{' || mark == '}') {
        end_statement(mark);
      } else {
        may_be_kernel_ = may_be_kernel_ || (mark == 'g' && token == "global");
        statement_.push_back(token);
      }
    }
    return std::move(found_);
  }

 private:
  bool keep(std::vector<KernelDeclaration>& list, char mark) {
    KernelDeclaration declaration = read_declaration(statement_, scopes_);
    declaration.is_from_library = tokens_.in_library();
    declaration.has_body = mark == '{';
    if (declaration.name.empty()) return false;
    list.push_back(std::move(declaration));
    return true;
  }

  void end_statement(char mark) {
    const bool is_users = depth_ == 0 && !tokens_.in_library();
    if (in_function_) note_assignments(statement_, found_.functions.back().assigns);
    if (is_users && mark == ';') read_globals(statement_, found_.globals);
    if (std::exchange(may_be_kernel_, false) && has_attribute(statement_, "global")) {
      keep(found_.kernels, mark);
    } else if (is_users && has_attribute(statement_, "constant")) {
      read_constants(statement_, found_.constants);
    } else if (is_users && declares_a_host_function(statement_)) {
      in_function_ = keep(found_.functions, mark) && mark == '{';
    }
    if (mark == '{') {
      // A literal is no token, so `extern "C" {` is one word.
      const bool is_open =
          statement_ == Tokens{"extern"} || std::ranges::count(statement_, "namespace") > 0;
      depth_ += depth_ > 0 || !is_open ? 1 : 0;
      scopes_.push_back(scope_opened_by(statement_));
    } else if (mark == '}' && !scopes_.empty()) {
      depth_ = std::max(depth_ - 1, 0);
      in_function_ = in_function_ && depth_ > 0;
      scopes_.pop_back();
    }
    statement_.clear();
  }

  SourceTokens tokens_;
  Declarations found_;
  std::vector<std::string> scopes_;
  Tokens statement_;
  int depth_ = 0;  ///< Of the braces that are not a namespace's.
  bool may_be_kernel_ = false;
  bool in_function_ = false;
};

/// What preprocessing would leave, as far as that can be told without the headers.
std::string as_if_preprocessed(const std::string& source) {
  std::string text;
  for (const SourcePiece& piece : source_pieces(source, SourceLanguage::cpp))
    text += piece.kind == SourcePiece::Kind::code ? piece.text : " ";
  for (const char* continued : {"\\\r\n", "\\\n"}) text = replaced_everywhere(text, continued, " ");
  for (const char* word : {"global", "device", "host"})
    text = replaced_everywhere(text, fmt::format("__{}__", word),
                               fmt::format("__attribute__(({}))", word));
  return text;
}

}  // namespace

Declarations read_declarations(std::string_view preprocessed) {
  return DeclarationReader(preprocessed).read();
}

std::optional<KernelInfo> host_function_in(const KernelSource& source, std::string_view name,
                                           const SourceTexts& shipped) try {
  for (const auto& [path, source_text] : shipped.empty() ? gather_sources(source) : shipped) {
    if (is_python_file(path)) continue;
    const std::string text = as_if_preprocessed(source_text);
    for (const KernelDeclaration& one : read_declarations(text).functions) {
      if (bare_name(one.name) == bare_name(name))
        return KernelInfo{.name = std::string(name),
                          .symbol = one.name,
                          .parameters = one.parameters,
                          .is_host = true,
                          .is_declared_only = true};
    }
  }
  return std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

std::vector<KernelParameter> template_parameters_in(const KernelSource& source,
                                                    std::string_view name) try {
  for (const auto& [path, source_text] : gather_sources(source)) {
    const std::string text = as_if_preprocessed(source_text);
    const Declarations all = read_declarations(text);
    for (const auto* list : {&all.kernels, &all.functions}) {
      for (const KernelDeclaration& one : *list) {
        if (one.is_template && bare_name(one.name) == bare_name(name))
          return one.template_parameters;
      }
    }
  }
  return {};
} catch (const InputError&) {
  return {};
}

}  // namespace syncscope
