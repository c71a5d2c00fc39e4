// A packed timeline, against plain loops over its spans.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "core/io/recording_file.h"
#include "core/timeline/timeline_writer.h"
#include "core/timeline/track_pixels.h"
#include "tests/audit/scripted_runs.h"
#include "tests/support/matchers.h"

namespace syncscope::trace {
namespace {

/// Launches on two streams that overlap, with a long stall in the middle.
class RandomTimeline : public testing::Test {
 protected:
  static Timeline make() {
    std::mt19937 random(7);
    const auto up_to = [&](unsigned most) {
      return Duration{static_cast<double>(1 + random() % most)};
    };
    Timeline timeline;
    std::array<Duration, 2> free{};
    Duration now{};
    for (int launch = 0; launch < 40'000; ++launch) {
      now += launch == 17'000 ? Duration{3e5} : up_to(30);
      const int stream = static_cast<int>(random() % 2);
      Duration& end = free.at(static_cast<std::size_t>(stream));
      const Duration start = std::max(now + Duration{2}, end);
      end = start + up_to(20);
      timeline.spans.push_back({SpanKind::call, "launch", now, now + Duration{1}});
      timeline.spans.push_back(
          {SpanKind::work, launch % 100 == 0 ? "rare" : "usual", start, end, stream, 2 * launch});
    }
    return timeline;
  }

  /// In µs, of which all times are whole.
  double busy_between(int from, int to) const {
    std::vector<bool> is_busy(static_cast<std::size_t>(to - from));
    for (const Span& span : list.spans) {
      for (int at = std::max(static_cast<int>(span.start.count()), from);
           span.kind == SpanKind::work && at < std::min(static_cast<int>(span.end.count()), to);
           ++at)
        is_busy[static_cast<std::size_t>(at - from)] = true;
    }
    return static_cast<double>(std::ranges::count(is_busy, true));
  }

  TrackId busy_track() const {
    return busy_track_of(static_cast<std::size_t>(
        std::ranges::find(index.timeline().lanes, LaneKind::gpu, &TimelineLane::kind) -
        index.timeline().lanes.begin()));
  }

  const Timeline list = make();
  const TimelineIndex index{list};
};

TEST_F(RandomTimeline, AnyRangeHasItsExactBusyTimeAndCounts) {
  ASSERT_GT(index.block_count(), 3U);
  for (const auto& [from, to] :
       {std::pair{0, 2'000'000}, {1234, 1299}, {100'001, 700'003}, {300'000, 400'000}}) {
    const SpanTotals totals = index.totals(
        std::array{Window{std::chrono::microseconds(from), std::chrono::microseconds(to)}});
    EXPECT_EQ(Duration(totals.busy.at(0)).count(), busy_between(from, to)) << from;
    std::ptrdiff_t count = 0;
    for (const SpanTotals::Total& total : totals.labels)
      count += static_cast<std::ptrdiff_t>(total.count);
    const Window window{std::chrono::microseconds(from), std::chrono::microseconds(to)};
    EXPECT_EQ(count, std::ranges::count_if(list.spans, [&](const Span& span) {
                return window.holds(std::chrono::round<Time>(span.start));
              }));
  }
}

TEST_F(RandomTimeline, PixelsHaveTheBusyShareAtEveryZoom) {
  constexpr int kWidth = 40;
  for (const int pixel : {25'000, 2500, 100, 1}) {
    const int from = pixel > 10'000 ? 0 : 220'000;
    const std::vector<TrackPixels> tracks =
        track_pixels(index, Duration{from}, Duration{from + kWidth * pixel}, kWidth);
    for (int x = 0; x < kWidth; x += 3) {
      EXPECT_NEAR(tracks[busy_track()].pixels.at(static_cast<std::size_t>(x)).covered,
                  busy_between(from + x * pixel, from + (x + 1) * pixel) / pixel, 0.05)
          << pixel << " " << x;
    }
  }
}

TEST_F(RandomTimeline, NextAndPreviousVisitEachMatchOnceAndEachHasItsCall) {
  const SpanSet rare(index, [](const SpanLabel& label) { return label.name == "rare"; });
  EXPECT_EQ(rare.size(), 400U);
  std::vector<FoundSpan> seen{{{.start = Time{-1}}}};
  while (const auto next = neighbour_of(index, rare, seen.back(), true)) {
    seen.push_back(*next);
    if (seen.size() == 130) break;
  }
  for (std::size_t i = 1; i < seen.size(); ++i) {
    const Span& work = list.spans.at(200 * (i - 1) + 1);
    ASSERT_EQ(Duration(seen[i].start), work.start);
    const FoundSpan call = call_of(index, seen[i]).value_or(FoundSpan{});
    EXPECT_EQ(Duration(call.start), list.spans.at(static_cast<std::size_t>(work.cause)).start);
    EXPECT_THAT(work_of(index, call), ElementsAre(seen[i]));
  }
  EXPECT_EQ(neighbour_of(index, rare, seen.at(124), false), seen[123]);
  EXPECT_EQ(neighbour_of(index, rare, seen[1], false), std::nullopt);
}

TEST(PackedSpans, TheyComeBackAsTheyWere) {
  const std::vector<PackedSpan> spans{{Time{-5}, Time{7}, Time{3}, 1U << 31, 2, true},
                                      {Time{1} * (1LL << 50), Time{1} * (1LL << 51), {}, 5, 0},
                                      {Time{9}, Time{9}, {}, 0, 1, true}};
  std::vector<PackedSpan> back;
  unpack_spans(pack_spans(spans), 3, back);
  EXPECT_EQ(back, spans);
  EXPECT_THAT(refusal_of([&] { unpack_spans(pack_spans(spans), 2, back); }), HasSubstr("damaged"));
}

TEST(PackedSpans, ARecordingKeepsThemAndAnyDamageIsNamed) {
  const syncscope::Run run = profiled_run({{training_loop(30).process}});
  const Timeline timeline = parse_recording(format_recording({{run}})).runs.at(0).timelines.at(0);
  EXPECT_EQ(timeline, run.timelines.at(0));
  EXPECT_EQ(TimelineIndex(timeline).steps().size(), 30U);

  const auto refusal_after = [&](const std::function<void(Timeline&)>& damage) {
    Timeline damaged = timeline;
    damage(damaged);
    return refusal_of([&] { const TimelineIndex index(damaged); });
  };
  const std::string bytes = *timeline.blocks.at(0).bytes;
  for (std::size_t at = 8; at < bytes.size(); at += 7) {
    EXPECT_THAT(refusal_after([&](Timeline& one) {
                  one.blocks[0].bytes = std::make_shared<std::string>(bytes.substr(0, at));
                }),
                HasSubstr("damaged"));
  }
  EXPECT_THAT(refusal_after([](Timeline& one) { one.labels.pop_back(); }), HasSubstr("damaged"));
  EXPECT_THAT(refusal_after([](Timeline& one) { one.lanes.pop_back(); }), HasSubstr("damaged"));
  EXPECT_THAT(refusal_after([](Timeline& one) { one.processes.clear(); }), HasSubstr("damaged"));
}

TEST(PackedSpans, ATimelineThatComesInPiecesIsJoined) {
  const auto block = [](const char* text) {
    return SpanBlock{std::make_shared<std::string>(text)};
  };
  syncscope::Run run;
  run.apply(Timeline{.id = "a", .blocks = {block("kept"), block("early")}});
  run.apply(Timeline{.id = "a", .blocks = {block("later")}, .first_block = 1});
  EXPECT_THAT(run.timelines,
              ElementsAre(Timeline{.id = "a", .blocks = {block("kept"), block("later")}}));
  run.apply(Timeline{.id = "a", .blocks = {block("final")}});
  EXPECT_THAT(run.timelines.at(0).blocks, SizeIs(1));
}

}  // namespace
}  // namespace syncscope::trace
