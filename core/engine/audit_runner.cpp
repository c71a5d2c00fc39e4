#include "core/engine/audit_runner.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "core/audit/audit_analysis.h"
#include "core/audit/audit_series.h"
#include "core/audit/debug_info.h"
#include "core/audit/profile_analysis.h"
#include "core/audit/trace_folder.h"
#include "core/audit/trace_reader.h"
#include "core/engine/program_run.h"
#include "core/engine/replay_runner.h"
#include "core/model/errors.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

void require_sound(const Plan& whole) {
  const AuditPlan& plan = whole.audit;
  if (plan.is_profile && (plan.requires_timers || !plan.ignored.empty()))
    throw InputError(
        "profile: it judges no timers, so it takes neither ignore nor require_timers.");
  if (!plan.replayed.empty() && !whole.runs_twice())
    throw InputError("kernel: it picks what a profile replays, and nothing is to be replayed.");
  if (std::ranges::count(plan.replayed, "") > 0)
    throw InputError("kernel: it is empty; leave it out to replay those that take the time.");
  if (std::error_code ignored;
      !plan.folder.empty() && !std::filesystem::is_directory(plan.folder, ignored))
    throw InputError("folder: there is no folder " + in_quotes(plan.folder) + ".");
}

class Auditor {
 public:
  Auditor(Backend& backend, const Order& order, const std::stop_token& stop, const Emit& emit)
      : backend_(backend), order_(order), plan_(order.plan.audit), stop_(stop), emit_(emit) {}

  void run() {
    const std::vector<Coordinates> values = audit::audited_values(order_.plan);
    throw_if_stopped(stop_);
    Timeline timeline;
    std::string error;
    for (std::size_t done = 0; done < values.size() && error.empty() && !stop_.stop_requested();
         ++done) {
      if (done > 0) emit_(series_.report());
      audit::Analysis analysis =
          run_at(values[done], {.done = done, .total = values.size() > 1 ? values.size() : 0});
      series_.add(values[done], analysis);
      if (!analysis.timeline.spans.empty()) timeline = std::move(analysis.timeline);
      error = analysis.error;
    }
    for (Finding& finding : series_.findings()) emit_(std::move(finding));
    if (!timeline.spans.empty()) emit_(std::move(timeline));
    emit_(series_.report());
    throw_if_stopped(stop_);
    if (!error.empty()) throw std::runtime_error(error);
  }

 private:
  audit::Analysis run_at(const Coordinates& at, Progress progress) {
    const audit::TraceFolder traces;
    progress.activity = join({"Running " + plan_.command.front(), format_coordinates(at)}, " at ");
    emit_(progress);
    if (order_.attachment != Attachment::captured) input_.rewind();
    const audit::Time began = trace_clock();
    Process program = start_program(
        plan_, at,
        {.environment = plan_.is_profile ? traces.profile_environment() : traces.environment(),
         .attachment = order_.attachment});
    const audit::Time ended = follow_program(program, order_.attachment, emit_, [this] {
      if (order_.plan.runs_twice()) log_clocks();
      return stop_.stop_requested();
    });

    progress.activity = "Reading the trace";
    emit_(progress);
    audit::Trace trace = audit::read_traces(traces.path());
    audit::add_debug_info(trace);
    audit::add_sources(trace, plan_.folder);
    trace.began = began;
    trace.ended = ended;
    audit::Analysis analysis =
        plan_.is_profile ? audit::profile_trace(trace) : audit::analyse_trace(trace, plan_.ignored);
    analysis.report.ending = program.finish();
    analysis.report.exit_status = program.exit_status();
    analysis.timeline.title = join({analysis.timeline.title, format_coordinates(at)}, ", at ");
    emit_cases(analysis, at);
    if (order_.plan.runs_twice() && analysis.error.empty()) {
      // The second run takes as long again, and what is known need not wait for it.
      audit::AuditSeries so_far = series_;
      so_far.add(at, analysis);
      emit_(so_far.report());
      run_replays({order_, at, trace, clocks_, input_}, analysis, stop_, emit_);
      emit_cases(analysis, at);
    }
    return analysis;
  }

  void emit_cases(audit::Analysis& analysis, const Coordinates& at) const {
    const auto emit_all = [&](auto& cases) {
      for (auto& one : std::exchange(cases, {})) {
        one.at.insert(at.begin(), at.end());
        emit_(std::move(one));
      }
    };
    emit_all(analysis.points);
    emit_all(analysis.explanations);
  }

  void log_clocks() {
    const audit::Time now = trace_clock();
    if (now - clocks_read_ < std::chrono::milliseconds(40)) return;
    clocks_read_ = now;
    for (const auto& [gpu, mhz] : backend_.read_clocks()) clocks_[gpu][now] = mhz;
  }

  Backend& backend_;
  const Order& order_;
  const AuditPlan& plan_;
  const std::stop_token& stop_;
  const Emit& emit_;
  audit::AuditSeries series_{plan_};
  InputMark input_;
  audit::ClockLog clocks_;
  audit::Time clocks_read_{};
};

}  // namespace

void run_audit(Backend& backend, const Order& order, const std::stop_token& stop,
               const Emit& emit) {
  require_sound(order.plan);
  Auditor(backend, order, stop, emit).run();
}

}  // namespace syncscope
