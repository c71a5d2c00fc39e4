#include "core/profile/call_totals.h"

#include <algorithm>

namespace syncscope::trace {
namespace {

void add_to(CallTotals& totals, std::size_t count, Duration time, Bytes bytes = {}) {
  totals.count += count;
  totals.total += time;
  totals.bytes = totals.bytes + bytes;
}

/// One part's totals, by ids that are quicker to look up than texts.
struct PartCalls {
  /// The name, whether the memory is pageable, and the site.
  using Key = std::tuple<NameId, bool, SiteId>;

  void add_call(const Call& call, SiteId site) {
    add_to(by_name[call.name], 1, call.end - call.start);
    if (call.kind != CallKind::allocation) return;
    const std::int64_t size = process.operands[call.operands].amount;
    add_to(allocations[{call.name, false, site}], 1, call.end - call.start,
           Bytes{size == wire::kUnknownSize ? 0 : static_cast<Size>(size)});
  }

  void add_work(const Work& work, SiteId site) {
    if (work.kind == WorkKind::kernel) return;
    const bool is_pageable =
        work.kind == WorkKind::pageable_upload || work.kind == WorkKind::pageable_download;
    add_to(copies[{work.name, is_pageable, site}], 1, work.end - work.start, work.bytes);
  }

  /// A thread that queues no work is in no sequence.
  void add_thread(const ThreadQueue& queue, std::span<const Window> windows) {
    for (const Window& window : windows) {
      for (const Call& call : queue.calls_between(window.from, window.to)) {
        if (call.kind != CallKind::audit && call.kind != CallKind::start_up)
          add_call(call, call.site);
      }
    }
  }

  const ProcessTrace& process;
  std::vector<CallTotals> by_name = std::vector<CallTotals>(process.names.size());
  std::map<Key, CallTotals> allocations;
  std::map<Key, CallTotals> copies;
};

}  // namespace

void CallTables::add(const TracePart& part, std::span<const Window> windows) {
  PartCalls calls{part.process};
  for (CallIndex index = 0; index < part.sequence.size(); ++index) {
    const SequencedCall& one = part.sequence.calls[index];
    if (part.scopes[index] == kLeftOut) continue;
    calls.add_call(*one.call, one.site);
    for (const Work* work : part.sequence.work_of(one)) calls.add_work(*work, one.site);
  }
  for (const ThreadQueue& queue : part.queues) {
    if (queue.queued().empty()) calls.add_thread(queue, windows);
  }
  const auto& [process, by_name, allocations, copies] = calls;
  for (NameId name = 0; name < by_name.size(); ++name) {
    if (by_name[name].count > 0)
      add_to(calls_[{process.names[name], {}}], by_name[name].count, by_name[name].total);
  }
  for (const auto& [table, fresh] : {std::pair{&allocations_, &allocations}, {&copies_, &copies}}) {
    for (const auto& [key, totals] : *fresh) {
      const auto [name, is_pageable, site] = key;
      add_to((*table)[{process.names[name] + (is_pageable ? ", pageable" : ""),
                       site != 0 ? part.places.location_of(site) : Location{}}],
             totals.count, totals.total, totals.bytes);
    }
  }
}

void CallTables::fill_in(ProgramProfile& profile) const {
  for (const auto& [table, list] : {std::pair{&calls_, &profile.calls},
                                    {&allocations_, &profile.allocations},
                                    {&copies_, &profile.copies}}) {
    for (const auto& [key, totals] : *table)
      list->push_back({key.first, key.second, totals.count, totals.total, totals.bytes});
    std::ranges::stable_sort(*list, std::greater(), &CallTotals::total);
  }
}

}  // namespace syncscope::trace
