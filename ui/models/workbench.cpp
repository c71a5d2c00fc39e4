#include "ui/models/workbench.h"

#include <algorithm>
#include <utility>

#include "core/analysis/conclude.h"
#include "core/model/format.h"
#include "ui/text.h"

namespace syncscope {

Workbench::Workbench(Backend& backend, const Home& home)
    : backend_(backend), journals_(home.journals), runs_(home) {
  connect(&runs_, &RunLibrary::problem_reported, this, &Workbench::problem_reported);
  target(kThisMachine);
  connect(&timer_, &QTimer::timeout, this, [this] {
    for (auto& [launcher, from] : targets_) collect(launcher, from);
  });
  timer_.start(50);
}

Workbench::Target& Workbench::target(const std::string& launcher) {
  Target& found = targets_[launcher];
  if (!found.engine) found.engine = std::make_unique<Engine>(backend_, launcher);
  return found;
}

const Survey& Workbench::survey(const std::string& launcher) const {
  static const Survey unknown;
  return targets_.contains(launcher) ? targets_.at(launcher).survey : unknown;
}

bool Workbench::is_running() const {
  return std::ranges::any_of(targets_, [](const auto& one) { return one.second.active != 0; });
}

bool Workbench::is_live(const HeldRun& held) const {
  return std::ranges::any_of(targets_, [&](const auto& one) { return one.second.live == &held; });
}

bool Workbench::reaches_device_of(const HeldRun& held) const {
  const RunStarted& start = held.run.start;
  const Survey& there = survey(held.launcher.value_or(kThisMachine));
  return !held.run.is_imported() && there.machine.host == start.machine.host &&
         std::ranges::any_of(there.devices, [&](const DeviceInfo& device) {
           return device.id == start.device.id && device.name == start.device.name;
         });
}

std::vector<std::string> Workbench::cautions_of_overlays(const HeldRun& held) const {
  std::vector<std::string> cautions;
  for (const HeldRun* other : runs_.overlaid(held.task())) {
    const std::string& device = other->run.start.device.name;
    // A comparison has its own caution about the baseline, and runs that were started together are
    // meant to differ.
    if (device != held.run.start.device.name && !device.empty() && other->batch != held.batch &&
        (is_live(held) || other != runs_.baseline(held.task())))
      cautions.push_back(other->full_label() + " ran on another device: " + device + ".");
  }
  return cautions;
}

void Workbench::start(const Plan& plan, const std::vector<std::string>& launchers, int beside) {
  stop();
  // What a superseded run still sends is dropped, so it ends here.
  for (auto& [launcher, old] : targets_) {
    if (HeldRun* const cut = std::exchange(old.live, nullptr)) {
      syncscope::receive(cut->run, RunFinished{Outcome::stopped});
      runs_.keep(*cut, old.journal);
    } else if (old.active != 0 && old.journal) {
      old.journal->discard();
    }
    old.active = 0;
  }
  runs_.catch_up();
  batch_ = runs_.new_batch();
  beside_ = beside;
  for (const std::string& launcher : launchers) {
    Target& where = target(launcher);
    // It is a view of another run, and quick to make again.
    where.run_id = plan.job().revisits_case ? "" : new_run_id();
    where.journal = journals_.empty() || where.run_id.empty()
                        ? nullptr
                        : std::make_shared<Journal>(journals_, where.run_id);
    const RecordSource source{static_cast<std::size_t>(&launcher - launchers.data()), launcher};
    where.active = where.engine->start(
        {plan}, [journal = where.journal, shared = shared_journal_, source](const Record& record) {
          if (journal) journal->append(record);
          if (shared) shared->append(record, source);
        });
  }
  Q_EMIT started(plan);
  Q_EMIT running_changed();
}

void Workbench::stop() {
  for (auto& [launcher, where] : targets_) where.engine->stop();
}

void Workbench::receive(const std::string& launcher, Target& from, Record record) {
  if (const auto* const start = std::get_if<RunStarted>(&record)) {
    from.live = &runs_.add(HeldRun{.run = {.start = *start, .name = launcher},
                                   .card = {.id = from.run_id, .has_default_name = true},
                                   .launcher = launcher,
                                   .batch = batch_,
                                   .beside = beside_});
  }
  if (const auto* const progress = std::get_if<Progress>(&record)) Q_EMIT progressed(*progress);
  if (const auto* const point = std::get_if<Point>(&record); point && point->sensors) {
    Q_EMIT sensed(*point->sensors);
  }
  if (from.live) syncscope::receive(from.live->run, std::move(record));
}

void Workbench::collect(const std::string& launcher, Target& from) {
  bool changed = false;
  std::optional<RunFinished> finish;
  for (auto& [run, record] : from.engine->take_records()) {
    if (auto* const survey = std::get_if<Survey>(&record)) {
      // This machine is surveyed once, at the start.
      if (launcher.empty() ? run != 0 : *survey == from.survey) continue;
      from.survey = std::move(*survey);
      Q_EMIT surveyed();
    } else if (run == from.active) {
      if (const auto* const end = std::get_if<RunFinished>(&record)) finish = *end;
      changed = changed || !std::holds_alternative<Progress>(record);
      receive(launcher, from, std::move(record));
    }
  }
  HeldRun* const ended = finish ? std::exchange(from.live, nullptr) : nullptr;
  if (ended) runs_.keep(*ended, from.journal);
  if (finish) from.active = 0;
  if (changed) Q_EMIT runs_.changed();
  if (changed && from.journal && !from.has_reported_journal && !from.journal->problem().empty()) {
    from.has_reported_journal = true;
    Q_EMIT problem_reported(qt_text(from.journal->problem()));
  }
  if (!finish) return;
  from.journal.reset();
  if (!finish->error.empty()) finish->error = join({launcher, finish->error}, ": ");
  if (!is_running()) Q_EMIT running_changed();
  Q_EMIT finished(*finish, ended ? &ended->run : nullptr);
}

}  // namespace syncscope
