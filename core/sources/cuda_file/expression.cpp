#include "core/sources/cuda_file/expression.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/model/errors.h"
#include "core/sources/cuda_file/cpp_text.h"

namespace syncscope {
namespace {

using Step = Expression::Step;

struct ExpressionName {
  std::string_view name;
  KnownNames from;
  double (*read)(const ExpressionValues&);
};

constexpr std::array<ExpressionName, 9> kExpressionNames{{
    {"n", KnownNames::n, [](const auto& v) { return v.n; }},
    {"block", KnownNames::block,
     [](const auto& v) { return v.block[0] * v.block[1] * v.block[2]; }},
    {"block.x", KnownNames::block, [](const auto& v) { return v.block[0]; }},
    {"block.y", KnownNames::block, [](const auto& v) { return v.block[1]; }},
    {"block.z", KnownNames::block, [](const auto& v) { return v.block[2]; }},
    {"grid", KnownNames::grid, [](const auto& v) { return v.grid[0] * v.grid[1] * v.grid[2]; }},
    {"grid.x", KnownNames::grid, [](const auto& v) { return v.grid[0]; }},
    {"grid.y", KnownNames::grid, [](const auto& v) { return v.grid[1]; }},
    {"grid.z", KnownNames::grid, [](const auto& v) { return v.grid[2]; }},
}};

struct ExpressionCall {
  std::string_view name;
  int operands;
  double (*apply)(double, double);
};

constexpr std::array<ExpressionCall, 13> kExpressionCalls{{
    {"+", 2, [](double a, double b) { return a + b; }},
    {"-", 2, [](double a, double b) { return a - b; }},
    {"*", 2, [](double a, double b) { return a * b; }},
    {"/", 2, [](double a, double b) { return a / b; }},
    {"%", 2, [](double a, double b) { return std::fmod(a, b); }},
    {"^", 2, [](double a, double b) { return std::pow(a, b); }},
    {"~", 1, [](double a, double) { return -a; }},
    {"ceil", 1, [](double a, double) { return std::ceil(a); }},
    {"floor", 1, [](double a, double) { return std::floor(a); }},
    {"sqrt", 1, [](double a, double) { return std::sqrt(a); }},
    {"log2", 1, [](double a, double) { return std::log2(a); }},
    {"min", 2, [](double a, double b) { return std::min(a, b); }},
    {"max", 2, [](double a, double b) { return std::max(a, b); }},
}};

class ExpressionParser {
 public:
  ExpressionParser(std::string_view text, std::string_view field, KnownNames known)
      : text_(text), field_(field), known_(known) {}

  std::vector<Step> parse() {
    if (text_.size() > kLongestExpression) {
      throw InputError(fmt::format("{}: an expression may have up to {} characters.", field_,
                                   kLongestExpression));
    }
    sum();
    if (skip_spaces(); at_ < text_.size()) fail("expected an operator");
    return steps_;
  }

 private:
  [[noreturn]] void fail(std::string_view what) const {
    throw InputError(
        fmt::format("{}: {} at position {} of {}.", field_, what, at_ + 1, in_quotes(text_)));
  }

  void skip_spaces() { at_ = std::min(text_.find_first_not_of(" \t", at_), text_.size()); }

  /// The next character if it is one of these, and otherwise nothing.
  std::string_view take(std::string_view any) {
    skip_spaces();
    if (at_ == text_.size() || any.find(text_[at_]) == std::string_view::npos) return {};
    return text_.substr(at_++, 1);
  }

  void expect(std::string_view mark) {
    if (take(mark).empty()) fail("expected " + in_quotes(mark));
  }

  std::string_view take_word() {
    const std::size_t start = at_;
    while (at_ < text_.size() && (is_word_character(text_[at_]) || text_[at_] == '.')) ++at_;
    return text_.substr(start, at_ - start);
  }

  void call(std::string_view name) {
    const auto* const found = std::ranges::find(kExpressionCalls, name, &ExpressionCall::name);
    steps_.push_back(
        {Step::Kind::call, 0, static_cast<std::size_t>(found - kExpressionCalls.begin())});
  }

  void sum() {
    product();
    for (std::string_view sign; !(sign = take("+-")).empty(); call(sign)) product();
  }

  void product() {
    power();
    for (std::string_view sign; !(sign = take("*/%")).empty(); call(sign)) power();
  }

  void power() {
    if (++depth_ > kDeepestExpression)
      fail(fmt::format("it nests more than {} deep", kDeepestExpression));
    if (!take("-").empty()) {
      power();
      call("~");
    } else if (operand(); !take("^").empty()) {
      power();
      call("^");
    }
    --depth_;
  }

  void operand() {
    if (!take("(").empty()) {
      sum();
      return expect(")");
    }
    const char next = at_ < text_.size() ? text_[at_] : '\0';
    if ((next >= '0' && next <= '9') || next == '.') return number();
    if (!is_word_character(next)) fail("expected a number or a name");
    const std::string_view word = take_word();
    const auto* const function = std::ranges::find(kExpressionCalls, word, &ExpressionCall::name);
    if (function == kExpressionCalls.end()) return name(word);
    expect("(");
    for (int i = 0; i < function->operands; ++i) {
      if (i > 0) expect(",");
      sum();
    }
    expect(")");
    call(word);
  }

  void number() {
    double value = 0;
    const auto [end, error] = std::from_chars(&text_[at_], text_.data() + text_.size(), value);
    if (error != std::errc{}) fail("expected a number of a usual size");
    const std::size_t suffix_at = at_ = static_cast<std::size_t>(end - text_.data());
    const std::string suffix = lower_case(take_word());
    for (double factor = 1; const std::string unit : {"k", "m", "g"}) {
      factor *= 1024;
      if (suffix == unit || suffix == unit + "i")
        return steps_.push_back({.number = value * factor});
    }
    if (!suffix.empty() && suffix != "f") {
      at_ = suffix_at;
      fail("expected an operator, or K, M or G,");
    }
    steps_.push_back({.number = value});
  }

  void name(std::string_view word) {
    std::vector<std::string> valid;
    for (std::size_t i = 0; i < kExpressionNames.size(); ++i) {
      if (kExpressionNames[i].from > known_) continue;
      if (kExpressionNames[i].name == word) return steps_.push_back({Step::Kind::name, 0, i});
      valid.emplace_back(kExpressionNames[i].name);
    }
    reject_name(field_, word, valid);
  }

  std::string_view text_;
  std::string_view field_;
  KnownNames known_;
  std::size_t at_ = 0;
  int depth_ = 0;
  std::vector<Step> steps_;
};

}  // namespace

Expression::Expression(std::string_view text, std::string_view field, KnownNames known)
    : text_(trimmed(text)), field_(field), steps_(ExpressionParser(text_, field, known).parse()) {}

double Expression::value(const ExpressionValues& values) const {
  std::vector<double> stack;
  for (const Step& step : steps_) {
    if (step.kind == Step::Kind::call) {
      const ExpressionCall& call = kExpressionCalls.at(step.index);
      const double last = stack.back();
      if (call.operands == 2) stack.pop_back();
      stack.back() = call.apply(stack.back(), last);
    } else {
      stack.push_back(step.kind == Step::Kind::number
                          ? step.number
                          : kExpressionNames.at(step.index).read(values));
    }
    if (!std::isfinite(stack.back())) {
      throw InputError(
          fmt::format("{}: {} has no finite value at n = {}.", field_, in_quotes(text_), values.n));
    }
  }
  return stack.back();
}

double Expression::whole(const ExpressionValues& values, double least, double most) const {
  const double real = value(values);
  // 0.29 * 100 is whole, though its double falls just short.
  const double nearest = std::round(real);
  const double result =
      std::abs(real - nearest) < 1e-12 * std::min(std::abs(real), 1e3) ? nearest : std::floor(real);
  if (result >= least && result <= most) return result;
  throw InputError(fmt::format("{}: {} is {} at n = {}, and must be from {:.0f} to {:.0f}.", field_,
                               in_quotes(text_), real, values.n, least, most));
}

}  // namespace syncscope
