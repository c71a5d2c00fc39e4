#include <thread>

#include "core/audit/audit_analysis.h"
#include "core/engine/program_run.h"
#include "core/engine/program_runner.h"
#include "core/races/race_analysis.h"

namespace syncscope {
namespace {

/// Asks NVML a few times a second, to learn whether others use the GPU.
class GpuWatcher {
 public:
  explicit GpuWatcher(Backend& backend) : backend_(backend) {}

  /// NVML's figure is up to a second old, and may be of a program that has just ended.
  void start() {
    const auto is_in_use = [](const GpuUse& use) { return use.processes > 0 && use.busy > 0; };
    if (std::ranges::any_of(backend_.read_gpu_use(), is_in_use))
      std::this_thread::sleep_for(trace::kLongestGpuPeriod);
    samples_.clear();
    due_ = {};
    look();
  }

  void look() {
    const trace::Time now = trace_clock();
    if (now < due_) return;
    due_ = now + std::chrono::milliseconds(200);
    for (GpuUse& use : backend_.read_gpu_use()) samples_.push_back({now, std::move(use)});
  }

  const std::vector<trace::GpuSample>& samples() const { return samples_; }

 private:
  Backend& backend_;
  std::vector<trace::GpuSample> samples_;
  trace::Time due_{};
};

}  // namespace

RunFinished run_audit(JobContext job) {
  const std::vector<std::string>& ignored = job.order.plan.audit.ignored;
  const bool finds_races = job.order.plan.audit.finds_races;
  std::set<std::string> used;
  GpuWatcher watcher(job.backend);
  const auto analyse = [&](const trace::Trace& recorded) -> trace::Analysis {
    trace::AuditAnalysis analysis = finds_races
                                        ? races::audit_races(recorded, ignored)
                                        : trace::audit_trace(recorded, ignored, watcher.samples());
    used.merge(analysis.used_ignores);
    return analysis;
  };
  const auto note_unused = [&](AuditReport& report) {
    for (const std::string& entry : ignored) {
      if (!used.contains(entry))
        report.notes.push_back(in_quotes(entry) + " is to be ignored, but has no finding.");
    }
  };
  if (finds_races)
    return run_program_job(std::move(job), {.call_sites = trace::CallSites::with_accesses,
                                            .analyse = analyse,
                                            .complete_report = note_unused});
  return run_program_job(std::move(job), {.analyse = analyse,
                                          .before_running = [&] { watcher.start(); },
                                          .while_running = [&] { watcher.look(); },
                                          .complete_report = note_unused});
}

}  // namespace syncscope
