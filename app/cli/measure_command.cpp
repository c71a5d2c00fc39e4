#include <fmt/core.h>
#include <unistd.h>

#include <thread>

#include "app/cli/commands.h"
#include "app/program.h"
#include "core/engine/engine.h"
#include "core/model/errors.h"

namespace syncscope {
namespace {

/// One line that rewrites itself, and only on a terminal, where it leaves no trail in a log.
void show_progress(const std::string& text) {
  if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r\033[K{}", text);
}

Run follow(Engine& engine, const Plan& plan) {
  const RunId id = engine.start(plan);
  Run run;
  while (run.finish.outcome == Outcome::running) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (interrupted()) engine.stop();
    for (auto& [from, record] : engine.take_records()) {
      if (from != id) continue;
      if (const auto* const progress = std::get_if<Progress>(&record)) {
        show_progress(format_progress(*progress));
      }
      const auto* const survey = std::get_if<Survey>(&record);
      if (survey && plan.device.empty() && !survey->devices.front().is_gpu) {
        say("Measuring on the CPU queue. " + survey->notice);
      }
      run.apply(std::move(record));
    }
  }
  show_progress("");
  return run;
}

}  // namespace

int measure_command(Backend& backend, const Plan& plan, const Outputs& outputs) {
  outputs.check();
  Engine engine(backend);
  Recording recording;
  const Run& run = recording.runs.emplace_back(follow(engine, plan));
  if (run.finish.outcome == Outcome::rejected) throw InputError(run.finish.error);
  const bool written = outputs.write(recording);
  if (run.finish.outcome == Outcome::stopped) say("Interrupted. The finished points were kept.");
  if (!run.finish.error.empty()) say("The run ended early: " + run.finish.error);
  return written ? exit_status_of(run) : kBadInput;
}

}  // namespace syncscope
