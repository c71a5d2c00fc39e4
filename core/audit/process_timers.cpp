#include "core/audit/process_timers.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/audit/measured_timers.h"
#include "core/audit/timer_symptoms.h"
#include "core/audit/true_time.h"
#include "core/model/format.h"
#include "core/model/symbols.h"
#include "core/trace/callers.h"

namespace syncscope::trace {
namespace {

/// Whether times between events were asked for, and none is of a timer of the program's own.
bool has_foreign_events(const ProcessTrace& process, const std::vector<FoundTimer>& timers) {
  const auto is_unexplained = [&](const Call& call) {
    return call.kind == CallKind::event_record && !is_recorded_by_library(process, call);
  };
  return process.has_call(CallKind::event_timer) &&
         std::ranges::count(timers, TimerSource::events, &FoundTimer::means) == 0 &&
         std::ranges::any_of(process.threads, [&](const ThreadTrace& thread) {
           return std::ranges::any_of(thread.calls, is_unexplained);
         });
}

/// Whether a later timer has the work of a cold measurement, warm.
bool is_warm_twin(const MeasuredTimer& other, const Measurement& cold) {
  const Measurement& warm = other.measurements.back();
  if (warm.start <= cold.start || times_start_up(warm) || warm.pieces == 0 || cold.pieces == 0)
    return false;
  const double ratio = (warm.busy / warm.pieces) / (cold.busy / cold.pieces);
  return warm.longest_work == cold.longest_work && ratio > 0.25 && ratio < 4;
}

/// What is printed is what is judged, unless that is too little to tell a bug from noise. Then the
/// others with as much work count too.
std::vector<Measurement> measurements_to_judge(const MeasuredTimer& timer) {
  constexpr std::size_t kEnough = 3;
  std::vector<Measurement> printed;
  std::ranges::copy_if(timer.measurements, std::back_inserter(printed), &Measurement::is_printed);
  if (printed.size() >= kEnough) return printed;
  std::vector<Measurement> alike;
  std::ranges::copy_if(timer.measurements, std::back_inserter(alike),
                       [&](const Measurement& timed) {
                         return printed.empty() ||
                                std::ranges::count(printed, timed.pieces, &Measurement::pieces) > 0;
                       });
  return alike;
}

/// What makes a series the same in each process.
std::string form_of(const NumberSeries& series, const PrintedTime& time) {
  return fmt::format("{} {} {} {}", series.words, time.location.text, time.arithmetic,
                     time.numbers.front().to);
}

class ProcessJudge {
 public:
  ProcessJudge(const Trace& trace, ProcessView& view, std::span<const GpuSample> samples,
               TimerTotals& totals)
      : process_(*view.trace),
        view_(view),
        totals_(totals),
        source_(trace, process_),
        sharing_(trace, process_, samples) {}

  TimerCoverage judge() {
    const auto [work, untimed] = measurer_.work_and_untimed();
    TimerCoverage coverage{work, untimed, !measurer_.is_exhausted()};
    coverage.has_foreign_events = has_foreign_events(process_, found_.timers);
    for (const MeasuredTimer& timer : timers_) {
      for (const Measurement& timed : timer.measurements)
        truths_[{timer.found, timed.use}] = truth_of(timed);
    }
    std::set<const PrintedMatch*> judged;
    for (const MeasuredTimer& timer : timers_) {
      add_timer(timer);
      judged.insert(timer.matches.begin(), timer.matches.end());
      coverage.lacks_lines = coverage.lacks_lines || timer.start.file == 0;
    }
    for (const PrintedMatch& match : found_.printed.matched) {
      if (!judged.contains(&match)) add_time_of_host(match);
    }
    for (const UnmatchedNumbers& unmatched : found_.printed.unmatched) {
      const PrintedTime time = printed_time(printed_, unmatched);
      totals_.add_printed(unmatched.series->numbers[unmatched.numbers.front()],
                          form_of(*unmatched.series, time), time);
    }
    for (const Frame& read : found_.unpaired)
      coverage.unpaired.insert(location_of(process_, read).text);
    return coverage;
  }

 private:
  PrintedTime time_of(const PrintedMatch& match, const Misprint& misprint) const {
    std::vector<std::optional<Duration>> truths;
    truths.reserve(match.uses.size());
    for (const UseId id : match.uses) {
      const auto known = truths_.find({&found_.timers[id.timer], id.use});
      truths.push_back(known == truths_.end() ? std::nullopt : known->second);
    }
    return printed_time(printed_, match, truths, misprint);
  }

  void add_printed(const PrintedMatch& match, const PrintedTime& time, const TimerKey& key = {}) {
    totals_.add_printed(match.series->numbers[match.numbers.front().number],
                        form_of(*match.series, time), time, key);
  }

  void add_time_of_host(const PrintedMatch& match) {
    const UseId last = match.uses[match.numbers.back().end - 1];
    const FoundTimer& timer = found_.timers[last.timer];
    const auto calls = view_.queues[timer.thread].calls_between(timer.uses[last.use].from,
                                                                timer.uses[last.use].to);
    PrintedTime time = time_of(match, {});
    time.location = location_of(process_, ends_of(timer.open, timer.close).first);
    time.note =
        std::ranges::count(calls, CallKind::wait, &Call::kind) > 0 ? "only waits" : "no GPU work";
    add_printed(match, time);
  }

  /// Those beside its printed times, or else what the program prints as soon as it has stopped.
  std::string words_of_timer(const MeasuredTimer& timer) const {
    std::string words;
    for (const PrintedMatch* match : timer.matches) words += match->series->words + ' ';
    if (!timer.matches.empty()) return words;
    const ThreadQueue& queue = view_.queues[timer.found->thread];
    const Time stop = timer.found->uses[timer.measurements.front().use].to;
    const std::vector<Output>& output = queue.thread().output;
    for (auto next = std::ranges::lower_bound(output, stop, {}, &Output::at);
         next != output.end() && !words.ends_with('\n') &&
         queue.queued_between(stop, next->at).empty();
         ++next)
      words += next->text;
    return words;
  }

  TimerContext context_of(const MeasuredTimer& timer) const {
    const std::string names =
        join({std::string(bare_name(process_.names[timer.start.function])),
              std::string(bare_name(process_.names[timer.measurements.back().longest_work]))},
             " ");
    TimerContext context{intent_of(words_of_timer(timer), names), timer.found->pairing};
    context.without_work = timer.without_work;
    const auto cold = std::ranges::find_if(timer.measurements, times_start_up);
    if (cold == timer.measurements.end()) return context;
    context.is_timed_warm = std::ranges::any_of(timers_, [&](const MeasuredTimer& other) {
      // A cold result under a label of its own is taken for that of other code.
      const bool is_same_code = other.start.file == timer.start.file &&
                                other.start.line == timer.start.line &&
                                (timer.matches.empty() || timer.label == other.label);
      return &other != &timer && (is_same_code || context.intent.first_call) &&
             is_warm_twin(other, *cold);
    });
    return context;
  }

  TimerLocation location_of_timer(const MeasuredTimer& timer, bool needs_fix) {
    // Where one line starts and stops it, as a `with` does, the wait belongs in the code that it
    // calls.
    const bool is_one_line =
        timer.start.file == timer.stop.file && timer.start.line == timer.stop.line;
    const Frame& stop = is_one_line ? timer.found->close.front() : timer.stop;
    Frame next = stop;
    ++next.line;
    const Site& open = timer.found->open;
    const auto caller =
        static_cast<std::size_t>(depths_below_shared(open, timer.found->close).first) + 1;
    return {{location_of(process_, timer.start), timer.found->means, timer.label,
             caller < open.size() ? location_of(process_, open[caller]).text : ""},
            process_.names[timer.found->function],
            needs_fix ? source_.wait_line(timer.start) : "",
            location_of(process_, stop),
            location_of(process_, next)};
  }

  /// Of the median measurement. A mean has its share of the first one's start-up too.
  std::vector<TimerPart> parts_of_timer(const FoundTimer& found,
                                        std::vector<Measurement> measurements,
                                        const Judgement& judgement) {
    const auto middle = measurements.begin() + (std::ssize(measurements) - 1) / 2;
    std::ranges::nth_element(measurements, middle, {}, &Measurement::length);
    std::vector<TimerPart> parts = measurer_.parts_of(found, found.uses[middle->use]);
    for (const auto& [finding, shown] : judgement.bugs) {
      if (!finding->is_of_mean) continue;
      Duration start_up{};
      for (const Measurement* timed : shown) start_up += timed->start_up;
      parts.insert(parts.begin(), {PartKind::start_up, "start-up", start_up / shown.size()});
    }
    return parts;
  }

  void add_timer(const MeasuredTimer& timer) {
    const std::vector<Measurement> measurements = measurements_to_judge(timer);
    TimerContext context = context_of(timer);
    JudgedTimer judged{.pairing = timer.found->pairing, .measurements = measurements};
    for (const PrintedMatch* match : timer.matches) {
      Misprint misprint = misprint_in(*match, timer.matches, measurements.back().has_one_kind);
      // A compiler or a tuner launches kernels that the program's loop does not count.
      if (misprint.kind != Misprint::Kind::unit && times_start_up(measurements.back()))
        misprint = {};
      if (misprint.kind != Misprint::Kind::none)
        (misprint.kind == Misprint::Kind::doubtful_count ? context.doubt : context.misprint) =
            misprint.note;
      judged.printed.push_back(
          {time_of(*match, misprint), misprint, is_average(match->formula, match->numbers.back())});
    }
    judged.judgement = judge_timer(measurements, context);
    const Soundness verdict = judged.judgement.verdict;
    judged.location = location_of_timer(timer, verdict == Soundness::wrong);
    judged.parts = parts_of_timer(*timer.found, measurements, judged.judgement);
    totals_.add(process_, judged);
    for (std::size_t i = 0; auto& [time, misprint, is_mean] : judged.printed) {
      time.location = judged.location.key.start;
      time.verdict = verdict;
      add_printed(*timer.matches[i++], time, judged.location.key);
    }
    Track& track =
        view_.tracks.emplace_back(Track{judged.location.key.start, verdict, timer.found->thread});
    for (const Measurement& timed : timer.measurements)
      track.uses.emplace_back(timed.start, timed.length);
  }

  const ProcessTrace& process_;
  ProcessView& view_;
  TimerTotals& totals_;
  SourceReading source_;
  const GpuSharing sharing_;
  const ProcessFacts facts_{process_, view_.queues};
  const std::vector<Site> own_frames_ = timing_sites(process_);
  const PrintedNumbers printed_ = printed_numbers(process_);
  const ProgramTimers found_ = find_timers(facts_, view_.queues, own_frames_, printed_);
  TimerMeasurer measurer_{facts_, view_.queues, own_frames_, sharing_};
  const std::vector<MeasuredTimer> timers_ =
      measure_timers(found_, view_.queues, measurer_, source_);
  std::map<std::pair<const FoundTimer*, std::size_t>, std::optional<Duration>>
      truths_;  ///< By use.
};

}  // namespace

TimerCoverage judge_timers(const Trace& trace, ProcessView& view,
                           std::span<const GpuSample> samples, TimerTotals& totals) {
  return ProcessJudge(trace, view, samples, totals).judge();
}

}  // namespace syncscope::trace
