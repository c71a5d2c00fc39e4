#include "core/profile/live_profiler.h"

#include "core/trace/debug_info.h"
#include "core/trace/program_sources.h"

namespace syncscope::trace {
namespace {

/// The profiler refers to them, so they get their room beforehand.
constexpr std::size_t kMostLiveProcesses = 64;

}  // namespace

LiveProfiler::LiveProfiler(std::filesystem::path folder, Trace blank,
                           std::optional<StepRange> steps, std::size_t most_held)
    : folder_(std::move(folder)),
      trace_(std::move(blank)),
      most_held_(most_held),
      profiler_(trace_, steps) {
  trace_.processes.reserve(kMostLiveProcesses);
}

void LiveProfiler::read_tables() {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
    if (entry.path().extension() == ".trace" && !files_.contains(entry.path()) &&
        files_.size() < 8 * kMostLiveProcesses)
      files_.emplace(entry.path(), Followed{GrowingTrace(entry.path()), debug_info_adder()});
  }
  for (auto& [path, one] : files_) {
    ProcessTrace& tables = one.file.read_tables();
    if (!one.process && one.file.has_calls() && trace_.processes.size() < kMostLiveProcesses) {
      one.process = trace_.processes.size();
      trace_.processes.emplace_back();
    }
    if (!one.process) continue;
    one.add_debug_info(tables);
    trace_.processes[*one.process] = tables;
  }
  trace_.unread_sources.clear();
  add_sources(trace_);
}

std::optional<Analysis> LiveProfiler::update(const std::stop_token& stop) {
  read_tables();
  std::vector<ProcessTrace> rests = trace_.processes;
  std::size_t work = 0;
  for (auto& [path, one] : files_) {
    if (!one.process) continue;
    ProcessTrace& part = rests[*one.process];
    while (!stop.stop_requested() && one.file.take_part(part, most_held_))
      profiler_.add_part(*one.process, part);
    one.file.copy_rest(part);
    work += part.work.size();
  }
  const std::pair seen(profiler_.block_count(), work);
  if (stop.stop_requested() || std::exchange(seen_, seen) == seen) return {};

  Profiler so_far = profiler_;
  for (std::size_t process = 0; process < rests.size(); ++process)
    so_far.add_part(process, rests[process]);
  Analysis analysis = std::move(so_far).analyse();
  if (analysis.report.profiles.empty()) return {};
  // The latest work has only not been written yet.
  std::erase_if(analysis.findings, std::mem_fn(&Finding::is_shortfall));
  for (RunSplit& split : analysis.report.splits) split.is_partial = true;
  std::vector<SpanBlock>& blocks = analysis.timeline.blocks;
  blocks.erase(blocks.begin(), blocks.begin() + static_cast<std::ptrdiff_t>(sent_blocks_));
  analysis.timeline.first_block = std::exchange(sent_blocks_, profiler_.block_count());
  return analysis;
}

}  // namespace syncscope::trace
