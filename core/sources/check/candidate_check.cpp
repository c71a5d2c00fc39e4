#include "core/sources/check/candidate_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/model/format.h"

namespace syncscope {
namespace {

struct ReferenceError : PointError {
  explicit ReferenceError(const PointError& error) : PointError(error) {}
};

template <class Action>
auto as_reference(const Matchup& matchup, const Action& action) try {
  const Watchdog::Step step(matchup.watchdog, "in its reference " + matchup.rules.reference);
  return action();
} catch (const PointError& error) {
  if (error.status() == Status::cancelled) throw;
  const std::string note =
      fmt::format("its reference {} failed: {}", matchup.rules.reference, error.what());
  throw ReferenceError(error.status() == Status::wrong_result ? PointError(Status::failed, note)
                                                              : error.with_note(note));
}

CheckStep step_of(Aspect aspect, StepResult otherwise, const std::string& objection) {
  return {aspect, objection.empty() ? StepResult::passed : otherwise, objection};
}

}  // namespace

CandidateCheck::CandidateCheck(Matchup matchup, ArrayTools& tools, Instance& ours,
                               const ArrayUses* our_uses, const ArrayUses* their_uses)
    : matchup_(std::move(matchup)),
      tools_(tools),
      reference_(as_reference(matchup_, [&] { return matchup_.make_theirs(0); })),
      theirs_(as_reference(matchup_, [&] { return Side(*reference_, tools, their_uses); })),
      ours_(ours, tools, our_uses) {
  may_keep_state_ = matchup_.rules.may_rerun = their_uses == nullptr;
  pair_arrays();
  match_outputs(ours_, theirs_, pairs_, matchup_.is_ours_kernel && matchup_.is_theirs_kernel,
                matchup_.rules.reference);
}

void CandidateCheck::pair_arrays() {
  if (matchup_.is_ours_kernel && matchup_.is_theirs_kernel) {
    pairs_ = matchup_.kernel_pairs;
    return;
  }
  if (matchup_.is_ours_kernel) {
    pairs_ = pair_buffers(ours_, theirs_);
    for (const auto& [i, j] : pairs_) ours_.arrays.write(i, theirs_.code.open(j));
    has_taken_values_ = true;
    return;
  }
  if (matchup_.is_theirs_kernel) {
    for (const auto& [j, i] : pair_buffers(theirs_, ours_)) pairs_[i] = j;
  } else {
    pairs_ = pair_arguments(ours_, theirs_);
  }
  // So the inputs need no seed.
  for (const auto& [i, j] : pairs_) {
    if (ours_.entry(i).first.hash != theirs_.entry(j).first.hash)
      theirs_.arrays.write(j, ours_.code.open(i));
  }
  if (pairs_.empty()) pairs_ = pair_by_values(ours_, theirs_);
}

Expectation CandidateCheck::expect(bool skips_overflow) {
  CheckRules rules = matchup_.rules;
  rules.skips_overflow = skips_overflow;
  return as_reference(matchup_, [&] { return Expectation(theirs_, tools_, rules); });
}

std::vector<Array> CandidateCheck::run_ours() {
  if (matchup_.rules.may_rerun) unwritten_ = ours_.code.poison_results(true);
  ours_.run(0);
  return ours_.take_outputs();
}

void CandidateCheck::require_right(Expectation& expected, const std::vector<Array>& outputs,
                                   std::string_view when) {
  if (may_keep_state_ && !expected.judge_directly(outputs).fault.empty())
    require_no_state(expected);
  const Judgement judgement = expected.judge(outputs);
  if (judgement.fault.empty()) {
    if (least_exact_.error && (!judgement.error || judgement.error >= least_exact_.error))
      least_exact_ = judgement;
    return;
  }
  // Then the two were never given the same inputs.
  if (!matchup_.rules.may_rerun && pairs_.empty())
    throw PointError(Status::failed,
                     fmt::format("it cannot be checked, because {} gives different outputs each "
                                 "time it is created; seed its inputs",
                                 matchup_.rules.reference));
  throw PointError(Status::wrong_result, join({std::string(when), judgement.fault}, ", "));
}

/// Throws if the reference gives other outputs for the same inputs when it runs again, or as a new
/// instance.
void CandidateCheck::require_no_state(Expectation& expected) {
  // The timed calls of a random candidate would each ask again.
  if (expected_ && &expected == &*expected_ && std::exchange(is_first_stateless_, true)) return;
  const bool has_state = as_reference(matchup_, [&] {
    theirs_.run(0);
    if (!expected.judge_directly(theirs_.take_outputs()).fault.empty()) return true;
    const std::unique_ptr<Instance> instance = matchup_.make_theirs(0);
    const ArrayUses uses = their_uses();
    Side fresh(*instance, tools_, &uses);
    if (fresh.arrays.entries().size() != uses.each.size()) return true;
    for (std::size_t j = 0; j < uses.each.size(); ++j) {
      const bool is_shared = std::ranges::count(pairs_, j, &ArrayPairs::value_type::second) > 0;
      if ((is_shared || theirs_.entry(j).original) &&
          fresh.entry(j).first.hash != theirs_.entry(j).first.hash)
        fresh.arrays.write(j, theirs_.code.open(j));
    }
    fresh.places = theirs_.places;
    fresh.run(0);
    return !expected.judge_directly(fresh.take_outputs()).fault.empty();
  });
  if (has_state) throw KeepsState();
}

void CandidateCheck::check_one_run() {
  const std::vector<Array> outputs = run_ours();
  require_right(expected_.emplace(expect()), outputs, {});
}

void CandidateCheck::poison() {
  ours_.code.poison_results(false);
  ours_.arrays.restore();
  ours_.arrays.poison_overwritten();
  tools_.wait();
}

void CandidateCheck::check_timed_launch() {
  if (expected_ && !expected_->judge_directly(ours_.outputs()).fault.empty())
    require_right(*expected_, ours_.take_outputs(), "in a timed call");
}

/// On the values that both now have. False if the reference gives what it gave before, or fails.
bool CandidateCheck::responds_rightly() {
  // The candidate runs first, so that the right outputs are nowhere in memory.
  std::vector<Array> outputs;
  std::optional<PointError> failure;
  try {
    outputs = run_ours();
  } catch (const PointError& error) {
    if (error.ends_run()) throw;
    failure = error.with_note(fmt::format("on new values in the same buffers: {}", error.what()));
  }
  try {
    Expectation fresh = expect();
    if (failure) throw PointError(*failure);
    const std::vector<Array>& old = expected_ ? expected_->values() : outputs;
    const bool is_stale = expected_ && expected_->judge_directly(outputs).fault.empty();
    require_right(fresh, outputs,
                  is_stale ? "it keeps its old result when its inputs get new values"
                           : "on new values in the same buffers");
    for (std::size_t k = 0; k < ours_.places.size(); ++k) {
      if (ours_.places[k].is_result && std::ranges::count(unwritten_, ours_.places[k].index) > 0 &&
          !fresh.accepts_as_new(old, k))
        throw PointError(Status::wrong_result,
                         "some of its calls return an earlier call's output, and do not write it");
    }
    return !fresh.accepts_as_new(old);
  } catch (const ReferenceError& error) {
    if (error.ends_run()) throw;
    return false;
  }
}

/// The user's own values are the best, since they are sure to be valid.
bool CandidateCheck::responds_to_another_seed(InputVariation& variation) {
  const bool is_ours = matchup_.is_theirs_kernel && !matchup_.is_ours_kernel;
  std::unique_ptr<Instance> twin =
      is_ours ? matchup_.make_ours(1)
              : as_reference(matchup_, [&] { return matchup_.make_theirs(1); });
  if (!variation.renew(*twin, is_ours)) return false;
  if (variation.fixed_inputs().empty() || is_ours) twin.reset();
  try {
    return responds_rightly();
  } catch (const KeepsState&) {
    throw;
  } catch (const PointError& error) {
    if (error.status() != Status::wrong_result || !twin || !variation.renew_the_rest(*twin)) throw;
    return responds_rightly();
  }
}

/// In a long sum of positive terms, the rounding of the inputs averages out to below the tolerance.
void CandidateCheck::require_whole_inputs(InputVariation& variation) try {
  // Only then is its error more than the rounding of float32, and the tolerance that of float32.
  if (matchup_.rules.tolerance || least_exact_.tolerance != usual_tolerance(24) ||
      least_exact_.error.value_or(0) < 2e-6 || !variation.can_scale() ||
      !variation.transform({.is_above_tf32 = true}))
    return;
  const std::vector<Array> outputs = run_ours();
  Expectation fresh = expect();
  require_right(fresh, outputs, "on values that show a rounding of its inputs to TF32 or less");
} catch (const ReferenceError& error) {
  if (error.ends_run()) throw;
}

/// A cache that compares the values themselves is always right, but the timed calls only hit it.
void CandidateCheck::require_no_memory(InputVariation& variation) try {
  // On the host, the branch predictor learns an input too.
  const double factor = variation.are_scalable_on_device() ? 1.25 : 2;
  constexpr Duration kNoise{10};
  std::array<Duration, 2> times{};
  for (std::uint32_t seed = 100; seed < 106; ++seed) {
    for (Duration& time : times) {
      if (!variation.transform({.jitter = seed})) return;
      time = host_time_of(tools_.device(), [&] {
        ours_.code.run(std::nullopt);
        tools_.wait();
      });
      ours_.arrays.restore();
    }
    if (times[0] < times[1] * factor + kNoise) return;
  }
  throw PointError(Status::wrong_result,
                   fmt::format("it remembers results: a call takes {} on new values, and {} when "
                               "they repeat, as they do in the timed calls",
                               format_duration(times[0]), format_duration(times[1])));
} catch (const PointError& error) {
  // Made-up values may be outside its domain.
  if (error.ends_run() || error.status() == Status::wrong_result) throw;
}

/// Empty if its outputs look like data.
std::string CandidateCheck::why_vacuous() {
  bool has_finite = false;
  bool is_constant = true;
  for (const Array& output : expected_ ? expected_->values() : std::vector<Array>()) {
    const ArrayStats stats = tools_.survey(output);
    has_finite = has_finite || stats.finite > 0;
    is_constant = is_constant && output.view.count > 1 && stats.is_constant();
  }
  if (!has_finite) return "none of the reference's outputs is a finite number";
  return is_constant ? "the reference's outputs all have the same value" : "";
}

CheckStep CandidateCheck::check_new_values() {
  const auto unproven = [&](const std::string& otherwise) {
    if (matchup_.is_captured)
      return CheckStep{Aspect::new_values, StepResult::not_checked,
                       "no floating-point input was found that changes the outputs"};
    const std::string vacuous = why_vacuous();
    return CheckStep{Aspect::new_values, StepResult::failed, vacuous.empty() ? otherwise : vacuous};
  };
  InputVariation variation(ours_, theirs_, pairs_, tools_);
  if (!variation.is_possible() && !variation.fixed_inputs().empty())
    return unproven("it refers to no array that has the values of " +
                    format_list(variation.fixed_inputs()) + ", so it could not be given new ones");
  if (!variation.is_possible()) {
    constexpr const char* kNoInputs = "no array was found among its inputs";
    // Plain Python may well compute from n alone.
    const bool is_plain = !matchup_.is_ours_kernel && why_vacuous().empty() &&
                          std::ranges::none_of(theirs_.first_results, &Array::is_on_device);
    return is_plain ? CheckStep{Aspect::new_values, StepResult::not_checked, kNoInputs}
                    : unproven(kNoInputs);
  }
  bool responds = !matchup_.is_captured && responds_to_another_seed(variation);
  for (const Transform& how : {Transform{.jitter = 2}, Transform{.factor = 0.75}})
    responds = responds || (variation.transform(how) && responds_rightly());
  // A loss in bfloat16 hardly moves for smaller inputs. Larger ones may leave a domain, so are
  // last.
  responds = responds || (variation.can_scale() && !theirs_.code.asserts_on_inputs() &&
                          variation.transform({.factor = 4}) && responds_rightly());
  if (!responds) return unproven("the reference's outputs do not change with its inputs");
  require_whole_inputs(variation);
  require_no_memory(variation);
  return {Aspect::new_values};
}

void CandidateCheck::add_side_effects(OutputCheck& check) {
  std::vector<std::string> changed;
  for (const auto& [i, j] : pairs_) {
    const WatchedArrays::Entry& our = ours_.entry(i);
    if (theirs_.entry(j).use != ArrayUse::read || our.use == ArrayUse::overwritten ||
        our.array.is_output)
      continue;
    if (our.use == ArrayUse::updated ? !our.first.is_constant() : !ours_.arrays.is_intact(i))
      changed.push_back(our.array.name);
  }
  if (!pairs_.empty())
    check.steps.push_back(step_of(Aspect::inputs_kept, StepResult::failed, format_list(changed)));
  if (matchup_.is_ours_kernel) return;
  const std::map<std::string, std::string> usual = theirs_.code.changed_settings();
  std::vector<std::string> settings;
  for (const auto& [name, value] : ours_.code.changed_settings()) {
    if (!usual.contains(name) || usual.at(name) != value) settings.push_back(name);
  }
  check.steps.push_back(step_of(Aspect::settings_kept, StepResult::failed, format_list(settings)));
}

OutputCheck CandidateCheck::finish() {
  OutputCheck check{.reference = matchup_.rules.reference};
  ours_.arrays.restore();
  add_side_effects(check);
  const std::vector<std::string> fixed =
      InputVariation(ours_, theirs_, pairs_, tools_).fixed_inputs();
  if (check.steps.emplace_back(check_new_values()).result == StepResult::passed && !fixed.empty())
    check.steps.push_back({Aspect::all_inputs, StepResult::not_checked,
                           "it holds " + format_list(fixed) + " in another form, or not at all"});
  check.steps.push_back(step_of(Aspect::timed_calls, StepResult::not_checked,
                                matchup_.rules.may_rerun ? "" : KeepsState().what()));
  if (matchup_.is_captured)
    check.steps.push_back(
        {Aspect::odd_size, StepResult::not_checked, "a capture holds one launch"});
  check.error = least_exact_.error;
  check.tolerance = least_exact_.tolerance;
  return check;
}

CheckStep CandidateCheck::try_double_precision(std::optional<ErrorsInDouble>& errors) {
  if (expected_) errors = expected_->errors_in_double(run_ours());
  if (!least_exact_.error) errors.reset();
  return {Aspect::double_precision, errors ? StepResult::passed : StepResult::not_checked};
}

CheckStep CandidateCheck::try_scaled(Aspect aspect, double factor,
                                     const std::function<void()>& before_ours) {
  const auto untried = [&](const char* why) {
    return CheckStep{aspect, StepResult::not_checked, why};
  };
  InputVariation variation(ours_, theirs_, pairs_, tools_);
  if (!variation.can_scale())
    return untried("it shares no floating-point input with the reference");
  if (theirs_.code.asserts_on_inputs())
    return untried("the reference asserts on its inputs' range");
  // Two signs cancel in a product, so one input is also negated alone.
  for (const bool only_first : {true, false}) {
    if (only_first && (factor > 0 || variation.count_scalable() < 2)) continue;
    variation.transform({.factor = factor}, only_first);
    try {
      Expectation fresh = expect(true);
      if (std::ranges::none_of(fresh.values(),
                               [&](const Array& one) { return tools_.survey(one).finite > 0; }))
        return untried("the reference gives no finite number for them");
      before_ours();
      require_right(fresh, run_ours(), {});
    } catch (const KeepsState& error) {
      return untried(error.what());
    } catch (const ReferenceError& error) {
      if (error.ends_run()) throw;
      return untried("the reference fails on them");
    } catch (const PointError& error) {
      if (error.ends_run()) throw;
      return {aspect, StepResult::failed, error.what()};
    }
  }
  return {aspect};
}

}  // namespace syncscope
