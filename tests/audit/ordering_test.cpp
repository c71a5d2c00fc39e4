// Random programs, against a model that draws every edge of CUDA's rules and follows them all.

#include <gtest/gtest.h>

#include <bitset>
#include <random>

#include "tests/audit/scripted_operations.h"

namespace syncscope::races {
namespace {

using wire::OpKind;
using wire::StreamKind;

constexpr std::size_t kOperations = 64;
constexpr int kPrograms = 400;
/// By their numbers, from 1: a kind and a context.
constexpr std::array<std::pair<StreamKind, std::uint64_t>, 8> kStreams{
    {{},
     {StreamKind::legacy, 1},
     {StreamKind::blocking, 1},
     {StreamKind::blocking, 1},
     {StreamKind::non_blocking, 1},
     {StreamKind::non_blocking, 1},
     {StreamKind::legacy, 2},
     {StreamKind::blocking, 2}}};

ScriptedOperations random_program(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](std::size_t count) {
    return static_cast<std::uint32_t>(random() % count);
  };
  const auto access = [&] {
    const std::uint64_t begin = 1000 + below(400);
    return wire::Access{.begin = begin,
                        .end = begin + 1 + below(1U << below(8)),
                        .use = below(3) == 0 ? wire::Use::write : wire::Use::read,
                        .memory = wire::MemoryKind::pinned};
  };
  ScriptedOperations script;
  for (std::uint32_t stream = 1; stream < kStreams.size(); ++stream)
    script.on(stream, OpKind::new_stream, {}, static_cast<std::uint32_t>(kStreams[stream].first),
              kStreams[stream].second);
  const std::size_t first_copy = script.on(1, OpKind::copy, {access()});
  const std::uint32_t streams = 1 + below(kStreams.size() - 1);
  while (script.process.operations.size() + 1 < kOperations) {
    const std::uint32_t stream = 1 + below(streams);
    const std::uint64_t event = 8 * (1 + std::uint64_t{below(3)});
    const std::uint32_t choice = below(20);
    if (choice < 8) script.on(stream, OpKind::copy, {access(), access()});
    if (choice >= 8 && choice < 11) script.on(stream, OpKind::record, {}, 0, event);
    if (choice >= 11 && choice < 14) script.on(stream, OpKind::stream_wait, {}, 0, event);
    if (choice == 14) script.on(0, OpKind::wait_event, {}, 0, event);
    if (choice == 15 || choice == 16) script.on(stream, OpKind::wait_stream);
    if (choice == 17) script.on(0, OpKind::wait_context, {}, 0, 1 + below(2));
    if (choice > 17) script.on(0, OpKind::host_access, {access()}, 0, first_copy + 1);
  }
  script.on(0, OpKind::wait_context, {}, wire::kIsImplicit);
  return script;
}

using Pairs = std::set<std::pair<std::size_t, std::size_t>>;

class BruteForce {
 public:
  explicit BruteForce(const ScriptedOperations& script, const std::set<std::size_t>& left_out = {})
      : all_(script.process.operations) {
    for (std::size_t later = 0; later < all_.size(); ++later) {
      for (std::size_t earlier = 0; earlier < later; ++earlier) {
        if (!left_out.contains(earlier) && !left_out.contains(later) && has_edge(earlier, later))
          before_[later] |= std::bitset<kOperations>(before_[earlier]).set(earlier);
      }
    }
  }

  bool is_before(std::size_t earlier, std::size_t later) const { return before_[later][earlier]; }

  Pairs races() const {
    Pairs pairs;
    for (std::size_t later = 0; later < all_.size(); ++later) {
      for (std::size_t earlier = 0; earlier < later; ++earlier) {
        if (!is_before(earlier, later) && clash(all_[earlier], all_[later]))
          pairs.emplace(earlier, later);
      }
    }
    return pairs;
  }

 private:
  static bool is_queued(const trace::Operation& one) {
    return one.kind == OpKind::copy || one.kind == OpKind::record ||
           one.kind == OpKind::stream_wait;
  }

  static bool clash(const trace::Operation& a, const trace::Operation& b) {
    return std::ranges::any_of(a.accesses, [&](const wire::Access& x) {
      return std::ranges::any_of(b.accesses, [&](const wire::Access& y) {
        return x.begin < y.end && y.begin < x.end &&
               (x.use == wire::Use::write || y.use == wire::Use::write);
      });
    });
  }

  bool is_latest_record(std::size_t earlier, std::size_t later) const {
    for (std::size_t index = later; index-- > 0;) {
      if (all_[index].kind == OpKind::record && all_[index].handle == all_[later].handle)
        return index == earlier;
    }
    return false;
  }

  bool has_edge(std::size_t earlier, std::size_t later) const {
    const trace::Operation& a = all_[earlier];
    const trace::Operation& b = all_[later];
    if (!is_queued(a)) return true;
    const auto [a_kind, a_context] = kStreams[a.stream];
    const auto [b_kind, b_context] = kStreams[b.stream];
    const bool legacy_follows =
        a_context == b_context && a_kind == StreamKind::blocking && b_kind == StreamKind::legacy;
    const bool follows_legacy =
        a_context == b_context && a_kind == StreamKind::legacy && b_kind == StreamKind::blocking;
    if ((b.kind == OpKind::wait_event || b.kind == OpKind::stream_wait) &&
        is_latest_record(earlier, later))
      return true;
    if (b.kind == OpKind::wait_context) return b.handle == 0 || b.handle == a_context;
    if (b.kind == OpKind::wait_stream) return a.stream == b.stream || legacy_follows;
    return is_queued(b) && (a.stream == b.stream || legacy_follows || follows_legacy);
  }

  const std::vector<trace::Operation>& all_;
  std::array<std::bitset<kOperations>, kOperations> before_;
};

TEST(RaceOrdering, AgreesWithTheModelOnEveryPair) {
  std::array<int, 2> answers{};
  for (unsigned seed = 0; seed < kPrograms; ++seed) {
    const ScriptedOperations script = random_program(seed);
    const BruteForce model(script);
    const Program program(script.process);
    Ordering ordering;
    for (const ProgramAction& later : program.actions()) {
      ordering.add(later);
      for (const ProgramAction* earlier = program.actions().data(); earlier != &later; ++earlier) {
        if (earlier->count == 0 || later.accesses.empty()) continue;
        const bool expected = model.is_before(script.index_of(*earlier), script.index_of(later));
        ASSERT_EQ(ordering.is_before(earlier->mark(), later.stream), expected) << "seed " << seed;
        ++answers[expected ? 1 : 0];
      }
    }
  }
  EXPECT_GT(std::ranges::min(answers), 10 * kPrograms);
}

TEST(RaceOrdering, FindsEachAccessThatRacesAndNoOther) {
  std::size_t total = 0;
  for (unsigned seed = 0; seed < kPrograms; ++seed) {
    const ScriptedOperations script = random_program(seed);
    const Pairs expected = BruteForce(script).races();
    const Program program(script.process);
    Ordering ordering;
    AccessHistory history(program, false);
    std::set<std::size_t> racing;
    for (const ProgramAction& action : program.actions()) {
      ordering.add(action);
      history.find_conflicts(action, ordering, [&](const Conflict& found) {
        EXPECT_TRUE(
            expected.contains({script.index_of(*found.earlier.action), script.index_of(action)}))
            << seed;
        racing.insert(script.index_of(action));
      });
      history.add(action);
    }
    for (const auto& [earlier, later] : expected)
      ASSERT_TRUE(racing.contains(later)) << "seed " << seed;
    EXPECT_EQ(find_races(program).races.empty(), expected.empty()) << "seed " << seed;
    total += racing.size();
  }
  EXPECT_GT(total, kPrograms);
}

TEST(RaceOrdering, NeedlessWaitsCanGoTogetherAndANeededOneCannot) {
  std::map<WaitVerdict, int> verdicts;
  for (unsigned seed = 0; seed < kPrograms; ++seed) {
    const ScriptedOperations script = random_program(seed);
    const Program program(script.process);
    std::vector<std::size_t> waits;
    for (const ProgramAction& action : program.actions()) {
      if (action.is_explicit_wait()) waits.push_back(script.index_of(action));
    }
    const std::vector<WaitNeed> needs = judge_waits(program, script.waits_of(program, waits));
    const Pairs races = BruteForce(script).races();
    std::set<std::size_t> left_out;
    for (std::size_t i = 0; i < waits.size(); ++i) {
      const WaitVerdict verdict = needs[i].verdict();
      ++verdicts[verdict];
      left_out.insert(waits[i]);
      ASSERT_EQ(BruteForce(script, left_out).races() != races, verdict == WaitVerdict::needed)
          << "seed " << seed;
      if (verdict != WaitVerdict::needless) left_out.erase(waits[i]);
    }
  }
  EXPECT_GT(verdicts[WaitVerdict::needed], kPrograms);
  EXPECT_GT(verdicts[WaitVerdict::needless], kPrograms);
}

}  // namespace
}  // namespace syncscope::races
