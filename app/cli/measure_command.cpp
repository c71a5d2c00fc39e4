#include <unistd.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <memory>
#include <thread>
#include <utility>

#include "app/cli/commands.h"
#include "app/program.h"
#include "core/analysis/conclude.h"
#include "core/engine/engine.h"
#include "core/engine/launcher.h"
#include "core/engine/output_relay.h"
#include "core/io/journal.h"
#include "core/io/output_guard.h"
#include "core/io/text_report.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/safe_text.h"
#include "core/report/target_table.h"

namespace syncscope {
namespace {

/// One line that rewrites itself, and only on a terminal, where it leaves no trail in a log.
void show_progress(const std::string& text) {
  // A terminal that has hung up is no reason to lose the run.
  if (isatty(STDERR_FILENO) != 0)
    static_cast<void>(std::fputs(("\r\033[K" + printable(text, "")).c_str(), stderr));
}

/// A plan on one machine, as it runs.
class Follower {
 public:
  /// The source's name is its launcher. The journal may be null.
  Follower(Backend& backend, const Order& order, RecordSource source, Journal* journal)
      : order_(order),
        source_(std::move(source)),
        journal_(journal),
        engine_(backend, source_.name),
        id_(engine_.start(order)) {
    run.name = source_.name;
  }

  /// False once the run has ended.
  bool follow() {
    if (interrupted()) engine_.stop();
    for (auto& [from, record] : engine_.take_records()) {
      if (from != id_) continue;
      std::visit([this](const auto& value) { tell(value); }, record);
      if (const auto* const output = std::get_if<ProgramOutput>(&record)) {
        kept_output_.add(output->text, output->is_error);
        continue;
      }
      if (std::holds_alternative<RunFinished>(record)) kept_output_.finish();
      keep(std::move(record));
    }
    return run.finish.outcome == Outcome::running;
  }

  Run run;

 private:
  void keep(Record record) {
    if (journal_) journal_->append(record, source_);
    receive(run, std::move(record));
  }

  void tell(const auto&) const {}

  void tell(const Progress& progress) {
    // A job can wait for hours, so a log is told too.
    if (progress.is_queued && isatty(STDERR_FILENO) == 0) say(progress.activity);
    // The user's program may be in the middle of a line of its own.
    const bool has_terminal = !order_.plan.job().runs_program || progress.has_program_ended;
    if (std::exchange(had_terminal_, has_terminal) || has_terminal)
      show_progress(has_terminal ? format_progress(progress) : "");
  }

  void tell(const Survey& survey) const {
    const Plan& plan = order_.plan;
    const bool has_gpu = std::ranges::any_of(survey.devices, &DeviceInfo::is_gpu);
    if (!has_gpu && (plan.device.empty() || plan.device == kAnyDevice) &&
        !plan.job().runs_program) {
      say(join({run.name, "Measuring on the CPU queue. " + survey.notice}, ": "));
    }
  }

  void tell(const ProgramOutput& output) const {
    std::FILE* const stream =
        output.is_error || order_.attachment == Attachment::output_to_error ? stderr : stdout;
    static_cast<void>(std::fwrite(output.text.data(), 1, output.text.size(), stream));
    static_cast<void>(std::fflush(stream));
  }

  const Order& order_;
  RecordSource source_;
  Journal* journal_;
  Engine engine_;
  RunId id_;
  bool had_terminal_ = false;
  /// All of a remote program's output is printed, and a recording holds its start and its end.
  OutputRelay kept_output_{[this](Record record) { keep(std::move(record)); }};
};

bool has_started(const Run& run) {
  return run.finish.outcome != Outcome::rejected && !run.start.date.empty();
}

/// On each machine at once. An empty launcher is this one.
std::vector<Run> run_everywhere(Backend& backend, const Order& order,
                                const std::vector<std::string>& launchers, Journal* journal) {
  std::deque<Follower> followers;
  for (const std::string& launcher : launchers)
    followers.emplace_back(backend, order, RecordSource{followers.size(), launcher}, journal);
  bool has_told_of_journal = false;
  while (std::ranges::count_if(followers, &Follower::follow) > 0) {
    if (journal && !journal->problem().empty() && !std::exchange(has_told_of_journal, true))
      say(journal->problem());
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  show_progress("");
  std::vector<Run> runs;
  for (Follower& follower : followers) {
    // A signal reaches the launcher and the compiler too, which may end before they are asked to.
    if (interrupted() && follower.run.finish.outcome != Outcome::completed)
      follower.run.finish = {Outcome::stopped, "", follower.run.finish.wall_time};
    runs.push_back(std::move(follower.run));
  }
  return runs;
}

ExitStatus add_timelines(Backend& backend, Run& run) {
  if (!run.job().has_traceable_cases || !run.early_end().empty()) return kDone;
  Run traced =
      std::move(run_everywhere(backend, {timeline_plan(run)}, {run.name}, nullptr).front());
  std::ranges::move(traced.timelines, std::back_inserter(run.timelines));
  if (traced.early_end().empty()) return kDone;
  say("The trace is incomplete: " + join({traced.early_end(), traced.finish.error}, ": "));
  return traced.finish.outcome == Outcome::stopped ? kInterrupted : kPointFailed;
}

}  // namespace

int measure_command(Backend& backend, const Plan& plan, const std::vector<std::string>& launchers,
                    const Outputs& outputs, const std::string& plan_file) {
  std::vector<std::filesystem::path> inputs = files_named_in(plan);
  if (!plan_file.empty()) inputs.emplace_back(plan_file);
  outputs.check(inputs);
  std::ranges::for_each(launchers, launcher_command);
  const Order order{.plan = plan,
                    .attachment = outputs.claims_standard_output() ? Attachment::output_to_error
                                                                   : Attachment::inherited};
  const std::filesystem::path saved = outputs.recording_file();
  const auto journal = saved.empty() ? nullptr : std::make_unique<Journal>(saved);
  Recording recording{run_everywhere(
      backend, order, launchers.empty() ? std::vector<std::string>(1) : launchers, journal.get())};
  ExitStatus status = kDone;
  for (const Run& run : recording.runs) status = std::max(status, report_ending(run));
  ResultWriter writer(recording.runs, ResultOrigin::measured, say, journal.get());
  std::erase_if(recording.runs, [](const Run& run) { return !has_started(run); });
  if (recording.runs.empty()) {
    if (journal) journal->discard();
    return status;
  }
  if (outputs.wants_trace()) {
    for (Run& run : recording.runs) status = std::max(status, add_timelines(backend, run));
  }
  status = std::max(status, outputs.write(recording, writer));
  if (recording.runs.size() > 1 && !outputs.claims_standard_output())
    print_result("\n" + printable(format_table(target_table(recording.runs))));
  return status;
}

}  // namespace syncscope
