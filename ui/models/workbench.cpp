#include "ui/models/workbench.h"

#include <algorithm>
#include <utility>

namespace syncscope {

Workbench::Workbench(Backend& backend, QObject* parent)
    : QObject(parent), catalogue_(backend.catalogue()), engine_(backend) {
  connect(&timer_, &QTimer::timeout, this, &Workbench::collect);
  timer_.start(50);
}

const Run* Workbench::latest(const std::function<bool(const Run&)>& wanted) const {
  const auto found = std::find_if(runs_.rbegin(), runs_.rend(), wanted);
  return found != runs_.rend() ? &*found : nullptr;
}

void Workbench::add(Recording recording) {
  std::ranges::move(recording.runs, std::back_inserter(runs_));
  Q_EMIT runs_changed();
}

void Workbench::start(Plan plan) {
  // What the superseded run still sends is dropped, so it ends here.
  if (live_) std::exchange(live_, nullptr)->finish.outcome = Outcome::stopped;
  active_ = engine_.start({std::move(plan)});
  Q_EMIT running_changed();
}

void Workbench::receive(Record record) {
  if (std::holds_alternative<RunStarted>(record)) live_ = &runs_.emplace_back();
  if (const auto* const progress = std::get_if<Progress>(&record)) Q_EMIT progressed(*progress);
  if (const auto* const point = std::get_if<Point>(&record); point && point->sensors) {
    Q_EMIT sensed(*point->sensors);
  }
  if (live_) live_->apply(std::move(record));
}

void Workbench::collect() {
  bool changed = false;
  std::optional<RunFinished> finish;
  for (auto& [run, record] : engine_.take_records()) {
    if (run == 0) {
      survey_ = std::get<Survey>(record);
      Q_EMIT surveyed();
    } else if (run == active_) {
      if (const auto* const end = std::get_if<RunFinished>(&record)) finish = *end;
      changed = changed || !std::holds_alternative<Progress>(record);
      receive(std::move(record));
    }
  }
  if (finish) active_ = 0;
  if (changed) Q_EMIT runs_changed();
  if (!finish) return;
  const Run* const ended = std::exchange(live_, nullptr);
  Q_EMIT running_changed();
  Q_EMIT finished(*finish, ended);
}

}  // namespace syncscope
