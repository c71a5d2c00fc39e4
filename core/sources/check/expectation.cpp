#include "core/sources/check/expectation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/model/errors.h"

namespace syncscope {
namespace {

/// So few values are no measure of how large their terms were.
constexpr Size kFewValues = 64;
constexpr std::uint32_t kDraws = 8;

/// Sides of 1 hold no data, so a number matches an array that has only it.
std::vector<Size> true_sides(std::vector<Size> shape) {
  std::erase(shape, 1);
  return shape;
}

double mean_error(const Difference& difference) {
  return difference.errors / std::max(static_cast<double>(difference.count), 1.0);
}

/// What two draws of a random output have in common: how many values agree, how far apart they
/// are, and their mean, their mean size and their zeros.
std::array<double, 5> statistics_of(const Difference& difference, double scale) {
  const double count = std::max(static_cast<double>(difference.count), 1.0);
  return {static_cast<double>(difference.wrong) / count, difference.gaps / count / scale,
          difference.values / count / scale, difference.magnitudes / count / scale,
          difference.zeros / count};
}

}  // namespace

Expectation::Expectation(Side& theirs, ArrayTools& tools, CheckRules rules)
    : theirs_(theirs), tools_(tools), rules_(std::move(rules)) {
  theirs.run(0);
  values_ = theirs.take_outputs();
}

ComparisonRule Expectation::rule_for(std::size_t index) const {
  return {rules_.tolerance.value_or(usual_tolerance(values_[index].digits)),
          scales_.empty() ? 0 : scales_[index], rules_.skips_overflow};
}

std::string Expectation::name_of_output(const Array& ours, std::size_t index) const {
  if (!ours.name.empty()) return ours.name;
  return values_.size() > 1 ? fmt::format("output {}", index + 1) : "its output";
}

std::string Expectation::unlike_type(const Array& ours, std::size_t index) const {
  const Array& theirs = values_[index];
  const std::string name = name_of_output(ours, index);
  const std::string& reference = rules_.reference;
  if (ours.is_converted && !theirs.is_converted)
    return fmt::format(
        "{} is not a plain array, as that of {} is, so reading it could run its work", name,
        reference);
  if (ours.shape && theirs.shape && true_sides(*ours.shape) != true_sides(*theirs.shape))
    return fmt::format("{} has the shape ({}), but that of {} has ({})", name,
                       fmt::join(*ours.shape, ", "), reference, fmt::join(*theirs.shape, ", "));
  if ((theirs.shape && ours.view.count < theirs.view.count) ||
      (ours.shape && theirs.view.count < ours.view.count))
    return fmt::format("{} has {} values, but that of {} has {}", name, ours.view.count, reference,
                       theirs.view.count);
  // A tolerance as loose as the narrower type's own says that its precision is wanted.
  const bool is_narrower = ours.digits > 0 && ours.digits < theirs.digits &&
                           ours.view.scalar != Scalar::f64 &&
                           rules_.tolerance.value_or(0) < usual_tolerance(ours.digits);
  return is_narrower ? fmt::format(
                           "{} has a narrower type than that of {}, with {} significant bits "
                           "instead of {}",
                           name, reference, ours.digits, theirs.digits)
                     : "";
}

Judgement Expectation::judge_directly(const std::vector<Array>& outputs) {
  Judgement judgement{.error = 0};
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const Array& ours = outputs[i];
    if (std::string fault = unlike_type(ours, i); !fault.empty()) return {std::move(fault)};
    const ComparisonRule rule = rule_for(i);
    const Difference difference = tools_.compare(ours, values_[i], rule);
    if (difference.wrong > 0) {
      const Size first = difference.first_wrong;
      return {fmt::format(
          "{} differs from that of {} in {} of {} values; at index {} it is {:.9g} instead of "
          "{:.9g}",
          name_of_output(ours, i), rules_.reference, difference.wrong, difference.count,
          first / ours.lanes, tools_.value_at(ours, first), tools_.value_at(values_[i], first))};
    }
    if (i == 0 || difference.largest > judgement.error)
      judgement = {.error = difference.largest, .tolerance = rule.allowed};
  }
  return judgement;
}

Judgement Expectation::judge(const std::vector<Array>& outputs) {
  Judgement direct = judge_directly(outputs);
  if (direct.fault.empty() || !rules_.may_rerun) return direct;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (!unlike_type(outputs[i], i).empty()) return direct;
  }
  find_scales();
  Judgement judgement{.error = 0};
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const Difference difference = tools_.compare(outputs[i], values_[i], rule_for(i));
    if (difference.wrong > 0 && !is_as_accurate(outputs[i], i)) {
      if (!has_distribution(outputs[i], i)) return direct;
      judgement.error.reset();
    } else if (judgement.error && difference.largest >= judgement.error) {
      judgement = {.error = difference.largest, .tolerance = rule_for(i).allowed};
    }
  }
  return judgement;
}

/// A sum that happens to be near zero shows its usual size when its terms are varied.
void Expectation::find_scales() {
  const auto is_short = [](const Array& one) {
    return one.view.count <= kFewValues && is_real(one.view.scalar);
  };
  if (!scales_.empty() || rules_.tolerance || std::ranges::none_of(values_, is_short)) return;
  scales_.resize(values_.size());
  std::map<std::size_t, Array> inputs;
  for (std::size_t i = 0; i < theirs_.arrays.entries().size(); ++i) {
    const WatchedArrays::Entry& entry = theirs_.entry(i);
    if (entry.use != ArrayUse::overwritten && entry.first.fractions > 0)
      inputs.emplace(i, tools_.copy_of(theirs_.code.open(i)));
  }
  const auto put_back = [&] {
    for (const auto& [index, values] : inputs) theirs_.arrays.write(index, values);
  };
  try {
    for (std::uint32_t seed = 1; seed <= 3 && !inputs.empty(); ++seed) {
      for (const auto& [index, values] : inputs)
        theirs_.arrays.write(index, values, {.jitter = seed});
      theirs_.run(0);
      const std::vector<Array> varied = theirs_.take_outputs();
      for (std::size_t i = 0; i < values_.size(); ++i) {
        const Difference moved =
            is_short(values_[i]) ? tools_.compare(varied[i], values_[i], {}) : Difference{};
        if (moved.count > 0)
          scales_[i] = std::max(scales_[i], moved.gaps / static_cast<double>(moved.count));
      }
    }
  } catch (const PointError& error) {
    put_back();
    if (error.ends_run()) throw;
    return;
  }
  put_back();
}

const std::vector<Array>& Expectation::values_in_double() {
  if (in_double_) return *in_double_;
  std::vector<Array>& exact = in_double_.emplace();
  const auto is_narrow = [](const Array& one) { return one.digits > 0 && one.digits < 53; };
  if (!rules_.may_rerun || std::ranges::none_of(values_, is_narrow)) return exact;
  theirs_.arrays.restore();
  std::optional<ValuesInDouble> all;
  try {
    all = theirs_.code.run_in_double(0);
  } catch (const PointError& error) {
    if (error.ends_run()) throw;
  }
  for (std::size_t i = 0; all && i < values_.size(); ++i) {
    const auto [is_result, index] = theirs_.places[i];
    const std::vector<Array>& among = is_result ? all->results : all->arrays;
    // One that is far from the reference was computed from something else.
    if (index >= among.size() || among[index].view.count != values_[i].view.count ||
        (is_narrow(values_[i]) && among[index].view.scalar != Scalar::f64) ||
        mean_error(tools_.compare(values_[i], among[index], rule_for(i))) > 0.1)
      break;
    exact.push_back(tools_.copy_of(among[index]));
  }
  if (exact.size() < values_.size()) exact.clear();
  theirs_.arrays.restore();
  return exact;
}

std::optional<ErrorsInDouble> Expectation::errors_in_double(const std::vector<Array>& outputs) {
  const std::vector<Array>& exact = values_in_double();
  std::optional<ErrorsInDouble> errors;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    if (!is_real(exact[i].view.scalar)) continue;
    const double ours = tools_.compare(outputs[i], exact[i], rule_for(i)).largest;
    const double theirs = tools_.compare(values_[i], exact[i], rule_for(i)).largest;
    if (!std::isfinite(ours + theirs)) return std::nullopt;
    const ErrorsInDouble before = errors.value_or(ErrorsInDouble{});
    errors = {std::max(before.candidate, ours), std::max(before.reference, theirs)};
  }
  return errors;
}

bool Expectation::is_as_accurate(const Array& ours, std::size_t index) {
  // Another order of rounding can be a few times worse, and a narrower type is many times.
  constexpr double kSlack = 3;
  if (rules_.tolerance || values_in_double().empty()) return false;
  const Array& exact = values_in_double()[index];
  const Difference our = tools_.compare(ours, exact, rule_for(index));
  const Difference their = tools_.compare(values_[index], exact, rule_for(index));
  return our.wrong == 0 || (std::isfinite(our.largest) && our.largest <= kSlack * their.largest &&
                            mean_error(our) <= kSlack * mean_error(their));
}

const std::vector<std::vector<Difference>>& Expectation::draws() {
  if (draws_) return *draws_;
  std::vector<std::vector<Difference>>& all = draws_.emplace(values_.size());
  const auto differs = [](const std::vector<Difference>& some) { return some.back().wrong > 0; };
  const auto draw = [&](std::uint32_t seed) {
    theirs_.run(seed);
    const std::vector<Array> outputs = theirs_.outputs();
    for (std::size_t i = 0; i < values_.size(); ++i)
      all[i].push_back(tools_.compare(outputs[i], values_[i], rule_for(i)));
    theirs_.arrays.restore();
    return std::ranges::any_of(all, differs);
  };
  // One that differs for the same seed keeps state, which is no distribution.
  const bool keeps_state = draw(0);
  for (std::vector<Difference>& some : all) some.clear();
  bool is_random = false;
  for (std::uint32_t seed = 1; !keeps_state && seed <= kDraws && (is_random || seed <= 2); ++seed)
    is_random = draw(seed) || is_random;
  return all;
}

bool Expectation::has_distribution(const Array& ours, std::size_t index) {
  const std::vector<Difference>& others = draws()[index];
  if (std::ranges::all_of(others, [](const Difference& one) { return one.wrong == 0; }))
    return false;
  const auto count = static_cast<double>(others.front().count);
  const double scale = std::max(others.front().magnitudes / count, 1e-300);
  const auto actual = statistics_of(tools_.compare(ours, values_[index], rule_for(index)), scale);
  for (std::size_t k = 0; k < actual.size(); ++k) {
    double mean = 0;
    double squares = 0;
    for (const Difference& other : others) mean += statistics_of(other, scale).at(k) / kDraws;
    for (const Difference& other : others)
      squares += std::pow(statistics_of(other, scale).at(k) - mean, 2);
    // So few draws give only a rough deviation, and a right candidate is judged many times.
    const double allowed =
        12 * std::sqrt(squares / (kDraws - 1)) + 0.005 + 2 / std::max(count, 16.0);
    if (!(std::abs(actual.at(k) - mean) <= allowed)) return false;
  }
  return true;
}

bool Expectation::accepts_as_new(const std::vector<Array>& old, std::optional<std::size_t> only) {
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (i != only.value_or(i)) continue;
    const bool is_near = old[i].view.count == values_[i].view.count &&
                         tools_.compare(old[i], values_[i], rule_for(i)).wrong == 0;
    if (!is_near && !(draws_ && has_distribution(old[i], i))) return false;
  }
  return true;
}

}  // namespace syncscope
