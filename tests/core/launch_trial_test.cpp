#include <algorithm>
#include <numeric>

#include "core/analysis/conclude.h"
#include "core/io/csv.h"
#include "core/report/headline.h"
#include "core/report/report.h"
#include "core/sources/cuda_file/kernel_workload.h"
#include "core/sources/cuda_file/trial/sensitivity.h"
#include "core/timers/rig.h"
#include "tests/support/matchers.h"
#include "tests/support/user_kernels.h"

namespace syncscope {
namespace {

/// One thread of a pretend kernel (float* out, const float* in, int n, int C).
struct PretendThread {
  float* out;
  const float* in;
  int n;
  int channels;
  int i;
  int y;
  int threads;
};

class LaunchTrials : public testing::Test {
 protected:
  using Body = std::function<void(const PretendThread&)>;

  static KernelInfo kernel_named(const std::string& name) {
    return kernel_with({"float* out", "float const* in", "int n", "int C"}, name);
  }

  std::shared_ptr<KernelWorkload> pretend(const Body& body, const KernelChoice& choice = {},
                                          KernelInfo kernel = kernel_named("k")) {
    kernel.symbol += std::to_string(run.start.workloads.size());
    pretend_bodies()[kernel.symbol] = [body](const LaunchShape& shape, void** values) {
      PretendThread thread{*static_cast<float**>(values[0]), *static_cast<float**>(values[1]),
                           *static_cast<int*>(values[2]), *static_cast<int*>(values[3])};
      thread.threads = static_cast<int>(shape.grid[0] * shape.block[0]);
      for (thread.y = 0; thread.y < static_cast<int>(shape.grid[1] * shape.block[1]); ++thread.y) {
        for (thread.i = 0; thread.i < thread.threads; ++thread.i) body(thread);
      }
    };
    KernelInstances instances;
    instances.built.try_emplace({}, choice, std::make_shared<CompiledFile>(), kernel);
    auto workload = std::make_shared<KernelWorkload>(
        WorkloadInfo{
            .name = kernel.symbol, .title = kernel.symbol, .choice = run.start.workloads.size()},
        choice, std::move(instances));
    run.start.workloads.push_back(workload->info());
    run.start.plan.kernels.push_back(choice);
    return workload;
  }

  /// The point's note, and what the trial showed.
  std::pair<std::string, TrialResult> tried(const KernelWorkload& workload, Size size = 8192) {
    const Subject subject{workload, at_size(size)};
    try {
      run.points.push_back(
          rig.measure(rig.prepare_and_check(subject), find_timer("synced"), {.count = 3}));
      return {"", run.trial_results.back()};
    } catch (const PointError& error) {
      return {error.what(), {}};
    }
  }

  std::string verdict_on(const Body& body, const KernelInfo& kernel = kernel_named("k"),
                         Size size = 8192) {
    const auto [failure, seen] = tried(*pretend(body, {}, kernel), size);
    return failure + seen.doubt + seen.fix;
  }  /// The grid that is timed in place of the guess. Empty if the guess was kept, or is in doubt.
  std::string corrected_grid(const Body& body, const KernelInfo& kernel = kernel_named("k"),
                             Size size = 8192) {
    const auto workload = pretend(body, {}, kernel);
    const TrialResult seen = tried(*workload, size).second;
    if (seen.fix.empty() || seen.launch != Launch::guessed) return {};
    return format_extents(workload->launch_at(at_size(size)).shape.grid);
  }

  std::vector<std::string> finding_ids() const { return ids_of(derived_findings(run)); }

  static void copies(const PretendThread& t) {
    if (t.i < t.n) t.out[t.i] = t.in[t.i];
  }
  static void copies_in_part(const PretendThread& t) {
    if (t.i < t.n / 8) t.out[8L * t.i] = t.in[8L * t.i];
  }

  PretendGpuBackend backend;
  std::unique_ptr<Device> device = backend.open(backend.survey().devices.front());
  RunData run;
  Rig rig{
      *device, backend.catalogue(), [this](Record record) { run.apply(std::move(record)); }, {}};
};

TEST(GuessSensitivity, OnlyATimeThatHangsOnAGuessIsInDoubt) {
  const auto probe_with = [](const std::function<double(const Variation&)>& time,
                             bool writes_as_much = true) {
    const LaunchShape shape{{64, 1, 1}, {256, 1, 1}};
    return LaunchProbe{shape, Duration{time({shape})},
                       [time](const Variation& one) { return Duration{time(one)}; },
                       [writes_as_much](const LaunchShape&) { return writes_as_much; }};
  };
  const auto by_block = [](const Variation& one) { return one.shape.block[0] * 1.0; };
  EXPECT_THAT(doubt_of_block(probe_with(by_block), 1024), HasSubstr("with 128"));
  EXPECT_EQ(doubt_of_block(probe_with(by_block, false), 1024), "");
  EXPECT_EQ(doubt_of_block(
                probe_with([&](const Variation& one) { return 300 + by_block(one) / 4; }), 1024),
            "");

  Slot slot;
  slot.argument.key = "x";
  const auto doubt_where = [&](FillKind kind, double time) {
    return doubt_of_values(probe_with([=](const Variation& one) {
                             return !one.poisons.empty() &&
                                            one.poisons[0].fill.value_or(ElementFill{}).kind == kind
                                        ? time
                                        : 100;
                           }),
                           {slot}, {{0, 10}})
        .evidence;
  };
  EXPECT_THAT(doubt_where(FillKind::sorted, 400), HasSubstr("on sorted ones"));
  EXPECT_THAT(doubt_where(FillKind::constant, 20), HasSubstr("on zeros"));
  EXPECT_EQ(doubt_where(FillKind::constant, 400), "") << "a slow path for 0/0";
  EXPECT_EQ(doubt_where(FillKind::range, 80), "");
}

TEST_F(LaunchTrials, TheHeadlineSaysWhenInputsAreMadeUp) {
  const auto workload = pretend(copies);
  EXPECT_EQ(made_up_sentence(run), "");
  tried(*workload);
  EXPECT_THAT(report_of(run).headline, testing::EndsWith("The inputs are made up."));
  run.start.workloads.push_back({.name = "vector-add"});
  EXPECT_EQ(made_up_sentence(run), "The inputs of k0 are made up.");
}

TEST_F(LaunchTrials, ARightGuessGetsNoWarningAndNoFix) {
  EXPECT_EQ(verdict_on(copies), "");
  EXPECT_EQ(verdict_on([](const PretendThread& t) {
              if (t.i < t.n) t.out[0] += t.in[t.i];
            }),
            "")
      << "a sum";
  EXPECT_EQ(verdict_on([](const PretendThread& t) {
              if (t.i < t.n) t.out[0] = std::max(t.i == 0 ? -9.0F : t.out[0], t.in[t.i]);
            }),
            "")
      << "a maximum";
  EXPECT_EQ(verdict_on([](const PretendThread& t) {
              t.out[t.i / 256] =
                  (t.i % 256 == 0 ? 0 : t.out[t.i / 256]) + (t.i < t.n ? t.in[t.i] : 0);
            }),
            "")
      << "a sum for each block";
  EXPECT_EQ(verdict_on([](const PretendThread& t) {
              if (t.i < t.n) t.out[t.i] = std::max(t.out[t.i], 0.0F);
            }),
            "")
      << "a ReLU in place";
  EXPECT_EQ(verdict_on([](const PretendThread& t) {
              if (t.i < t.n) t.out[t.i] = t.in[t.i] + static_cast<float>(t.channels);
            }),
            "")
      << "a value that is no count";
  KernelInfo strides = kernel_named("k");
  strides.reads_grid_size = true;
  EXPECT_EQ(verdict_on(
                [](const PretendThread& t) {
                  for (int i = t.i; i < t.n; i += t.threads) t.out[i] = t.in[i];
                },
                strides),
            "");
  EXPECT_THAT(finding_ids(), Not(Contains("launch-doubtful")));
}

TEST_F(LaunchTrials, AGridThatIsPlainlyTooSmallOrTooLargeIsFixed) {
  const auto warp_a_value = [](const PretendThread& t) {
    if (t.i / 32 < t.n) t.out[t.i / 32] = t.in[t.i / 32];
  };
  EXPECT_EQ(corrected_grid(warp_a_value), "1024");
  const auto four_a_thread = [](const PretendThread& t) {
    for (int i = 4 * t.i; i < std::min(4 * t.i + 4, t.n); ++i) t.out[i] = t.in[i];
  };
  EXPECT_EQ(corrected_grid(four_a_thread), "8");
  for (const long width : {4, 8}) {
    const auto unbounded = [width](const PretendThread& t) {
      std::copy_n(t.in + width * t.i, width, t.out + width * t.i);
    };
    EXPECT_EQ(corrected_grid(unbounded, kernel_named("k"), 65536), std::to_string(256 / width));
  }
  const auto sums_two = [](const PretendThread& t) {
    if (2 * t.i < t.n) t.out[0] += t.in[2L * t.i] + t.in[2L * t.i + 1];
  };
  EXPECT_EQ(corrected_grid(sums_two), "16");
  KernelInfo flat = kernel_named("k");
  flat.dimensions = 2;
  const auto warp_a_column = [](const PretendThread& t) {
    if (t.i / 2 < t.n && t.y < t.n) t.out[t.y * t.n + t.i / 2] = t.in[t.y * t.n + t.i / 2];
  };
  EXPECT_EQ(corrected_grid(warp_a_column, flat, 64), "8 × 4");
  EXPECT_THAT(finding_ids(), AllOf(Contains("launch-mended"), Not(Contains("launch-doubtful"))));
}

TEST_F(LaunchTrials, AReductionOfRowsWithNoBoundsCheckDoesNotGetExtraRows) {
  const auto block_a_row = [](const PretendThread& t) {
    if (t.i % 256 != 0) return;
    const float* const row = t.in + long{t.i} / 256 * t.channels;
    t.out[t.i / 256] = std::accumulate(row, row + t.channels, 0.0F);
  };
  const auto workload = pretend(block_a_row);
  const Space space(Plan{.axes = {{"C", "768"}}});
  KernelInstances instances;
  instances.built.try_emplace({}, KernelChoice{}, std::make_shared<CompiledFile>(),
                              workload->first_instance()->kernel, space.vocabulary());
  const KernelWorkload shaped(workload->info(), {}, std::move(instances), space);
  rig.prepare({shaped, {{"n", 100}, {"C", 768}}});
  EXPECT_THAT(shaped.launch_at({{"n", 100}, {"C", 768}}).shape.grid, ElementsAre(100, 1, 1));
  EXPECT_THAT(run.trial_results.at(0).fix, HasSubstr("300"));
}

TEST_F(LaunchTrials, PartialWorkThatNoGridFixesIsInDoubt) {
  EXPECT_THAT(verdict_on(copies_in_part), AllOf(HasSubstr("1 Ki"), HasSubstr("8 Ki")));
  EXPECT_THAT(verdict_on([](const PretendThread& t) {
                if (t.i < 1000) t.out[t.i] = t.in[t.i];
              }),
              HasSubstr("1,000"));
  EXPECT_NE(verdict_on([](const PretendThread&) {}), "");
  const auto rows = [](const PretendThread& t) {
    for (int c = 0; t.i < t.n && c < t.channels; ++c)
      t.out[t.i] = (c == 0 ? 0 : t.out[t.i]) + t.in[t.i * t.channels + c];
  };
  EXPECT_THAT(verdict_on(rows), StartsWith("C "));
  EXPECT_THAT(run.trial_results,
              AllOf(SizeIs(4), Each(Field(&TrialResult::launch, Launch::doubtful))));
  EXPECT_THAT(run.trial_results.back().command, HasSubstr("C with --axis"));
  EXPECT_EQ(tried(*pretend(rows, {.arguments = {{"C", "1"}}})).second.doubt, "");
}

TEST_F(LaunchTrials, ADoubtfulLaunchHasNoRateOrMatchAndEveryRowSaysSo) {
  const auto reference = pretend(copies_in_part, {.bytes = "8*n"});
  const auto variant = pretend(copies_in_part, {.bytes = "8*n", .reference = "k0"});
  variant->compare_with(*reference);
  tried(*reference);
  tried(*variant);
  tried(*pretend(copies, {.bytes = "8*n"}));
  tried(*pretend(copies, {.grid = "n/256", .block = "256"}));
  EXPECT_FALSE(bandwidth_of(run.points.at(1)).has_value());
  EXPECT_TRUE(bandwidth_of(run.points.at(2)).has_value());
  EXPECT_THAT(finding_ids(), AllOf(Contains("launch-doubtful"), Not(Contains("outputs-match"))));
  const std::string csv = format_csv({{run}});
  const auto doubtful = HasSubstr(caveat_of(Launch::doubtful));
  const auto guessed = HasSubstr(caveat_of(Launch::guessed));
  EXPECT_THAT(split(trimmed(csv), '\n'), ElementsAre(Not(guessed), doubtful, doubtful,
                                                     AllOf(guessed, Not(doubtful)), Not(guessed)));
  EXPECT_EQ(run.launch_caveat("k2"), caveat_of(Launch::guessed));
  EXPECT_EQ(run.launch_caveat("k3"), "");
}

TEST_F(LaunchTrials, AFunctionsLengthsAreFoundByTrial) {
  KernelInfo function = kernel_named("f");
  function.is_host = true;
  const auto sums = [](const PretendThread& t) {
    for (long i = 0; i < 2L * t.n * t.channels; ++i)
      t.out[i % t.channels] = (i < t.channels ? 0 : t.out[i % t.channels]) + t.in[i];
  };
  const auto workload = pretend(sums, {.arguments = {{"C", "7"}}, .is_call = true}, function);
  for (const Size size : {100U, 300U}) {
    const auto [failure, seen] = tried(*workload, size);
    EXPECT_THAT(seen.lengths, ElementsAre(testing::Pair("in", "2*C*n"), testing::Pair("out", "C")))
        << failure;
    EXPECT_EQ(seen.launch, Launch::given);
    EXPECT_THAT(seen.overruns, IsEmpty());
  }
}

TEST_F(LaunchTrials, AReadPastTheEndShows) {
  const auto next = [](const PretendThread& t) {
    if (t.i < t.n) t.out[t.i] = t.in[t.i + 1];
  };
  EXPECT_THAT(tried(*pretend(next, {.arguments = {{"in", "n"}}})).first,
              AllOf(HasSubstr("overrun"), HasSubstr("8192")));
  EXPECT_EQ(tried(*pretend(next, {.arguments = {{"in", "n+1"}}})).first, "");
  EXPECT_THAT(finding_ids(), Not(Contains("past-the-end")));
  EXPECT_THAT(tried(*pretend(next)).second.overruns,
              ElementsAre(AllOf(StartsWith("reads"), HasSubstr(" in,"))));
  EXPECT_THAT(finding_ids(), Contains("past-the-end"));
}

TEST_F(LaunchTrials, WorkInPlaceGetsItsInputBackBeforeEachSample) {
  int reuses = 0;
  const auto adds = [&](const PretendThread& t) {
    if (t.i >= t.n) return;
    reuses += t.out[t.i] > 2 && t.out[t.i] < 1e9 ? 1 : 0;
    t.out[t.i] += 5;
  };
  EXPECT_THAT(tried(*pretend(adds)).second.restored, ElementsAre("out"));
  EXPECT_EQ(reuses, 0);
  EXPECT_THAT(tried(*pretend(copies)).second.restored, IsEmpty());
}

TEST_F(LaunchTrials, ACooperativeLaunchIsCutDownOnlyIfItStrides) {
  KernelInfo kernel = kernel_named("k");
  kernel.is_cooperative = kernel.reads_grid_size = true;
  EXPECT_EQ(verdict_on(copies, kernel, 2048), "");
  EXPECT_THAT(verdict_on(copies, kernel, 2304), AllOf(HasSubstr("9 blocks"), HasSubstr(" 8")));
  EXPECT_EQ(verdict_on(
                [](const PretendThread& t) {
                  for (int i = t.i; i < t.n; i += t.threads) t.out[i] = t.in[i];
                },
                kernel),
            "");
}

}  // namespace
}  // namespace syncscope
