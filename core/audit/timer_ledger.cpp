#include "core/audit/timer_ledger.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/audit/callers.h"
#include "core/model/format.h"
#include "core/report/audit_tables.h"
#include "core/statistics/statistics.h"

namespace syncscope::audit {
namespace {

template <class Tallies>
auto in_order_of_time(const Tallies& tallies) {
  std::vector<const typename Tallies::value_type*> entries;
  entries.reserve(tallies.size());
  for (const auto& entry : tallies) entries.push_back(&entry);
  std::ranges::stable_sort(entries, {}, [](const auto* entry) { return entry->second.first; });
  return entries;
}

Finding describe_fault(Fault fault, const std::string& work, const std::string& part) {
  switch (fault) {
    case Fault::stopped_early:
      return {"timer-stopped-early",
              Severity::warning,
              "The timer stopped before the GPU did",
              fmt::format("but the work it launched (`{}`) ran for {} more", work, part),
              "A launch only queues the work and returns, so the timer measured the queueing.",
              "Synchronise before reading the clock, or use events."};
    case Fault::copy_billed:
      return {"copy-billed-for-kernel",
              Severity::warning,
              "A copy is billed for a kernel",
              fmt::format("but its copy spent {} of that waiting for `{}`, which was launched "
                          "before the timer started",
                          part, work),
              "A copy cannot begin until the work before it in the stream has ended.",
              "Synchronise before starting the timer, or put events round the copy."};
    case Fault::first_call:
      return {"first-call-timed",
              Severity::warning,
              "The timer includes CUDA's start-up",
              fmt::format("but {} of that was start-up, which happens only once", part),
              "The first call starts the driver and creates a context, and the first launch of a "
              "kernel loads its code.",
              "Run the work once and synchronise before starting the timer."};
    case Fault::allocation:
      break;
  }
  return {
      "allocation-timed",
      Severity::warning,
      "The timer includes allocation",
      fmt::format("but {} of that went on allocating or freeing memory", part),
      "These calls go to the driver and the operating system, and can take longer than a kernel.",
      "Allocate before the timer starts and free after it stops, or reuse the memory."};
}

}  // namespace

void TimerLedger::Tally::add(const Reading& reading, Duration truth) {
  first = std::min(first, reading.start);
  reads.push_back(reading.read);
  truths.push_back(truth);
}

void TimerLedger::add(const ProcessTrace& process, const std::string& place,
                      const std::vector<Reading>& readings, const Judgement& judgement) {
  Tally& timer = timers_[{place, judgement.verdict}];
  if (timer.text.empty()) timer.text = judgement.note;
  for (const Reading& reading : readings) timer.add(reading, truth_of(reading, judgement.faults));
  for (const auto& [fault, shown] : judgement.faults) {
    Tally& tally = faults_[{place, fault}];
    const bool is_early = fault == Fault::stopped_early;
    const Reading& typical = shown[shown.size() / 2];
    tally.text =
        abridged(short_name(process.names[is_early ? typical.late_work : typical.earlier_kernel]));
    for (const Reading& reading : shown) {
      const Duration truth = truth_without(fault, reading);
      tally.add(reading, truth);
      tally.parts.push_back(is_early ? truth - reading.length : reading.covered - truth);
    }
  }
}

std::vector<AuditedTimer> TimerLedger::timers() const {
  std::vector<AuditedTimer> timers;
  for (const auto* entry : in_order_of_time(timers_)) {
    const auto& [key, tally] = *entry;
    timers.push_back({key.first, tally.reads.size(), median_of(tally.reads),
                      median_of(tally.truths), key.second, tally.text});
  }
  return timers;
}

std::vector<Finding> TimerLedger::findings() const {
  std::vector<Finding> findings;
  for (const auto* entry : in_order_of_time(faults_))
    findings.push_back(finding_of(entry->first.second, entry->first.first, entry->second));
  return findings;
}

Finding TimerLedger::finding_of(Fault fault, const std::string& place, const Tally& tally) {
  const Duration read = median_of(tally.reads);
  const std::size_t count = tally.reads.size();
  Finding finding = describe_fault(fault, tally.text, format_duration(median_of(tally.parts)));
  finding.observation = fmt::format(
      "{} reads {}, {}.{}", place, format_duration(read), finding.observation,
      count > 1 ? fmt::format(" These are the medians of {}.", format_plural(count, "reading"))
                : "");
  finding.occurrence = {place, count, read, median_of(tally.truths)};
  return finding;
}

}  // namespace syncscope::audit
