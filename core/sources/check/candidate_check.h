#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/device/watchdog.h"
#include "core/model/errors.h"
#include "core/model/output_check.h"
#include "core/sources/check/expectation.h"
#include "core/sources/check/variation.h"

namespace syncscope {

/// Makes an instance of one case that has not run yet. The seed decides its random inputs.
using MakeInstance = std::function<std::unique_ptr<Instance>(std::uint32_t seed)>;

/// Who is compared with whom in one case.
struct Matchup {
  MakeInstance make_ours;
  MakeInstance make_theirs;
  CheckRules rules;
  bool is_ours_kernel = false;
  bool is_theirs_kernel = false;
  Watchdog* watchdog = nullptr;
  ArrayPairs kernel_pairs;  ///< If both are.
  /// The inputs are a program's own, so no seed gives others, and the outputs are known to matter.
  bool is_captured = false;
};

/// The reference's outputs may depend on how often it has run, so that it cannot judge a later
/// call.
struct KeepsState : PointError {
  KeepsState() : PointError(Status::failed, "the reference's outputs vary from call to call") {}
};

/// A candidate's instance beside one of its reference, on the same inputs. This is the one check of
/// kernels, host functions and callables. Its calls throw `wrong-result`, or `failed` where the two
/// cannot be compared.
class CandidateCheck {
 public:
  /// With both `our_uses` and `their_uses`, the two only ever run in step with each other.
  CandidateCheck(Matchup matchup, ArrayTools& tools, Instance& ours,
                 const ArrayUses* our_uses = nullptr, const ArrayUses* their_uses = nullptr);

  /// Whether the candidate's arrays now hold the reference's values in place of their own.
  bool has_taken_values() const { return has_taken_values_; }
  ArrayUses our_uses() const { return ours_.arrays.uses(); }
  ArrayUses their_uses() const { return theirs_.arrays.uses(); }

  /// What varies in the reference is rounding, as with atomics, so KeepsState is thrown no more.
  void allow_noise() { may_keep_state_ = false; }

  void check_one_run();
  /// Before a timed launch, and after it.
  void poison();
  void check_timed_launch();
  /// Checks it on new values, and for what else it changed.
  OutputCheck finish();

  // These follow check_one_run.
  CheckStep try_double_precision(std::optional<ErrorsInDouble>& errors);
  /// `before_ours` is called between the reference's run and the candidate's.
  CheckStep try_scaled(Aspect aspect, double factor, const std::function<void()>& before_ours);

 private:
  void pair_arrays();
  Expectation expect(bool skips_overflow = false);
  std::vector<Array> run_ours();
  void require_right(Expectation& expected, const std::vector<Array>& outputs,
                     std::string_view when);
  void require_no_state(Expectation& expected);
  CheckStep check_new_values();
  bool responds_rightly();
  bool responds_to_another_seed(InputVariation& variation);
  void require_whole_inputs(InputVariation& variation);
  void require_no_memory(InputVariation& variation);
  std::string why_vacuous();
  void add_side_effects(OutputCheck& check);

  Matchup matchup_;
  ArrayTools& tools_;
  std::unique_ptr<Instance> reference_;
  Side theirs_;
  Side ours_;
  ArrayPairs pairs_;
  bool has_taken_values_ = false;
  bool may_keep_state_ = true;
  bool is_first_stateless_ = false;
  std::optional<Expectation> expected_;
  std::vector<std::size_t> unwritten_;  ///< Results that it returns without writing them.
  Judgement least_exact_{.error = 0};
};

}  // namespace syncscope
