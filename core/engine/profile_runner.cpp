#include "core/engine/program_captures.h"
#include "core/engine/program_run.h"
#include "core/engine/replay_runner.h"
#include "core/profile/live_profiler.h"
#include "core/profile/profile_analysis.h"

namespace syncscope {

RunFinished run_profile(JobContext job) {
  const Plan& plan = job.order.plan;
  const auto steps =
      plan.audit.steps.empty() ? std::nullopt : std::optional(parse_step_range(plan.audit.steps));
  TraceQuestion question{
      .call_sites = trace::CallSites::many,
      .analyse = [steps](const trace::Trace& trace) { return trace::profile_trace(trace, steps); },
      .takes_parts = !plan.captures()};
  question.follow = [steps](const std::filesystem::path& folder, trace::Trace blank) {
    return [profiler = std::make_shared<trace::LiveProfiler>(folder, std::move(blank), steps)](
               const std::stop_token& stop) { return profiler->update(stop); };
  };
  trace::ClockLog clocks;
  trace::Time logged{};
  if (plan.replays()) {
    question.while_running = [&, &backend = job.backend] {
      if (trace_clock() - logged < std::chrono::milliseconds(40)) return;
      logged = trace_clock();
      for (const auto& [gpu, mhz] : backend.read_clocks()) clocks[gpu][logged] = mhz;
    };
  }
  if (plan.captures()) {
    question.use_captures = [&, &backend = job.backend, &stop = job.stop, &emit = job.emit](
                                const RecordedRun& run, trace::Analysis& analysis) {
      const std::vector<trace::TakenCapture> taken = read_captures(run.folder, run.trace);
      save_captures(plan.audit.capture, run, taken, analysis);
      if (!plan.replays()) return;
      std::ranges::move(trace::unmatched_patterns(analysis.rows, plan.audit.replayed),
                        std::back_inserter(analysis.findings));
      const auto chosen =
          trace::choose_replays(run.trace, analysis.rows, taken, plan.audit.replayed);
      for (const trace::ChosenCapture& one : chosen) {
        if (one.capture) annotate_capture(one, analysis.report.kernels.at(one.row));
      }
      trace::add_replays(analysis, replay_captures(backend, plan, chosen, stop, emit), clocks);
    };
  }
  return run_program_job(std::move(job), std::move(question));
}

}  // namespace syncscope
