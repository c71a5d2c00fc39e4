#pragma once

// Each pitfall, and the verdict on its evidence as a pure function.
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/sweep_shape.h"
#include "core/experiments/pitfall.h"
#include "core/findings/make_finding.h"
#include "core/findings/pitfall_kinds.h"

namespace syncscope {

/// One thing, timed the wrong way and the right way.
struct Contrast {
  Size size = 0;
  Summary wrong;
  Summary right;

  /// Both hold only beyond the noise of the two medians.
  bool overstates_by(double factor) const {
    return clearly_above(wrong.bounds(), right.bounds(), factor);
  }
  bool understates_by(double factor) const {
    return clearly_above(right.bounds(), wrong.bounds(), factor);
  }
};

/// The finding of an experiment. Its row's cause is claimed only when the effect was shown.
template <FactName... kGiven>
Finding with_verdict(bool is_shown, std::type_identity_t<KindWith<kGiven...>> kind,
                     NamedFact<kGiven>... given) {
  Finding finding = make_finding<kGiven...>(kind, std::move(given)...);
  if (!is_shown)
    finding = finding_of_kind(pitfall_variant(*kind, kPitfallNotReproduced), finding.facts);
  finding.verdict = is_shown ? Verdict::reproduced : Verdict::not_reproduced;
  return finding;
}

inline Fact count_fact(Size count) {
  return as_quantity(Quantity::count, static_cast<double>(count));
}
inline Fact bandwidth_fact(double bytes, const Summary& time) {
  return as_bandwidth(per_second(bytes, time.median));
}

struct LoopEvidence {
  Size rows = 0;
  std::vector<Duration> host_times;  ///< Of each iteration, with no synchronisation.
  Summary device_time;
  Summary synced_time;
};
Pitfall queue_backpressure();
Finding judge_queue_backpressure(const LoopEvidence& evidence);

struct CopyEvidence {
  Contrast copy;
  Bytes bytes;
  Duration apparent_kernels{};
  Duration kernels{};
};
Pitfall blamed_copy();
Finding judge_blamed_copy(const CopyEvidence& evidence);

struct LaunchAttempt {
  Contrast times;     ///< Unchecked, and corrected.
  std::string error;  ///< Empty when the unchecked launch ran.
  Size untouched = 0;
};
Pitfall failed_launch();
Finding judge_failed_launch(const std::vector<LaunchAttempt>& attempts);

Pitfall launch_bound();
Finding judge_launch_bound(const CurveSet& set);

/// The stages of a first call, in order. The last is the second call.
using Stages = std::vector<std::pair<std::string, Duration>>;
struct ColdEvidence {
  Stages lazy;
  Stages eager;
  Stages cubin;
  Stages ptx;
  std::string ptx_failure;  ///< Why `ptx` is empty.
};
Pitfall cold_start();
Finding judge_cold_start(const ColdEvidence& evidence);

/// Of som-propagate, then som-winner.
using KernelPair = std::array<Duration, 2>;
struct ShotEvidence {
  std::vector<KernelPair> first_shots;  ///< One for each fresh process.
  std::array<Summary, 2> many;
  std::optional<KernelPair> profiler;
};
Pitfall single_shot();
Finding judge_single_shot(const ShotEvidence& evidence);

Pitfall event_overhead();
Finding judge_event_overhead(const Contrast& spin, const Summary& with_synchronisation);

Pitfall wrong_stream();
Finding judge_wrong_stream(const Contrast& spin);

Pitfall hot_cache();
Finding judge_hot_cache(const std::vector<Contrast>& sizes);

Pitfall zero_inputs();
Finding judge_zero_inputs(const Contrast& gemm, const std::optional<Sensors>& on_zeros = {},
                          const std::optional<Sensors>& on_random = {});

Pitfall short_burst();
Finding judge_short_burst(const Contrast& gemm, const std::optional<Sensors>& under_load = {});

Pitfall timed_allocation();
Finding judge_timed_allocation(const Contrast& add);

Pitfall dead_code();
Finding judge_dead_code(const Contrast& loop);

struct AsyncEvidence {
  Contrast call;     ///< Pageable, and pinned: until cudaMemcpyAsync returns,
  Contrast copy;     ///< until the copy is done,
  Contrast overlap;  ///< and until a kernel on another stream is done too.
  Duration kernel{};
};
Pitfall pageable_async();
Finding judge_pageable_async(const AsyncEvidence& evidence);

Pitfall hidden_tf32();
Finding judge_hidden_tf32(const Contrast& gemm, double tf32_error, double fp32_error);

/// How many values came out wrong in each run of racing code, and of its fix.
struct WrongCounts {
  Size values = 0;  ///< In one run.
  std::vector<Size> racing;
  std::vector<Size> fixed;
};
Pitfall host_read_early();
Pitfall host_write_early();
Pitfall stream_race();
Pitfall reused_while_in_use();
Finding judge_wrong_counts(const FindingKind& kind, const WrongCounts& evidence);

/// The FLOP/s of a product of square matrices.
inline double gemm_rate(Size side, const Summary& time) {
  const auto n = static_cast<double>(side);
  return per_second(2 * n * n * n, time.median);
}
inline Fact gemm_rate_fact(Size side, const Summary& time) {
  return as_quantity(Quantity::flop_rate, gemm_rate(side, time));
}

}  // namespace syncscope
