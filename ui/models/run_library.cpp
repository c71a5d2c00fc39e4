#include "ui/models/run_library.h"

#include <algorithm>
#include <ranges>

namespace syncscope {

std::string HeldRun::label() const {
  return run.name.empty() ? "Run " + std::to_string(number) : run.name;
}

const Run* RunLibrary::latest(const std::function<bool(const Run&)>& wanted) const {
  const auto found = std::find_if(runs_.rbegin(), runs_.rend(),
                                  [&](const HeldRun& held) { return wanted(held.run); });
  return found != runs_.rend() ? &found->run : nullptr;
}

const HeldRun* RunLibrary::find(const std::map<Task, int>& chosen, Task task) const {
  if (!chosen.contains(task)) return nullptr;
  const auto found = std::ranges::find(runs_, chosen.at(task), &HeldRun::number);
  return found != runs_.end() ? &*found : nullptr;
}

HeldRun& RunLibrary::at(int number) { return *std::ranges::find(runs_, number, &HeldRun::number); }

bool RunLibrary::is_shown(const HeldRun& held) const {
  const HeldRun* const first = front(held.task());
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

HeldRun& RunLibrary::add(HeldRun held) {
  fronts_[held.task()] = held.number = ++numbers_;
  return runs_.emplace_back(std::move(held));
}

void RunLibrary::add(Recording recording) {
  const int batch = new_batch();
  for (Run& run : recording.runs) add(HeldRun{.run = std::move(run), .batch = batch});
  Q_EMIT changed();
}

void RunLibrary::bring_to_front(int number) {
  fronts_[at(number).task()] = number;
  Q_EMIT changed();
}

void RunLibrary::set_shown(int number, bool shown) {
  HeldRun& held = at(number);
  const Task task = held.task();
  const std::vector<const HeldRun*> others = overlaid(task);
  held.ticked = shown;
  if (shown && !front(task)) fronts_[task] = number;
  if (!shown && front(task) == &held) fronts_[task] = others.empty() ? 0 : others.back()->number;
  Q_EMIT changed();
}

void RunLibrary::toggle_baseline(int number) {
  HeldRun& held = at(number);
  int& pinned = baselines_[held.task()];
  pinned = pinned == number ? 0 : number;
  held.ticked.reset();
  Q_EMIT changed();
}

void RunLibrary::rename(int number, const std::string& name) {
  at(number).run.name = name;
  Q_EMIT changed();
}

void RunLibrary::remove(int number) {
  std::list<HeldRun> leaving;
  leaving.splice(leaving.end(), runs_, std::ranges::find(runs_, number, &HeldRun::number));
  const Task task = leaving.front().task();
  if (fronts_[task] == number) {
    for (const HeldRun& held : runs_) {
      if (held.task() == task) fronts_[task] = held.number;
    }
  }
  Q_EMIT removed();
  Q_EMIT changed();
}

}  // namespace syncscope
