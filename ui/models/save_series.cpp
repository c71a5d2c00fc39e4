#include "ui/models/save_series.h"

#include <algorithm>
#include <set>

#include "core/model/format.h"
#include "core/report/source_marks.h"

namespace syncscope {
namespace {

std::vector<SourceExcerpt> texts_named_in(const std::string& error) {
  std::set<std::string> files;
  for (const SourceMark& mark : compiler_notes(error).marks) files.insert(mark.file);
  std::vector<SourceExcerpt> texts;
  for (const std::string& file : files) {
    texts.push_back({file});
    for (const auto& [number, line] : SourceFinder().find(file).lines)
      texts.back().lines.push_back(as_excerpted(line));
  }
  return texts;
}

}  // namespace

SaveSeries::SaveSeries(Task task, Workbench& workbench) : task_(task), workbench_(workbench) {
  connect(&workbench, &Workbench::started, this, &SaveSeries::take_start);
  connect(&workbench, &Workbench::finished, this, &SaveSeries::take_end);
  connect(&workbench.runs(), &RunLibrary::changed, this, [this] {
    if (front_number() != front_at_error_) shown_error_.reset();
  });
}

int SaveSeries::front_number() const {
  const HeldRun* const front = workbench_.runs().front(task_);
  return front ? front->number : 0;
}

const HeldRun* SaveSeries::run_of(const Save& save, const HeldRun* like) const {
  const std::list<HeldRun>& all = workbench_.runs().all();
  const auto found = std::find_if(all.rbegin(), all.rend(), [&](const HeldRun& held) {
    return held.batch == save.batch &&
           (!like || (held.launcher == like->launcher &&
                      held.run.start.device.id == like->run.start.device.id));
  });
  return found != all.rend() ? &*found : nullptr;
}

void SaveSeries::add_save() {
  ++ordinals_;
  saves_.push_back({.ordinal = ordinals_, .name = "Save " + std::to_string(ordinals_)});
}

void SaveSeries::note_save(bool runs_now) {
  is_saved_ = true;
  if (!runs_now || saves_.empty()) return refuse_save({});
  if (!is_waiting()) add_save();
  saves_.back().time = QTime::currentTime();
  saves_.back().label = "compiling…";
  Q_EMIT changed();
}

void SaveSeries::refuse_save(const std::string& error) {
  if (!is_waiting()) return;
  if (error.empty()) {
    saves_.pop_back();
    --ordinals_;
  } else {
    fail(saves_.size() - 1, error);
  }
  Q_EMIT changed();
}

void SaveSeries::take_start(const Plan& plan) {
  // A run that is cut short by the next one sends no end.
  for (Save& save : saves_) {
    if (save.has_ended || save.batch == 0) continue;
    save.has_ended = true;
    save.label = "stopped";
  }
  if (plan.task == task_ && !plan.kernels.empty()) {
    std::set<std::string> named;
    for (const KernelChoice& choice : plan.kernels) named.insert(choice.source.file);
    if (const std::vector files(named.begin(), named.end());
        std::exchange(files_, files) != files) {
      saves_.clear();
      shown_error_.reset();
      ordinals_ = 0;
      is_saved_ = false;
    }
    if (!is_waiting()) is_saved_ ? add_save() : saves_.push_back({.name = "Run"});
    is_saved_ = false;
    Save& save = saves_.back();
    save.batch = workbench_.batch();
    save.label = "running…";
    if (save.time.isNull()) save.time = QTime::currentTime();
  }
  Q_EMIT changed();
}

std::string SaveSeries::describe(Save& save, const HeldRun& held) const {
  const std::optional<JudgedSave> judged = judge(held);
  const EditVerdict verdict = judged ? judged->verdict : judge_edit(nullptr, held.run, {});
  save.label = verdict.label;
  save.tone = verdict.tone;
  save.outputs = verdict.outputs;
  save.true_time = time_of_edit(held.run);
  if (judged) {
    save.verdict = verdict.sentence;
  } else {
    save.name = "Run " + std::to_string(held.card.ordinal);
    if (save.tone != Tone::bad) save.label = &save == &saves_.front() ? "first run" : "not edited";
  }
  const bool has_compiled =
      has_edit_times(held.run) || compiler_notes(verdict.failure).marks.empty();
  return has_compiled ? "" : verdict.failure;
}

void SaveSeries::take_end(const RunFinished& finish, const Run* run) {
  const auto ended = std::ranges::find(saves_, workbench_.batch(), &Save::batch);
  if (ended == saves_.end()) return;
  Save& save = *ended;
  // Of several machines, the one with bad news speaks for the save.
  if (std::exchange(save.has_ended, true) && save.tone == Tone::bad) return;
  const HeldRun* const held =
      workbench_.runs().latest([&](const Run& other) { return &other == run; });
  const std::string error = held ? describe(save, *held) : finish.error;
  if (finish.outcome == Outcome::stopped) {
    save.label = "stopped";
    save.tone = Tone::plain;
  } else if (!error.empty() && save.ordinal > 0) {
    fail(static_cast<std::size_t>(ended - saves_.begin()), error);
  }
  if (save.ordinal == 0 && &save == &saves_.back() && !run_of(save)) saves_.pop_back();
  Q_EMIT changed();
}

void SaveSeries::fail(std::size_t index, const std::string& error) {
  Save& save = saves_.at(index);
  save.has_ended = true;
  save.error = error;
  save.texts = texts_named_in(error);
  save.verdict = error_headline(error);
  save.label = save.texts.empty() ? "failed" : "does not compile";
  save.tone = Tone::bad;
  show_error(index);
}

void SaveSeries::show_error(std::size_t index) {
  shown_error_ = index;
  front_at_error_ = front_number();
}

void SaveSeries::choose(std::size_t index) {
  const Save& save = saves_.at(index);
  const HeldRun* const held = run_of(save);
  if (!save.error.empty()) {
    show_error(index);
  } else if (held) {
    shown_error_.reset();
    workbench_.runs().bring_to_front(held->number);
  }
  Q_EMIT changed();
}

const Save* SaveSeries::shown() const {
  if (shown_error_) return &saves_.at(*shown_error_);
  const HeldRun* const front = workbench_.runs().front(task_);
  const auto found = front ? std::ranges::find(saves_, front->batch, &Save::batch) : saves_.end();
  return found != saves_.end() ? &*found : nullptr;
}

std::optional<JudgedSave> SaveSeries::judge(const HeldRun& held) const {
  const auto save = std::ranges::find(saves_, held.batch, &Save::batch);
  if (save == saves_.end() || save->ordinal == 0) return std::nullopt;
  JudgedSave judged{&*save};
  std::string earlier;
  const HeldRun* last = nullptr;  // Whose outputs these are compared with.
  for (auto other = std::make_reverse_iterator(save); other != saves_.rend(); ++other) {
    const HeldRun* const its = run_of(*other, &held);
    if (!last && other->error.empty()) last = its;
    if (!its || !has_edit_times(its->run)) continue;
    // A save that went wrong or was stopped may lack the very times that matter.
    const bool covers = covers_edit(its->run, held.run);
    if (!covers && judged.before) continue;
    judged.before = its;
    judged.before_name = other->name;
    earlier = other == std::make_reverse_iterator(save) ? "the last save" : other->name;
    if (covers) break;
  }
  judged.verdict = judge_edit(judged.before ? &judged.before->run : nullptr, held.run, earlier,
                              last ? &last->run : nullptr);
  return judged;
}

}  // namespace syncscope
