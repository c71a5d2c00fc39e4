#include "core/io/import/imported_trace.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <utility>

#include "core/model/errors.h"
#include "core/model/safe_text.h"
#include "core/profile/profile_analysis.h"
#include "core/trace/call_kinds.h"
#include "core/trace/trace_reader.h"

namespace syncscope {
namespace {

/// Stands for a call that is kept only if it turns out to have queued work.
constexpr trace::CallKind kUnknownCall = trace::CallKind::audit;

}  // namespace

std::size_t ImportedProcess::index_of(std::int64_t thread) {
  const std::size_t index = threads_.try_emplace(thread, threads_.size()).first->second;
  if (index >= trace::kMostThreads - 1) throw InputError("it has too many threads.");
  trace_.threads.resize(threads_.size());
  spans_.resize(threads_.size());
  return index;
}

void ImportedProcess::add_call(std::int64_t thread, std::string_view name, trace::Window time,
                               std::uint32_t correlation) {
  const std::string plain = printable(std::string(plain_call_name(name)), "");
  // Whether a query found its work done is not in the file.
  if (plain.ends_with("Query")) return;
  trace_.threads[index_of(thread)].calls.push_back(
      {.start = time.from,
       .end = std::max(time.from, time.to),
       .name = names_(plain),
       .correlation = correlation,
       .kind = wire::kind_of_call(plain).value_or(kUnknownCall)});
}

void ImportedProcess::add_work(trace::Work work, const std::string& name,
                               const trace::Shape& shape) {
  work.name = names_(printable(name, ""));
  work.shape = shapes_(shape);
  if (work.end >= work.start) trace_.work.push_back(work);
}

void ImportedProcess::add_span(std::int64_t thread, HostSpan span) {
  span.name = printable(span.name, "");
  if (span.end >= span.start) spans_[index_of(thread)].push_back(std::move(span));
}

void ImportedProcess::name_thread(std::int64_t thread, const std::string& name) {
  if (threads_.contains(thread)) trace_.threads[index_of(thread)].name = printable(name, "");
}

trace::ProcessTrace ImportedProcess::finish(const std::string& name, const std::string& device) {
  std::unordered_set<std::uint32_t> queued;
  for (const trace::Work& work : trace_.work) queued.insert(work.correlation);
  for (trace::ThreadTrace& thread : trace_.threads) {
    for (trace::Call& call : thread.calls) {
      if (call.kind == kUnknownCall && queued.contains(call.correlation))
        call.kind = trace::CallKind::launch;
    }
    // A trace is cut at both ends, wherever that falls.
    std::erase_if(thread.calls, [&](const trace::Call& call) {
      return call.kind == kUnknownCall ||
             (call.kind == trace::CallKind::launch && !queued.contains(call.correlation));
    });
    std::ranges::stable_sort(thread.calls, {}, &trace::Call::start);
    // The runtime calls the driver, and only the outer call counts.
    const auto is_inside = [](const trace::Call& outer, const trace::Call& call) {
      return call.end <= outer.end && call.start < outer.end;
    };
    thread.calls.erase(std::unique(thread.calls.begin(), thread.calls.end(), is_inside),
                       thread.calls.end());
  }
  apply_host_spans(trace_, std::move(spans_));
  trace_.name = printable(name, "");
  trace_.device = printable(device, "");
  trace_.notices.insert(trace::Notice::finished);
  return std::move(trace_);
}

trace::Time imported_time(double nanoseconds) {
  // Events may come a little before the zero, and a time of zero stands for none.
  constexpr double kReach = 1e16;
  if (!(std::abs(nanoseconds) < kReach)) throw InputError("a time in it is out of range.");
  return trace::Time{std::llround(nanoseconds) + static_cast<std::int64_t>(kReach)};
}

std::string shapes_in(std::string_view lists) {
  std::string shapes;
  const char* before = "";
  int depth = 0;
  bool is_fraction = false;
  for (const char c : lists) {
    const bool is_digit = c >= '0' && c <= '9';
    is_fraction = c == '.' || (is_fraction && is_digit);
    depth += c == '[' ? 1 : c == ']' ? -1 : 0;
    if (depth == 0) break;
    if (c == '[' && !shapes.empty()) before = ", ";
    if (c == ',' && depth == 2 && *before == 0 && !shapes.empty()) before = "x";
    // Deeper lists are of many tensors.
    if (is_digit && !is_fraction && depth == 2) (shapes += std::exchange(before, "")) += c;
  }
  return shapes;
}

std::vector<Point> add_imported_profile(Run& run, std::vector<trace::ProcessTrace> processes) {
  trace::Analysis analysis = trace::profile_trace({.processes = std::move(processes)});
  run.start.plan.task = Task::profile;
  run.findings = std::move(analysis.findings);
  run.timelines = {std::move(analysis.timeline)};
  // Its paths are of another machine.
  analysis.report.sources.clear();
  // The trace starts and ends in the middle of its program.
  for (RunSplit& split : analysis.report.splits) split.is_partial = true;
  run.audit = std::move(analysis.report);
  return std::move(analysis.points);
}

}  // namespace syncscope
