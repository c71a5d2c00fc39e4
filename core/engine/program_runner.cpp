#include "core/engine/program_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include "core/engine/program_run.h"
#include "core/findings/make_finding.h"
#include "core/findings/recording_gap_kinds.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/os/standard_input.h"
#include "core/trace/debug_info.h"
#include "core/trace/program_series.h"
#include "core/trace/program_sources.h"

namespace syncscope {
namespace {

class ProgramRunner {
 public:
  ProgramRunner(JobContext job, TraceQuestion question)
      : order_(job.order),
        question_(std::move(question)),
        plan_(job.order.plan.audit),
        has_gpu_(job.start.device.is_gpu),
        start_(std::move(job.start)),
        stop_(job.stop),
        emit_(job.emit) {}

  RunFinished run() {
    const std::vector<Coordinates> values = trace::axis_values(order_.plan);
    throw_if_stopped(stop_);
    Timeline timeline;
    for (std::size_t done = 0; done < values.size() && can_trace_ && !stop_.stop_requested();
         ++done) {
      trace::Analysis analysis =
          run_at(values[done], {.done = done, .total = values.size() > 1 ? values.size() : 0});
      series_.add(values[done], analysis);
      // Its labels refer to the last profile.
      if (!analysis.timeline.empty() &&
          (timeline.empty() || !question_.follow || !analysis.report.profiles.empty()))
        timeline = std::move(analysis.timeline);
      if (done + 1 == values.size()) continue;
      emit_so_far(series_);
      if (order_.is_watched()) emit_timeline(timeline);
    }
    if (start_) {
      throw_if_stopped(stop_);
      throw InputError(first_start_error_);
    }
    std::vector<Finding> findings = series_.findings();
    AuditReport report = report_of(series_);
    // With no GPU here, it is certain that none was used.
    if (has_gpu_ && !has_seen_cuda_ && report.exit_status == 0 && !stop_.stop_requested())
      findings.insert(findings.begin(), make_finding(kNoCudaSeen));
    report.findings.emplace();
    emit_(std::move(report));
    for (const Finding& finding : findings) emit_(finding);
    emit_timeline(std::move(timeline));
    throw_if_stopped(stop_);
    const std::string shortfalls = describe_shortfalls(findings);
    return {shortfalls.empty() ? Outcome::completed : Outcome::failed, shortfalls};
  }

 private:
  trace::Analysis run_at(const Coordinates& at, const Progress& progress) {
    try {
      return start_and_analyse(at, progress);
    } catch (const StartError& error) {
      if (first_start_error_.empty()) first_start_error_ = error.what();
      return {.findings = {make_finding(kProgramNotStarted,
                                        "error"_is(std::string_view(error.what())))},
              .report = {.ending = "could not be started", .exit_status = kNotStarted}};
    }
  }

  trace::Analysis start_and_analyse(const Coordinates& at, Progress progress) {
    const trace::TraceFolder traces;
    progress.activity = join({"Running " + plan_.command.front(), format_coordinates(at)}, " at ");
    emit_(progress);
    if (order_.attachment != Attachment::captured) input_.rewind();
    if (question_.before_running) question_.before_running();
    const trace::Time began = trace_clock();
    const trace::Window part = part_to_record(began);
    std::vector<std::string> environment = question_.use_captures
                                               ? traces.capturing_environment(order_.plan)
                                               : traces.environment(question_.call_sites);
    std::ranges::move(trace::TraceFolder::environment_for(part), std::back_inserter(environment));
    Process program =
        start_program(plan_, at, {.environment = environment, .attachment = order_.attachment});
    if (auto start = std::exchange(start_, {})) emit_(*std::move(start));
    const trace::Trace blank{.began = began, .recorded = part, .folder = plan_.folder};
    std::optional<LiveFollower> live;
    if (question_.follow && order_.is_watched())
      live.emplace(question_.follow(traces.path(), blank));
    const auto must_end = [&] {
      if (question_.while_running) question_.while_running();
      if (auto so_far = live ? live->take() : std::nullopt) emit_live(at, *std::move(so_far));
      return stop_.stop_requested();
    };
    // The runs of a sweep must not overlap. A process that was killed never finishes its trace.
    const auto may_run_on = [&] {
      return at.empty() && trace_clock() > part.to &&
             (traces.is_complete() || trace_clock() - part.to > std::chrono::seconds(5));
    };
    const trace::Time ended =
        follow_program(program, order_.attachment, OutputRelay(emit_, order_.relays_all_output),
                       must_end, may_run_on);
    live.reset();
    const bool was_stopped = stop_.stop_requested();
    const bool runs_on = !program.has_ended();
    const std::string ending = runs_on ? leave_running(program) : program.finish();

    progress.activity = "Reading the trace";
    emit_(progress);
    const trace::Trace trace = read_trace(traces, blank, ended);
    trace::Analysis analysis = question_.analyse(trace);
    analysis.report.ending = ending;
    analysis.report.exit_status = runs_on ? 0 : program.exit_status();
    if (analysis.report.exit_status != 0 && !was_stopped)
      analysis.findings.insert(analysis.findings.begin(),
                               make_finding(kProgramEndedBadly, "ending"_is(analysis.report.ending),
                                            "status"_is(program.exit_status())));
    analysis.timeline.title = join({analysis.timeline.title, format_coordinates(at)}, ", at ");
    emit_cases(analysis, at);
    if (question_.use_captures && can_trace_) {
      // What is known need not wait for the replays.
      trace::ProgramSeries so_far = series_;
      so_far.add(at, analysis);
      emit_so_far(so_far);
      emit_timeline(analysis.timeline);
      question_.use_captures({at, trace, traces.path()}, analysis);
      emit_cases(analysis, at);
    }
    return analysis;
  }

  trace::Window part_to_record(trace::Time began) const {
    const auto after = [&](double seconds) {
      return began + std::chrono::round<trace::Time>(std::chrono::duration<double>(seconds));
    };
    return {plan_.delay > 0 ? after(plan_.delay) : trace::Time::min(),
            plan_.duration ? after(plan_.delay + *plan_.duration) : trace::Time::max()};
  }

  static std::string leave_running(Process& program) {
    const pid_t id = program.id();
    const std::string log = program.leave_running();
    return fmt::format("is still running, as process {}{}", id,
                       log.empty() ? "" : ", and now prints to " + log);
  }

  trace::Trace read_trace(const trace::TraceFolder& traces, const trace::Trace& blank,
                          trace::Time ended) {
    trace::Trace trace = traces.read(question_.takes_parts ? trace::kInParts : trace::kWholeTrace);
    trace.began = blank.began;
    trace.ended = ended;
    trace.recorded = blank.recorded;
    trace.folder = blank.folder;
    trace::add_debug_info(trace);
    trace::add_sources(trace);
    has_seen_cuda_ = has_seen_cuda_ || trace.cuda_starts > 0 || !trace.processes.empty();
    can_trace_ = std::ranges::all_of(trace.processes, [](const trace::ProcessTrace& process) {
      return process.tracing_error.empty();
    });
    return trace;
  }

  void emit_so_far(const trace::ProgramSeries& series) const {
    if (start_) return;
    AuditReport report = report_of(series);
    report.findings = series.findings();
    emit_(std::move(report));
  }

  void emit_live(const Coordinates& at, trace::Analysis analysis) const {
    trace::ProgramSeries so_far = series_;
    analysis.report.ending = "was still running";
    so_far.add(at, analysis);
    LiveProfile live{report_of(so_far), std::move(analysis.timeline)};
    live.report.findings = so_far.findings();
    emit_(std::move(live));
  }

  /// A long one goes in pieces, since a record has a limit.
  void emit_timeline(Timeline timeline) const {
    constexpr std::size_t kBlocksInRecord = 512;
    const std::vector<SpanBlock> blocks = std::exchange(timeline.blocks, {});
    for (std::span rest(blocks); !rest.empty(); timeline.first_block += timeline.blocks.size()) {
      const auto piece = rest.first(std::min(rest.size(), kBlocksInRecord));
      timeline.blocks.assign(piece.begin(), piece.end());
      emit_(timeline);
      rest = rest.subspan(piece.size());
    }
  }

  void emit_cases(trace::Analysis& analysis, const Coordinates& at) const {
    const auto emit_all = [&](auto& cases) {
      for (auto& one : std::exchange(cases, {})) {
        one.at.insert(at.begin(), at.end());
        emit_(std::move(one));
      }
    };
    emit_all(analysis.points);
    emit_all(analysis.explanations);
  }

  AuditReport report_of(const trace::ProgramSeries& series) const {
    AuditReport report = series.report();
    if (question_.complete_report) question_.complete_report(report);
    return report;
  }

  const Order& order_;
  TraceQuestion question_;
  const AuditPlan& plan_;
  const bool has_gpu_;
  std::optional<RunStarted> start_;  ///< Until a program has started.
  const std::stop_token& stop_;
  const Emit& emit_;
  trace::ProgramSeries series_;
  InputMark input_;
  std::string first_start_error_;
  bool has_seen_cuda_ = false;
  bool can_trace_ = true;
};

}  // namespace

void validate_program(const Plan& plan) {
  const AuditPlan& program = plan.audit;
  if (program.command.empty()) throw InputError("command: name a program to run.");
  if (!program.replayed.empty() && !plan.replays())
    throw InputError(
        "kernel: it picks the kernels that a profile replays, but replays are turned off.");
  if (std::ranges::count(program.replayed, "") > 0)
    throw InputError(
        "kernel: it is empty; leave it out to replay the kernels that take the most time.");
  constexpr double kLongestPart = 7 * 24 * 3600;
  if (!program.steps.empty()) parse_step_range(program.steps);
  if (!(program.delay >= 0 && program.delay <= kLongestPart))
    throw InputError(fmt::format("delay: expected seconds from 0 to {}, and found {}.",
                                 kLongestPart, program.delay));
  if (program.duration && !(*program.duration > 0 && *program.duration <= kLongestPart))
    throw InputError(fmt::format("duration: expected seconds above 0 and up to {}, and found {}.",
                                 kLongestPart, *program.duration));
  if (plan.captures() && (program.delay > 0 || program.duration))
    throw InputError(
        "delay and duration: launches are captured and replayed only in a whole run. Use --steps "
        "or --capture-step instead.");
  if (std::error_code ignored;
      !program.folder.empty() && !std::filesystem::is_directory(program.folder, ignored))
    throw InputError("folder: there is no folder " + in_quotes(program.folder) + ".");
}

RunFinished run_program_job(JobContext job, TraceQuestion question) {
  return ProgramRunner(std::move(job), std::move(question)).run();
}

}  // namespace syncscope
