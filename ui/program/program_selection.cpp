#include "ui/program/program_selection.h"

#include <algorithm>

#include "core/model/errors.h"
#include "core/report/focus_details.h"
#include "core/report/profile_tables.h"

namespace syncscope {
namespace {

/// The program's output is left out, since it grows all the time.
auto shown_parts_of(const Run& run) {
  return std::tuple_cat(
      std::tie(run.name, run.finish, run.findings, run.audit, run.timelines, run.explanations),
      std::tuple(run.points.size(), run.excerpts.size()));
}

bool is_edge_of(const MissingEdge& edge, const Finding& race) {
  return edge.id == race.id && race.occurrence &&
         edge.later.location == race.occurrence->location &&
         edge.earlier.location == race.occurrence->other_location &&
         edge.is_suspicion == (race.severity == Severity::note);
}

}  // namespace

ProgramSelection::Change ProgramSelection::follow(const HeldRun* held, bool is_live) {
  const int number = held ? held->number : 0;
  const bool is_same_run = std::exchange(number_, number) == number;
  const bool was_live = std::exchange(is_live_, is_live);
  if (is_same_run && (!held || (is_live && !is_empty()) ||
                      (was_live == is_live && shown_parts_of(held->run) == shown_parts_of(run_))))
    return Change::none;
  const bool keeps_timeline = held && is_same_run && held->run.timelines == run_.timelines;
  run_ = held ? held->run : Run();
  if (!keeps_timeline) {
    focus_.reset();
    race_.reset();
    instances_.clear();
    index_timeline(is_same_run);
    // The same time may now be other steps.
    if (stretch_) stretch_->steps.reset();
    if (!is_same_run || !rows_) stretch_.reset();
  }
  work_out_stretch();
  return is_same_run ? Change::update : Change::other_run;
}

void ProgramSelection::index_timeline(bool is_same_run) {
  const std::shared_ptr<const TimelineRows> earlier = std::exchange(rows_, nullptr);
  error_.clear();
  if (run_.timelines.empty() || run_.timelines.front().empty()) return;
  try {
    const ProgramProfile* const profile = last_profile(run_);
    rows_ = std::make_shared<TimelineRows>(
        std::make_shared<trace::TimelineIndex>(
            run_.timelines.front(), is_same_run && earlier ? &earlier->index() : nullptr),
        profile ? phases_of(*profile) : std::vector<std::string>());
  } catch (const InputError& error) {
    error_ = error.what();
  }
}

void ProgramSelection::work_out_stretch() {
  part_.reset();
  if (stretch_ && trace::can_select_from(run_, index()->timeline()))
    part_ = trace::selected_run(run_, *index(), *stretch_);
}

std::optional<std::size_t> ProgramSelection::typical_step() const {
  // So many are enough to find one, and a search of millions would be felt.
  constexpr std::size_t kMostSearched = 20'000;
  const ProgramProfile* const profile = last_profile(run_);
  if (!profile || !index() || index()->steps().size() == 0) return {};
  std::pair best(Duration::max(), index()->steps().size() - 1);
  std::size_t position = 0;
  index()->steps().visit(0, kMostSearched, [&](const trace::StepSpan& step) {
    if (step.is_steady)
      best = std::min(best,
                      {std::chrono::abs(step.length() - profile->loops.front().median), position});
    ++position;
  });
  return best.second;
}

/// From the first steady step on, since a warm-up is unlike the rest.
trace::Window ProgramSelection::steady_time() const {
  constexpr std::size_t kLongestWarmUp = 100'000;
  trace::Window time;
  index()->steps().visit(0, kLongestWarmUp, [&](const trace::StepSpan& step) {
    if (step.is_steady && time.from == trace::Time::min()) time.from = step.time.from;
  });
  return time;
}

void ProgramSelection::find_instances() {
  instances_.clear();
  if (!focus_ || !index()) return;
  instances_ = instances_of(*index(), *focus_, stretch_ ? stretch_->time : steady_time());
  if (instances_.empty() && !stretch_) instances_ = instances_of(*index(), *focus_, {});
  if (focus_->span || instances_.empty()) return;
  std::vector<trace::FoundSpan> candidates = instances_;
  if (const std::optional<std::size_t> step = stretch_ ? std::nullopt : typical_step()) {
    std::vector<trace::FoundSpan> in_step =
        instances_of(*index(), *focus_, index()->steps()[*step].time);
    // A line that only now and then takes long, as a checkpoint does, is shown where it does.
    if (!in_step.empty() &&
        index()->label_of(in_step.front()).kind == index()->label_of(instances_.front()).kind)
      candidates = std::move(in_step);
  }
  std::ranges::stable_sort(candidates, {}, &trace::FoundSpan::length);
  // A timer's finding quotes its median.
  if (index()->label_of(candidates.front()).kind == SpanKind::timer &&
      index()->timeline().id != kProfileTimeline) {
    focus_->span = candidates[(candidates.size() - 1) / 2];
    return;
  }
  // Half of their time is in shorter ones.
  trace::Time half{};
  for (const trace::FoundSpan& span : candidates) half += span.length();
  half /= 2;
  focus_->span = *std::find_if(
      candidates.begin(), candidates.end() - 1,
      [&](const trace::FoundSpan& span) { return (half -= span.length()) <= trace::Time{}; });
}

void ProgramSelection::select_stretch(std::optional<trace::Stretch> stretch) {
  if (std::exchange(stretch_, stretch) == stretch) return;
  work_out_stretch();
  if (focus_) focus_->span.reset();
  find_instances();
  Q_EMIT stretch_changed();
}

void ProgramSelection::select(std::optional<Focus> focus, const QObject* source) {
  focus_ = std::move(focus);
  race_.reset();
  find_instances();
  Q_EMIT focus_changed(source);
}

std::vector<Finding> ProgramSelection::races() const {
  std::vector<Finding> races;
  std::ranges::copy_if(run_.findings, std::back_inserter(races), is_race);
  return races;
}

std::optional<MissingEdge> ProgramSelection::edge() const {
  if (!rows_ || !race_) return std::nullopt;
  for (const MissingEdge& edge : rows_->races()) {
    if (is_edge_of(edge, *race_)) return edge;
  }
  return std::nullopt;
}

const SyncCost* ProgramSelection::judged_wait() const {
  if (!run_.audit || !focus_) return nullptr;
  const auto wait = std::ranges::find(run_.audit->waits, focus_->location, &SyncCost::location);
  return wait != run_.audit->waits.end() && wait->verdict ? &*wait : nullptr;
}

void ProgramSelection::select_race(const Finding& race, const QObject* source) {
  focus_.reset();
  instances_.clear();
  race_ = race;
  Q_EMIT focus_changed(source);
}

void ProgramSelection::select_race(const MissingEdge& edge, const QObject* source) {
  const auto race = std::ranges::find_if(run_.findings,
                                         [&](const Finding& one) { return is_edge_of(edge, one); });
  if (race != run_.findings.end()) select_race(*race, source);
}

void ProgramSelection::select_neighbour(bool is_later) {
  if (!focus_ || !focus_->span) return;
  const SpanKind kind = index()->label_of(*focus_->span).kind;
  const trace::SpanSet& all = focus_->spans;
  const trace::SpanSet alike(*index(), [&](const SpanLabel& label) {
    return label.kind == kind &&
           all.holds(static_cast<std::uint32_t>(&label - index()->timeline().labels.data()));
  });
  if (const auto next = trace::neighbour_of(*index(), alike, *focus_->span, is_later))
    focus_->span = next;
  Q_EMIT focus_changed(nullptr);
}

void ProgramSelection::clear() {
  select(std::nullopt);
  select_stretch(std::nullopt);
}

}  // namespace syncscope
