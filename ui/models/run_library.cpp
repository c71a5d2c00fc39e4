#include "ui/models/run_library.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/conclude.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "ui/text.h"

namespace syncscope {

std::string HeldRun::label() const {
  if (!card.name.empty()) return card.name;
  return card.ordinal > 0 ? fmt::format("Run {}", card.ordinal) : document_name;
}

std::string HeldRun::full_label() const {
  return card.name.empty() && card.ordinal > 0 ? join({document_name, label()}, ": ") : label();
}

QString HeldRun::find_source(const std::string& named) const {
  return sources.find(named, excerpted_lines(run.excerpts, named)).path;
}

RunLibrary::RunLibrary(const Home& home)
    : keeper_(home.history), preferences_(std::make_shared<Preferences>(home.settings)) {
  connect(&keeper_, &RunKeeper::problem_reported, this, &RunLibrary::problem_reported);
}

void RunLibrary::restore(const std::filesystem::path& journals) {
  if (!keeper_.keeps()) return;
  for (const std::filesystem::path& journal : orphaned_journals(journals)) {
    try {
      keeper_.history().adopt(journal);
    } catch (const InputError& error) {
      Q_EMIT problem_reported(qt_text(error.what()));
    }
  }
  catch_up();
  std::map<Task, HeldRun*> newest;
  std::map<Task, HeldRun*> pinned;
  for (HeldRun& held : runs_) {
    newest[held.task()] = &held;
    if (held.card.is_baseline) pinned[held.task()] = &held;
  }
  for (const auto& [task, held] : newest) {
    // A large one would slow the start, and waits for a click.
    if (keeper_.history().size_of(held->card) < Bytes{4 * kMi} && load(*held))
      fronts_[task] = held->number;
  }
  for (const auto& [task, held] : pinned) {
    if (load(*held)) baselines_[task] = held->number;
  }
  Q_EMIT changed();
}

void RunLibrary::catch_up() {
  // While we write, the folder is behind us.
  if (!keeper_.keeps() || !keeper_.is_idle()) return;
  std::map<std::string, RunCard> kept;
  for (RunCard& card : keeper_.history().cards()) kept[card.id] = std::move(card);
  const auto gone = std::erase_if(
      runs_, [&](const HeldRun& held) { return !held.is_loaded && !kept.contains(held.card.id); });
  bool is_renamed = false;
  for (HeldRun& held : runs_) {
    const auto entry = kept.extract(held.card.id);
    if (!entry) continue;
    const RunCard& card = entry.mapped();
    if (!held.is_loaded) held.card = card;
    // A name or a pin from another window must not be lost when this one writes the card again.
    is_renamed = is_renamed || held.card.name != card.name;
    held.card.name = held.run.name = card.name;
    held.card.has_default_name = card.has_default_name;
    held.card.is_baseline = card.is_baseline;
  }
  for (auto& [id, card] : kept)
    runs_.push_back({.card = std::move(card),
                     .is_loaded = false,
                     .number = ++numbers_,
                     .batch = new_batch(),
                     .sources = {.preferences = preferences_}});
  if (gone == 0 && kept.empty() && !is_renamed) return;
  Q_EMIT removed();
  Q_EMIT changed();
}

bool RunLibrary::load(HeldRun& held) try {
  if (held.is_loaded) return true;
  held.run = keeper_.history().load(held.card);
  held.card.describe(held.run);
  return held.is_loaded = true;
} catch (const InputError& error) {
  Q_EMIT problem_reported(qt_text(error.what()));
  return false;
}

const HeldRun* RunLibrary::latest(const std::function<bool(const Run&)>& wanted) const {
  const auto found = std::find_if(runs_.rbegin(), runs_.rend(), [&](const HeldRun& held) {
    return held.is_loaded && wanted(held.run);
  });
  return found != runs_.rend() ? &*found : nullptr;
}

const HeldRun* RunLibrary::find(const std::map<Task, int>& chosen, Task task) const {
  if (!chosen.contains(task)) return nullptr;
  const auto found = std::find_if(
      runs_.rbegin(), runs_.rend(),
      [number = chosen.at(task)](const HeldRun& held) { return held.number == number; });
  return found != runs_.rend() ? &*found : nullptr;
}

HeldRun& RunLibrary::at(int number) { return *std::ranges::find(runs_, number, &HeldRun::number); }

std::vector<const RunCard*> RunLibrary::cards() const {
  std::vector<const RunCard*> all;
  all.reserve(runs_.size());
  for (const HeldRun& held : runs_) all.push_back(&held.card);
  return all;
}

bool RunLibrary::is_shown(const HeldRun& held) const {
  const HeldRun* const first = held.is_loaded ? front(held.task()) : nullptr;
  if (&held == first) return true;
  return first && held.ticked.value_or(held.batch == first->batch || held.batch == first->beside ||
                                       &held == baseline(held.task()));
}

std::vector<const HeldRun*> RunLibrary::overlaid(Task task) const {
  std::vector<const HeldRun*> shown;
  const HeldRun* const first = front(task);
  for (const HeldRun& held : runs_) {
    if (held.task() == task && &held != first && is_shown(held)) shown.push_back(&held);
  }
  return shown;
}

Recording RunLibrary::recording_of(const std::vector<const HeldRun*>& runs) const {
  Recording recording;
  for (const HeldRun* held : runs) {
    recording.runs.push_back(held->run);
    recording.views.push_back({held->card.ordinal, held->card.color, held->batch, held->beside,
                               held->ticked, held == front(held->task()),
                               held == baseline(held->task())});
  }
  return recording;
}

HeldRun& RunLibrary::add(HeldRun held) {
  held.card.describe(held.run);
  held.card.follow(cards());
  held.sources.preferences = preferences_;
  fronts_[held.task()] = held.number = ++numbers_;
  return runs_.emplace_back(std::move(held));
}

void RunLibrary::keep(HeldRun& held, const std::shared_ptr<Journal>& journal) {
  held.card.describe(held.run);
  keeper_.store(held.card, held.run, journal);
}

void RunLibrary::update_card(const HeldRun& held) {
  // The history may have dropped a run that is still in the window, and now it is wanted.
  if (held.card.is_permanent() && held.is_loaded && held.run.finish.outcome != Outcome::running &&
      keeper_.history().size_of(held.card).count == 0)
    return keeper_.store(held.card, held.run, {});
  keeper_.update(held.card);
}

void RunLibrary::adopt(Recording recording) {
  const int batch = new_batch();
  for (Run& run : recording.runs) {
    // A pasted recording's name may be the user's.
    const bool is_imported = run.is_imported();
    keep(add({.run = std::move(run),
              .card = {.id = new_run_id(), .has_default_name = is_imported},
              .batch = batch}));
  }
  Q_EMIT changed();
}

int RunLibrary::open(Recording recording, const std::string& name, const QString& folder) {
  const int document = new_batch();
  const bool has_views = recording.views.size() == recording.runs.size();
  std::map<int, int> batches{{0, 0}};
  const auto batch_for = [&](int saved) {
    return batches.try_emplace(saved, batches_ + static_cast<int>(batches.size())).first->second;
  };
  std::map<Task, int> counts;
  for (const Run& run : recording.runs) ++counts[run.job().listed_with];
  std::map<Task, int> ordinals;
  std::map<Task, int> in_front;
  for (std::size_t index = 0; index < recording.runs.size(); ++index) {
    HeldRun& held = add({.run = std::move(recording.runs[index]),
                         .batch = document,
                         .document = document,
                         .document_name = name,
                         .sources = {folder}});
    held.card.ordinal = counts[held.task()] > 1 ? ++ordinals[held.task()] : 0;
    if (!has_views) continue;
    const RunView& view = recording.views[index];
    held.card.ordinal = view.ordinal;
    held.card.color = view.color;
    held.batch = batch_for(view.batch);
    held.beside = batch_for(view.beside);
    held.ticked = view.ticked;
    if (view.is_in_front) in_front[held.task()] = held.number;
    // The user's own stays marked, and is the baseline again when this file is closed.
    if (view.is_baseline) baselines_[held.task()] = held.number;
  }
  batches_ += static_cast<int>(batches.size());
  for (const auto& [task, number] : in_front) fronts_[task] = number;
  Q_EMIT changed();
  return document;
}

void RunLibrary::close(int document) {
  const auto is_its = [&](const HeldRun& held) { return held.document == document; };
  std::erase_if(removed_, is_its);
  std::list<HeldRun> leaving;
  for (auto next = runs_.begin(); next != runs_.end();) {
    if (const auto one = next++; is_its(*one)) leaving.splice(leaving.end(), runs_, one);
  }
  announce_removal();
}

void RunLibrary::announce_removal() {
  for (auto& [task, number] : fronts_) {
    if (number == 0 || front(task)) continue;
    const auto newest =
        std::find_if(runs_.rbegin(), runs_.rend(),
                     [wanted = task](const HeldRun& held) { return held.task() == wanted; });
    number = newest != runs_.rend() && load(*newest) ? newest->number : 0;
  }
  for (const HeldRun& held : runs_) {
    if (held.card.is_baseline && held.is_loaded && !baseline(held.task()))
      baselines_[held.task()] = held.number;
  }
  Q_EMIT removed();
  Q_EMIT changed();
}

void RunLibrary::bring_to_front(int number) {
  if (HeldRun& held = at(number); load(held)) fronts_[held.task()] = number;
  Q_EMIT changed();
}

void RunLibrary::set_shown(int number, bool shown) {
  HeldRun& held = at(number);
  if (!load(held)) return;
  const Task task = held.task();
  const std::vector<const HeldRun*> others = overlaid(task);
  held.ticked = shown;
  if (shown && !front(task)) fronts_[task] = number;
  if (!shown && front(task) == &held) fronts_[task] = others.empty() ? 0 : others.back()->number;
  Q_EMIT changed();
}

void RunLibrary::pin(Task task, int number) {
  baselines_[task] = number;
  for (HeldRun& held : runs_) {
    if (held.task() != task || held.card.is_baseline == (held.number == number)) continue;
    held.card.is_baseline = held.number == number;
    update_card(held);
  }
}

void RunLibrary::toggle_baseline(int number) {
  HeldRun& held = at(number);
  if (!load(held)) return;
  pin(held.task(), baseline(held.task()) == &held ? 0 : number);
  held.ticked.reset();
  Q_EMIT changed();
}

void RunLibrary::add_explanation(int number, Explanation explanation,
                                 const std::vector<SourceExcerpt>& excerpts) {
  HeldRun& held = at(number);
  held.run.apply(std::move(explanation));
  for (const SourceExcerpt& excerpt : excerpts) {
    if (std::ranges::count(held.run.excerpts, excerpt) == 0) held.run.apply(excerpt);
  }
  conclude(held.run);
  keep(held);
  Q_EMIT changed();
}

void RunLibrary::add_timeline(int number, Timeline timeline) {
  HeldRun& held = at(number);
  held.run.apply(std::move(timeline));
  keep(held);
  Q_EMIT changed();
}

void RunLibrary::rename(int number, const std::string& name) {
  HeldRun& held = at(number);
  held.card.name = held.run.name = name;
  held.card.has_default_name = false;
  update_card(held);
  Q_EMIT changed();
}

void RunLibrary::remove(int number) {
  HeldRun& held = at(number);
  // An undo stores it again from memory.
  const bool can_return = load(held);
  keeper_.remove(held.card);
  std::list<HeldRun> lost;
  std::list<HeldRun>& leaving = can_return ? removed_ : lost;
  leaving.splice(leaving.end(), runs_, std::ranges::find(runs_, number, &HeldRun::number));
  announce_removal();
}

void RunLibrary::undo_remove() {
  if (removed_.empty()) return;
  HeldRun& held = removed_.back();
  runs_.splice(
      std::ranges::find_if(runs_, [&](const HeldRun& other) { return other.number > held.number; }),
      removed_, std::prev(removed_.end()));
  if (held.card.is_baseline) pin(held.task(), held.number);
  keep(held);
  bring_to_front(held.number);
}

}  // namespace syncscope
