#include "core/model/expression.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/scalar.h"
#include "core/model/words.h"

namespace syncscope {
namespace {

using Step = Expression::Step;

struct ExpressionCall {
  std::string_view name;
  int operands;
  double (*apply)(double, double);
};

constexpr std::array<ExpressionCall, 22> kExpressionCalls{{
    {"||", 2, [](double a, double b) -> double { return a != 0 || b != 0; }},
    {"&&", 2, [](double a, double b) -> double { return a != 0 && b != 0; }},
    {"!", 1, [](double a, double) -> double { return a == 0; }},
    {"==", 2, [](double a, double b) -> double { return a == b; }},
    {"!=", 2, [](double a, double b) -> double { return a != b; }},
    {"<=", 2, [](double a, double b) -> double { return a <= b; }},
    {">=", 2, [](double a, double b) -> double { return a >= b; }},
    {"<", 2, [](double a, double b) -> double { return a < b; }},
    {">", 2, [](double a, double b) -> double { return a > b; }},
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

/// One side can settle "and" or "or", so that "K != 0 && M % K == 0" has a value at K = 0.
double apply_call(const ExpressionCall& call, double a, double b) {
  if (!std::isnan(a) && !std::isnan(b)) {
    // An infinity is one that was written, and never an overflow or a division by zero.
    const double result = call.apply(a, b);
    return std::isinf(result) && std::isfinite(a) && std::isfinite(b) ? NAN : result;
  }
  const double known = std::isnan(a) ? b : a;
  if (call.name == "&&" && known == 0) return 0;
  return call.name == "||" && std::isfinite(known) && known != 0 ? 1 : NAN;
}

double operand_at(const Step& step, const Coordinates& at) {
  if (step.kind == Step::Kind::number) return step.value.number();
  const auto found = at.find(step.name);
  if (found == at.end()) return NAN;
  if (step.kind == Step::Kind::is_word) return found->second == step.value ? 1 : 0;
  if (step.kind == Step::Kind::name) return found->second.number();
  const std::optional<NumberType> type = number_type(found->second.text());
  return type ? static_cast<double>(size_of(type->scalar) * type->lanes) : NAN;
}

class ExpressionParser {
 public:
  ExpressionParser(std::string_view text, std::string_view field, const Vocabulary& known)
      : text_(text), field_(field), known_(known) {}

  std::vector<Step> parse() {
    if (text_.size() > kLongestExpression) {
      throw InputError(fmt::format("{}: an expression may have up to {} characters.", field_,
                                   kLongestExpression));
    }
    either();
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

  /// Whether a sign of several characters, or a whole word, comes next.
  bool take_sign(std::string_view sign) {
    skip_spaces();
    const std::string_view rest = text_.substr(at_);
    if (!rest.starts_with(sign) || (is_word_character(sign[0]) && rest.size() > sign.size() &&
                                    is_word_character(rest[sign.size()])))
      return false;
    at_ += sign.size();
    return true;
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
    steps_.push_back({.kind = Step::Kind::call,
                      .call = static_cast<std::size_t>(found - kExpressionCalls.begin())});
  }

  void either() {
    for (both(); take_sign("||") || take_sign("or"); call("||")) both();
  }

  void both() {
    for (negation(); take_sign("&&") || take_sign("and"); call("&&")) negation();
  }

  void negation() {
    int count = 0;
    while (take_sign("!") || take_sign("not")) ++count;
    comparison();
    for (; count > 0; --count) call("!");
  }

  void comparison() {
    sum();
    for (const std::string_view sign : {"==", "!=", "<=", ">=", "<", ">"}) {
      if (!take_sign(sign)) continue;
      sum();
      call(sign);
      // C and Python read "1 < K < 8" in different ways.
      if (!take("<>=").empty()) fail("join two comparisons with &&,");
      return;
    }
    if (!take("=").empty()) fail("write == to compare,");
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
      either();
      return expect(")");
    }
    if (!take("{").empty()) {
      const std::string_view word = take_word();
      expect("}");
      return name(word);
    }
    const char next = at_ < text_.size() ? text_[at_] : '\0';
    if ((next >= '0' && next <= '9') || next == '.') return number();
    if (!is_word_character(next)) fail("expected a number or a name");
    const std::string_view word = take_word();
    if (word == "sizeof") return size_of_type();
    if (word == "inf" && !known_.contains("inf"))
      return steps_.push_back({.value = std::numeric_limits<double>::infinity()});
    const auto* const function = std::ranges::find(kExpressionCalls, word, &ExpressionCall::name);
    if (function == kExpressionCalls.end()) return name(word);
    expect("(");
    for (int i = 0; i < function->operands; ++i) {
      if (i > 0) expect(",");
      either();
    }
    expect(")");
    call(word);
  }

  void number() {
    double value = 0;
    const auto [end, error] = std::from_chars(&text_[at_], text_.data() + text_.size(), value);
    if (error != std::errc{}) fail("expected a number of a usual size");
    const std::string_view digits(&text_[at_], end);
    if (value >= 0x1p53 && digits.find_first_not_of("0123456789") == std::string_view::npos &&
        fmt::format("{:.0f}", value) != digits)
      fail("expected a whole number up to 2^53, since a larger one would be rounded,");
    const std::size_t suffix_at = at_ = static_cast<std::size_t>(end - text_.data());
    const std::string suffix = lower_case(take_word());
    for (double factor = 1; const std::string unit : {"k", "m", "g"}) {
      factor *= 1024;
      if (suffix == unit || suffix == unit + "i")
        return steps_.push_back({.value = std::isinf(value * factor) ? NAN : value * factor});
    }
    if (!suffix.empty() && suffix != "f") {
      at_ = suffix_at;
      fail("expected an operator, or K, M or G,");
    }
    steps_.push_back({.value = value});
  }

  const std::vector<Value>& values_of(const std::string& word) const {
    if (const auto found = known_.find(word); found != known_.end()) return found->second;
    std::vector<std::string> valid;
    for (const auto& [name, values] : known_) valid.push_back(name);
    reject_name(field_, word, valid);
  }

  void name(std::string_view word) {
    const std::string axis(word);
    const std::vector<Value>& values = values_of(axis);
    if (std::ranges::all_of(values, &Value::is_number))
      return steps_.push_back({.kind = Step::Kind::name, .name = axis});
    const bool differs = take_sign("!=");
    if (!differs && !take_sign("=="))
      fail(fmt::format("{0} is an axis of words, so write sizeof({0}) or {0} == {1},", axis,
                       values[0].text()));
    steps_.push_back({Step::Kind::is_word, word_among(values), axis});
    if (differs) call("!");
  }

  Value word_among(const std::vector<Value>& values) {
    const std::string_view quote = take("\"'");
    const std::size_t start = at_;
    at_ = std::min(text_.find_first_of(quote.empty() ? " \t&|)" : quote, at_), text_.size());
    const std::string_view word = text_.substr(start, at_ - start);
    if (!quote.empty()) expect(quote);
    std::vector<std::string> valid;
    for (const Value& value : values) {
      if (valid.emplace_back(value.text()) == word) return value;
    }
    reject_name(field_, word, valid);
  }

  /// Of a type, or of the one that an axis names.
  void size_of_type() {
    expect("(");
    const bool is_braced = !take("{").empty();
    const std::string word(take_word());
    if (is_braced) expect("}");
    expect(")");
    const bool is_type = !known_.contains(word) && number_type(word);
    for (const Value& value : is_type ? std::vector<Value>() : values_of(word)) {
      if (!number_type(value.text()))
        fail(fmt::format("the size of {} is not known,", in_quotes(value.text())));
    }
    const Step step{.kind = Step::Kind::size_of, .name = word};
    steps_.push_back(is_type ? Step{.value = operand_at(step, {{word, word}})} : step);
  }

  std::string_view text_;
  std::string_view field_;
  const Vocabulary& known_;
  std::size_t at_ = 0;
  int depth_ = 0;
  std::vector<Step> steps_;
};

}  // namespace

Coordinates example_of(const Vocabulary& vocabulary) {
  Coordinates example;
  for (const auto& [name, values] : vocabulary) example[name] = values.front();
  return example;
}

bool is_reserved_word(std::string_view name) {
  return std::ranges::count(kExpressionCalls, name, &ExpressionCall::name) > 0 || name == "and" ||
         name == "or" || name == "not" || name == "sizeof";
}

Expression::Expression(std::string_view text, std::string_view field, const Vocabulary& known)
    : text_(trimmed(text)), field_(field), steps_(ExpressionParser(text_, field, known).parse()) {
  for (const Step& step : steps_) {
    if (!step.name.empty()) names_.insert(step.name);
  }
}

double Expression::evaluate(const Coordinates& at) const {
  std::vector<double> stack;
  stack.reserve(steps_.size());
  for (const Step& step : steps_) {
    if (step.kind != Step::Kind::call) {
      stack.push_back(operand_at(step, at));
      continue;
    }
    const ExpressionCall& call = kExpressionCalls.at(step.call);
    const double last = stack.back();
    if (call.operands == 2) stack.pop_back();
    stack.back() = apply_call(call, stack.back(), last);
  }
  return stack.back();
}

std::string Expression::place_in(const Coordinates& at) const {
  std::vector<std::string> parts;
  for (const std::string& name : names_) {
    if (at.contains(name)) parts.push_back(name + " = " + at.at(name).text());
  }
  return parts.empty() ? "" : " at " + join(parts, ", ");
}

double Expression::value(const Coordinates& at) const {
  if (const double result = evaluate(at); !std::isnan(result)) return result;
  throw InputError(
      fmt::format("{}: {} has no finite value{}.", field_, in_quotes(text_), place_in(at)));
}

bool Expression::may_hold(const Coordinates& at) const {
  const bool is_whole =
      std::ranges::all_of(names_, [&](const std::string& name) { return at.contains(name); });
  return (is_whole ? value(at) : evaluate(at)) != 0;
}

double Expression::whole(const Coordinates& at, double least, double most) const {
  const double real = value(at);
  // 0.29 * 100 is whole, though its double falls just short.
  const double nearest = std::round(real);
  const double result =
      std::abs(real - nearest) < 1e-12 * std::min(std::abs(real), 1e3) ? nearest : std::floor(real);
  if (result >= least && result <= most) return result;
  throw InputError(fmt::format("{}: {} is {}{}, and must be from {:.0f} to {:.0f}.", field_,
                               in_quotes(text_), real, place_in(at), least, most));
}

}  // namespace syncscope
