#include "core/trace/call_findings.h"

#include <algorithm>

#include "core/findings/cuda_call_kinds.h"
#include "core/findings/make_finding.h"
#include "core/model/cuda_errors.h"
#include "core/trace/callers.h"

namespace syncscope::trace {
namespace {

/// Below this, pinning the memory would save too little to be worth a finding.
constexpr Bytes kSmallestPageableCopy{kMi};

/// The runtime and the driver share these numbers.
std::string_view meaning_of_error(std::uint32_t error) {
  static const std::map<std::uint32_t, std::string_view> kMeanings{
      {1, "an invalid value, such as too large a block"},
      {2, "out of memory"},
      {9, "an invalid configuration, such as too large a block"},
      {98, "an invalid device function"},
      {209, "no kernel image for this GPU"},
      {222, "PTX from a newer toolkit than the driver's"},
      {400, "an invalid handle"},
      {700, "an illegal address"},
      {701, "too many registers or too much shared memory"},
      {702, "a timeout"},
      {710, "a failed assertion"},
      {715, "an illegal instruction"},
      {716, "a misaligned address"},
      {719, "an exception in a kernel"},
      {720, "too large a cooperative launch"}};
  const auto known = kMeanings.find(error);
  return known == kMeanings.end() ? "" : known->second;
}

}  // namespace

bool is_large_pageable_copy(const Work& work) {
  return (work.kind == WorkKind::pageable_upload || work.kind == WorkKind::pageable_download) &&
         work.bytes >= kSmallestPageableCopy && work.has_ended();
}

void CallFindings::add(const ProcessTrace& process, const std::vector<ThreadQueue>& queues) {
  constexpr std::uint32_t kShuttingDown = 4;
  constexpr std::uint32_t kInvalidHandle = 400;
  CallingLocations locations(process);
  const auto add_failure = [&](const Call& call) {
    Failures& failures = failures_[locations.of(call.site)];
    failures = {failures.count + 1, call.error, process.names[call.name]};
  };
  const Call* first_fault = nullptr;
  for (const ThreadQueue& queue : queues) {
    for (const Call& call : queue.thread().calls) {
      if (is_kernel_fault(call.error)) {
        if (!first_fault || call.end < first_fault->end) first_fault = &call;
      } else if (call.kind == CallKind::launch && call.error != 0 && call.error != kShuttingDown) {
        add_failure(call);
      } else if (call.kind == CallKind::event_timer && call.error == kInvalidHandle) {
        ++unrecorded_[locations.of(call.site)];
      }
    }
    for (const Queued& queued : queue.queued()) {
      if (!is_large_pageable_copy(*queued.last)) continue;
      Copies& copies = copies_[locations.of(queued.call->site)];
      // The host copies too, so the time runs until both it and the GPU are done.
      const Time time = std::max(queued.last->end, queued.call->end) - queued.start;
      copies = {copies.count + 1, copies.bytes + queued.last->bytes, copies.time + time,
                queued.call->kind == CallKind::async_copy};
    }
  }
  if (first_fault) add_failure(*first_fault);
}

std::vector<Finding> CallFindings::findings() const {
  std::vector<Finding> findings;
  const auto add_at = [&](const Occurrence& occurrence, Finding finding) {
    findings.emplace_back(std::move(finding)).occurrence = occurrence;
  };
  for (const auto& [location, failed] : failures_) {
    const auto error = "error"_is(failed.error);
    const auto meaning = "meaning"_is(meaning_of_error(failed.error));
    add_at({location, failed.count},
           is_kernel_fault(failed.error)
               ? make_finding(kKernelFailedInProgram, "location"_is(location),
                              "call"_is(failed.call), error, meaning)
               : make_finding(kLaunchCallFailed, "location"_is(location), "count"_is(failed.count),
                              error, meaning));
  }
  for (const auto& [location, count] : unrecorded_)
    add_at({location, count}, make_finding(kEventHasNoTime, "location"_is(location)));
  for (const auto& [location, copies] : copies_) {
    const double bandwidth = per_second(copies.bytes.value(), copies.time);
    add_at({location, copies.count, copies.time / static_cast<double>(copies.count)},
           make_finding(kLargePageableCopy, "location"_is(location), "bytes"_is(copies.bytes),
                        "count"_is(copies.count), "bandwidth"_is(as_bandwidth(bandwidth)),
                        "async"_is(copies.is_async)));
  }
  return findings;
}

}  // namespace syncscope::trace
