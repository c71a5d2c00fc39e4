// What makes two accesses a race, and a wait needless, where the accesses are not all exact.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/audit/scripted_operations.h"

namespace syncscope::races {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using wire::Access;
using enum wire::OpKind;
using Why = WaitNeed::Why;

constexpr std::uint64_t kBase = 1 << 20;
constexpr std::uint64_t kSize = 1 << 16;

Access part(wire::Use use, std::uint64_t from = 0, std::uint64_t to = kSize,
            std::uint32_t block = 1) {
  return {.begin = kBase + from, .end = kBase + to, .block = block, .use = use};
}
Access pinned(wire::Use use, wire::MemoryKind memory = wire::MemoryKind::pinned) {
  return {.begin = 8 * kBase, .end = 8 * kBase + 64, .use = use, .memory = memory};
}

class RaceEvidence : public testing::Test, public ScriptedOperations {
 protected:
  RaceEvidence() { on(0, allocate, {part(wire::Use::write)}); }

  std::vector<Evidence> races() const {
    const Program program(process);
    std::vector<Evidence> found;
    for (const Conflict& race : find_races(program).races) found.push_back(race.evidence);
    return found;
  }

  Why need_of(std::size_t wait) {
    on(0, wait_context, {}, wire::kIsImplicit);
    const Program program(process);
    return judge_waits(program, waits_of(program, {wait})).at(0).why;
  }

  std::size_t download() { return on(1, copy, {pinned(wire::Use::write)}); }
  void read_after(std::size_t queued) {
    on(0, host_access, {pinned(wire::Use::read)}, 0, queued + 1);
  }
};

TEST_F(RaceEvidence, APointerRacesWithAWriteOfAllThatIsEverWritten) {
  on(1, copy, {part(wire::Use::write, 0, kSize / 2)});
  on(2, kernel, {part(wire::Use::pointed_at)});
  EXPECT_THAT(races(), ElementsAre(Evidence::certain));
  on(2, copy, {part(wire::Use::write, kSize / 2)});
  EXPECT_THAT(races(), IsEmpty());
}

TEST_F(RaceEvidence, APointerEndsWhereItsKernelIsPointedNext) {
  on(2, copy, {part(wire::Use::write, kSize / 2)});
  on(1, copy, {part(wire::Use::write, 0, kSize / 2)});
  on(2, kernel, {part(wire::Use::pointed_at)}, 0, 7);
  on(2, kernel, {part(wire::Use::pointed_at, kSize / 2)}, 0, 8);
  EXPECT_THAT(races(), IsEmpty());
  on(2, kernel, {part(wire::Use::pointed_at, kSize / 2)}, 0, 7);
  EXPECT_THAT(races(), ElementsAre(Evidence::certain));
}

TEST_F(RaceEvidence, TheFirstKernelOnABufferFillsItAndLaterOnesMayOnlyRead) {
  on(1, kernel, {part(wire::Use::pointed_at)}, 0, 7);
  const std::size_t wait = on(1, record);
  on(2, kernel, {part(wire::Use::pointed_at)}, 0, 8);
  on(3, kernel, {part(wire::Use::pointed_at)}, 0, 9);
  EXPECT_THAT(races(), ElementsAre(Evidence::certain, Evidence::certain));
  process.operations[wait].kind = wait_stream;
  EXPECT_THAT(races(), IsEmpty());
}

TEST_F(RaceEvidence, ScatteredWritesAreOnlySuspectedAgainstAPointer) {
  on(1, kernel, {part(wire::Use::changed_some)});
  on(2, kernel, {part(wire::Use::pointed_at)});
  on(3, copy, {part(wire::Use::read)});
  EXPECT_THAT(races(), ElementsAre(Evidence::suspected, Evidence::certain));
}

TEST_F(RaceEvidence, APoolsNextBlockRacesWithTheLastOnesReader) {
  on(1, kernel, {part(wire::Use::pointed_at)});
  const std::size_t reuse = on(0, allocate, {part(wire::Use::write, 0, kSize, 2)});
  on(2, kernel, {part(wire::Use::pointed_at, 0, kSize, 2)});
  EXPECT_THAT(races(), IsEmpty());
  process.operations[reuse].flags = wire::kFromPool;
  EXPECT_THAT(races(), ElementsAre(Evidence::certain));
}

TEST_F(RaceEvidence, AFreeInStreamOrderMustFollowEveryUse) {
  on(1, kernel, {part(wire::Use::pointed_at)});
  const std::size_t freed = on(1, wire::OpKind::free, {part(wire::Use::write)});
  EXPECT_THAT(races(), IsEmpty());
  process.operations[freed].stream = 2;
  EXPECT_THAT(races(), ElementsAre(Evidence::certain));
}

TEST_F(RaceEvidence, AHostFunctionMayHaveToldTheHost) {
  const std::size_t queued = download();
  const std::size_t function = on(1, host_function);
  read_after(queued);
  EXPECT_THAT(races(), IsEmpty());
  process.operations[function].stream = 2;
  EXPECT_THAT(races(), ElementsAre(Evidence::certain));
}

TEST_F(RaceEvidence, AGraphsBranchesRaceUnlessAnEventJoinsThem) {
  const auto capture = [&](std::uint32_t stream, wire::OpKind kind,
                           std::vector<Access> accesses = {}) {
    return add({.handle = 8, .graph = 16, .stream = stream, .kind = kind}, std::move(accesses));
  };
  capture(1, memset, {part(wire::Use::write)});
  capture(1, record);
  const std::size_t join = capture(2, stream_wait);
  capture(2, copy, {part(wire::Use::read)});
  add({.handle = 24, .graph = 16, .kind = instantiate});
  on(3, launch_graph, {}, 0, 24);
  on(3, launch_graph, {}, 0, 24);
  EXPECT_THAT(races(), IsEmpty());
  process.operations[join].handle = 32;
  EXPECT_THAT(races(), ElementsAre(Evidence::certain, Evidence::certain));
}

TEST_F(RaceEvidence, AWaitIsUnknownWhereTheHostMayUseWorkUnseen) {
  const std::size_t launch = on(1, kernel, {part(wire::Use::pointed_at)});
  const std::size_t wait = on(1, wait_stream);
  EXPECT_EQ(need_of(wait), Why::nothing);
  process.operations[launch].accesses[0].memory = wire::MemoryKind::pinned;
  EXPECT_EQ(need_of(wait), Why::unseen_access);
  process.sites.push_back({{.module = process.add_name("/lib/libcudnn_ops.so.9")}});
  process.operations.front().site = 1;
  EXPECT_EQ(need_of(wait), Why::nothing);
}

TEST_F(RaceEvidence, AWaitIsUnknownWhereKernelsMayShareMoreThanTheirArguments) {
  const std::size_t launch = on(1, kernel, {}, wire::kHasVariables);
  const std::size_t wait = on(1, wait_stream);
  const std::size_t other = on(2, kernel, {part(wire::Use::changed)});
  EXPECT_EQ(need_of(wait), Why::nothing);
  process.operations[other].flags = wire::kHasVariables;
  EXPECT_EQ(need_of(wait), Why::possible_access);
  process.operations[other].flags = 0;
  process.operations[launch].flags = wire::kReachesFurther;
  EXPECT_EQ(need_of(wait), Why::possible_access);
}

TEST_F(RaceEvidence, NeitherAQueryNorAnotherThreadMakesAWaitNeedless) {
  const std::size_t queued = download();
  const std::size_t wait = on(1, wait_stream);
  const std::size_t second = on(1, wait_stream);
  read_after(queued);
  EXPECT_EQ(need_of(wait), Why::nothing);
  process.operations[second].thread = 1;
  EXPECT_EQ(need_of(wait), Why::luck);
  process.operations[second].thread = 0;
  process.operations[second].flags = wire::kIsQuery | wire::kInOperator;
  EXPECT_EQ(need_of(wait), Why::luck);
}

TEST_F(RaceEvidence, TheProgramsOwnQueryAndRegisteredMemoryMayRelyOnAWait) {
  const std::size_t queued = download();
  const std::size_t wait = on(1, wait_stream);
  const std::size_t query = on(1, wait_stream, {}, wire::kIsQuery);
  EXPECT_EQ(need_of(wait), Why::query);
  process.operations[query].flags |= wire::kInOperator;
  EXPECT_EQ(need_of(wait), Why::nothing);
  process.operations[queued].flags = wire::kMayBeShared;
  EXPECT_EQ(need_of(wait), Why::unseen_access);
}

TEST_F(RaceEvidence, WhatALibraryOrdersInItsOwnWayIsNotJudged) {
  process.sites.push_back({{.module = process.add_name("/lib/libcudnn.so.9")}});
  process.sites.push_back({{.function = process.add_name("capture_begin")}});
  const std::size_t stream =
      on(1, new_stream, {}, static_cast<std::uint32_t>(wire::StreamKind::non_blocking));
  const std::size_t launch = on(1, kernel, {part(wire::Use::changed)});
  on(2, copy, {part(wire::Use::read)});
  EXPECT_THAT(races(), ElementsAre(Evidence::certain));
  process.operations[stream].site = 1;
  EXPECT_THAT(races(), IsEmpty());
  process.operations[stream].site = 0;
  process.operations[launch].site = 2;
  EXPECT_THAT(races(), IsEmpty());
}

TEST_F(RaceEvidence, AnEventsTimeNeedsItsWaitThoughAllWorkIsDone) {
  on(1, record, {}, 0, 8);
  const std::size_t wait = on(0, wait_event, {}, 0, 8);
  EXPECT_EQ(need_of(wait), Why::nothing);
  process.operations.pop_back();
  on(0, wait_event, {}, wire::kIsQuery | wire::kIsTimed, 8);
  EXPECT_EQ(need_of(wait), Why::timer);
}

TEST_F(RaceEvidence, AWaitThatPutsAnotherStreamInsideAnEventTimerIsNeeded) {
  const std::size_t launch = on(1, kernel);
  const std::size_t wait = on(0, wait_context);
  on(1, record, {}, 0, 8);
  on(0, wait_context);
  on(0, wait_event, {}, wire::kIsQuery | wire::kIsTimed, 8);
  EXPECT_EQ(need_of(wait), Why::nothing);
  process.operations[launch].stream = 2;
  EXPECT_EQ(need_of(wait), Why::timer);
}

TEST_F(RaceEvidence, AnUnwatchedCopyIsCountedAndKeepsItsWait) {
  const Access destination = pinned(wire::Use::write, wire::MemoryKind::pageable);
  on(0, unwatched, {destination}, 0, on(1, copy, {destination}) + 1);
  EXPECT_EQ(need_of(on(1, wait_stream)), Why::download);
  EXPECT_EQ(find_races(Program(process)).coverage.at(0).unchecked, 1U);
}

}  // namespace
}  // namespace syncscope::races
