#include "core/engine/child_run.h"

#include "core/io/recording_file.h"
#include "kernels/system_backend.h"
#include "tests/support/matchers.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

RunData run_child(const Child& child, const char* sizes = "8,16") {
  RunData run;
  run_in_child(child, {{.device = "cpu", .workloads = {{"copy", sizes}}, .sampling = {.count = 3}}},
               {}, [&](Record record) { run.apply(std::move(record)); });
  return run;
}

TEST(ChildRun, StreamsTheSameRecordsPastOtherOutput) {
  const RunData run = run_child({{"sh", "-c", "echo Welcome; exec \"$0\" --serve", cli_path()}});
  EXPECT_EQ(run.finish.outcome, Outcome::completed);
  EXPECT_EQ(run.start.device.name, "CPU queue");
  EXPECT_EQ(point_of(run, 16, "events").samples.size(), 3U);
}

TEST(ChildRun, ACrashKeepsThePointsAndNamesTheSignal) {
  const RunData run = run_child({{"sh", "-c", "echo \"$0\"; echo oops >&2; kill -KILL $$",
                                  format_record_line(timed_point("copy", 8, "events", 5))}});
  EXPECT_EQ(run.points.size(), 1U);
  EXPECT_EQ(run.finish.outcome, Outcome::failed);
  EXPECT_THAT(run.finish.error, AllOf(HasSubstr("signal 9"), HasSubstr("oops")));
}

TEST(ChildRun, ACrashIsSeenWhileAForkedProcessHoldsThePipe) {
  // The second shell reads our end of the input, so it lives until the run is over.
  const RunData run = run_child({{"sh", "-c", "exec 3<&0; (cat <&3 >/dev/null; :) & exit 3"}});
  EXPECT_THAT(run.finish.error, HasSubstr("exited with status 3"));
}

TEST(ChildRun, AnOverrunIsKilled) {
  const RunData run = run_child({{"sleep", "600"}, {}, std::chrono::milliseconds(50)});
  EXPECT_EQ(run.finish.outcome, Outcome::timed_out);
  EXPECT_THAT(run.finish.error, HasSubstr("50 ms"));
}

TEST(ChildRun, AMissingProgramIsNamed) {
  EXPECT_THAT(run_child({{"/no/such/program"}}).finish.error,
              HasSubstr("cannot start /no/such/program"));
}

TEST(ChildRun, StopEndsTheChild) {
  std::stop_source stop;
  RunData run;
  run_in_child({{cli_path(), "--serve"}},
               {{.device = "cpu", .workloads = {{"spin", "1000:9000:+1"}}}}, stop.get_token(),
               [&](Record record) {
                 run.apply(std::move(record));
                 if (!run.points.empty()) stop.request_stop();
               });
  EXPECT_EQ(run.finish.outcome, Outcome::stopped);
  EXPECT_EQ(run.points.at(0).status, Status::ok);
}

TEST(ChildRun, AnExperimentWhoseChildDiesBecomesAFailedPoint) {
  SystemBackend backend("false");
  const RunData run =
      run_to_end(backend, {.task = Task::pitfalls,
                           .device = "cpu",
                           .pitfalls = {{"single-shot", {}}, {"wrong-stream", {}}}});
  EXPECT_THAT(failures_of(run), ElementsAre(HasSubstr("exited with status 1")));
  EXPECT_THAT(ids_of(run.findings), ElementsAre("single-shot", "wrong-stream"));
}

}  // namespace
}  // namespace syncscope
