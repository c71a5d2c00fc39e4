#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <thread>

#include "app/cli/commands.h"
#include "app/program.h"
#include "core/engine/engine.h"
#include "core/engine/launcher.h"
#include "core/io/text_report.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/report/target_table.h"

namespace syncscope {
namespace {

/// One line that rewrites itself, and only on a terminal, where it leaves no trail in a log.
void show_progress(const std::string& text) {
  if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r\033[K{}", printable(text));
}

/// A plan on one machine, as it runs.
class Follower {
 public:
  Follower(Backend& backend, const Order& order, const std::string& launcher)
      : order_(order), engine_(backend, launcher), id_(engine_.start(order)) {
    run.name = launcher;
  }

  /// False once the run has ended.
  bool follow() {
    if (interrupted()) engine_.stop();
    for (auto& [from, record] : engine_.take_records()) {
      if (from != id_) continue;
      std::visit([this](const auto& value) { tell(value); }, record);
      run.apply(std::move(record));
    }
    return run.finish.outcome == Outcome::running;
  }

  std::string labelled(const std::string& text) const { return join({run.name, text}, ": "); }

  Run run;

 private:
  void tell(const auto&) const {}

  void tell(const Progress& progress) const {
    // A job can wait for hours, so a log is told too.
    if (progress.is_queued && isatty(STDERR_FILENO) == 0) say(progress.activity);
    if (order_.plan.task != Task::audit) show_progress(format_progress(progress));
  }

  void tell(const Survey& survey) const {
    const bool has_gpu = std::ranges::any_of(survey.devices, &DeviceInfo::is_gpu);
    if (!has_gpu && order_.plan.device.empty() && order_.plan.task != Task::audit) {
      say(labelled("Measuring on the CPU queue. " + survey.notice));
    }
  }

  void tell(const ProgramOutput& output) const {
    std::FILE* const stream =
        output.is_error || order_.attachment == Attachment::output_to_error ? stderr : stdout;
    static_cast<void>(std::fwrite(output.text.data(), 1, output.text.size(), stream));
    static_cast<void>(std::fflush(stream));
  }

  const Order& order_;
  Engine engine_;
  RunId id_;
};

}  // namespace

int measure_command(Backend& backend, const Plan& plan, const std::vector<std::string>& launchers,
                    const Outputs& outputs) {
  outputs.check();
  std::ranges::for_each(launchers, launcher_command);
  const Order order{.plan = plan,
                    .attachment = outputs.claims_standard_output() ? Attachment::output_to_error
                                                                   : Attachment::inherited};
  std::deque<Follower> followers;
  for (const std::string& launcher : launchers) followers.emplace_back(backend, order, launcher);
  if (launchers.empty()) followers.emplace_back(backend, order, "");
  while (std::ranges::count_if(followers, &Follower::follow) > 0)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  show_progress("");

  Recording recording;
  ExitStatus status = kDone;
  for (Follower& follower : followers) {
    RunFinished& finish = follower.run.finish;
    // Ctrl+C reaches the launcher too, which may end before it is asked to.
    if (interrupted() && !launchers.empty() && finish.outcome == Outcome::failed)
      finish = {Outcome::stopped};
    status = std::max(status, exit_status_of(follower.run));
    if (!finish.error.empty()) {
      say(follower.labelled((finish.outcome == Outcome::rejected ? "" : "The run ended early: ") +
                            finish.error));
    }
    if (finish.outcome != Outcome::rejected && !follower.run.start.date.empty())
      recording.runs.push_back(std::move(follower.run));
  }
  if (status == kInterrupted) say("Interrupted. The finished points were kept.");
  if (recording.runs.empty()) return status;
  if (!outputs.write(recording)) return kBadInput;
  if (recording.runs.size() > 1 && !outputs.claims_standard_output())
    print_result("\n" + printable(format_table(target_table(recording.runs))));
  return status;
}

}  // namespace syncscope
