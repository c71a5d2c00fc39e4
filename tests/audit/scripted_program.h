#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/trace/trace.h"

namespace syncscope::trace {

/// Makes the trace of a program with one thread, on a virtual clock. Times are in microseconds.
class ScriptedProgram {
 public:
  ScriptedProgram() {
    process.threads.emplace_back();
    process.notices.insert(Notice::finished);
  }

  /// Reads the clock at this line of main.cu, in a function that may be called from another line.
  ScriptedProgram& read(std::uint32_t line, std::uint32_t caller = 0) {
    thread().reads.push_back({now_, now_, site_of(line, caller)});
    return host(1);
  }

  /// Reads the clock, and prints the time since the latest read at another line: by default, the
  /// one before.
  ScriptedProgram& stop(std::uint32_t line, std::uint32_t since = 0,
                        const std::string& label = "took") {
    read(line);
    return prints(fmt::format("{} {:.3f} us\n", label,
                              microseconds_between(since != 0 ? since : line - 1, line)));
  }

  /// Of the latest read at one line, and the latest before it at another.
  double microseconds_between(std::uint32_t from, std::uint32_t to) const {
    const std::vector<Read>& reads = process.threads.front().reads;
    const auto at_line = [&](std::uint32_t line) {
      return
          [this, line](const Read& read) { return process.sites[read.site].back().line == line; };
    };
    const auto last = std::find_if(reads.rbegin(), reads.rend(), at_line(to));
    return Duration(last->at - std::find_if(last + 1, reads.rend(), at_line(from))->at).count();
  }

  ScriptedProgram& prints(const std::string& text) {
    thread().output.push_back({now_, text});
    return *this;
  }

  /// Puts the last call at this line of main.cu.
  ScriptedProgram& at(std::uint32_t line) {
    thread().calls.back().site = site_of(line, 0);
    return *this;
  }

  Time now() const { return now_; }

  /// Something that is no time, at once after a read.
  ScriptedProgram& print() {
    thread().reads.back().is_spent = true;
    return host(5);
  }

  ScriptedProgram& host(int length) {
    now_ += std::chrono::microseconds(length);
    return *this;
  }

  ScriptedProgram& launch(int length, std::uint32_t stream = 0) {
    call(CallKind::launch, 5);
    return queue(WorkKind::kernel, length, stream);
  }

  /// The same for a kernel of this name, from this line.
  ScriptedProgram& kernel(const std::string& name, int length, std::uint32_t line = 0) {
    launch(length).process.work.back().name = name_id(name);
    return line != 0 ? at(line) : *this;
  }

  /// The host works at this line, where it is sampled.
  ScriptedProgram& sampled(int length, std::uint32_t line) {
    process.samples.push_back({now_ + std::chrono::microseconds(length / 2), site_of(line, 0)});
    return host(length);
  }

  ScriptedProgram& push(const std::string& name) {
    const Range range{range_, name_id(name)};
    const auto known = std::ranges::find(process.ranges, range);
    range_ = static_cast<RangeId>(known - process.ranges.begin());
    if (known == process.ranges.end()) process.ranges.push_back(range);
    thread().ranges.push_back({now_, range_, true});
    return *this;
  }

  ScriptedProgram& pop() {
    thread().ranges.push_back({now_, range_ = process.ranges[range_].parent});
    return *this;
  }

  /// A blocking copy to the host.
  ScriptedProgram& copy(int length, Bytes bytes = {64}) {
    call(CallKind::copy, 5);
    queue(WorkKind::pageable_download, length, 0);
    process.work.back().bytes = bytes;
    return block_until(free_at_[0]);
  }

  ScriptedProgram& wait(std::uint32_t stream = 0) {
    return call(CallKind::wait, 2).block_until(free_at_.at(stream));
  }

  /// Records, at this line, an event that only that line uses.
  ScriptedProgram& record(std::uint32_t line) {
    recorded_[line] = std::max(now_, free_at_[0]);
    return call(CallKind::event_record, 2).at(line).with({.first = line});
  }

  /// Asks for the time between the events of two lines.
  ScriptedProgram& elapsed(std::uint32_t from, std::uint32_t to) {
    return call(CallKind::event_timer, 2)
        .with({.first = from, .second = to, .amount = (recorded_[to] - recorded_[from]).count()});
  }

  ScriptedProgram& free_memory(int length) {
    call(CallKind::allocation, 1).block_until(free_at_[0]);
    return block_until(now_ + std::chrono::microseconds(length));
  }

  ScriptedProgram& call(CallKind kind, int length, std::uint32_t error = 0) {
    thread().calls.push_back(
        {now_, now_ + std::chrono::microseconds(length), 0, 0, ++correlation_, error, kind});
    return host(length);
  }

  ProcessTrace process;

 private:
  ThreadTrace& thread() { return process.threads.front(); }

  NameId name_id(const std::string& name) {
    const auto known = std::ranges::find(process.names, name);
    return known != process.names.end() ? static_cast<NameId>(known - process.names.begin())
                                        : process.add_name(name);
  }

  SiteId site_of(std::uint32_t line, std::uint32_t caller) {
    Site site{{module_, line, file_, line}};
    if (caller != 0) site.push_back({module_, caller, file_, caller});
    auto known = std::ranges::find(process.sites, site);
    if (known == process.sites.end()) known = process.sites.insert(known, site);
    return static_cast<SiteId>(known - process.sites.begin());
  }

  ScriptedProgram& queue(WorkKind kind, int length, std::uint32_t stream) {
    const Time start = std::max(now_, free_at_.at(stream));
    free_at_.at(stream) = start + std::chrono::microseconds(length);
    process.work.push_back({start, free_at_.at(stream), {}, kernel_, correlation_, stream, kind});
    return *this;
  }

  ScriptedProgram& with(const Operands& operands) {
    thread().calls.back().operands = static_cast<std::uint32_t>(process.operands.size());
    process.operands.push_back(operands);
    return *this;
  }

  ScriptedProgram& block_until(Time time) {
    now_ = thread().calls.back().end = std::max(now_, time);
    return *this;
  }

  NameId module_ = process.add_name("/home/user/main");
  NameId file_ = process.add_name("/home/user/main.cu");
  NameId kernel_ = process.add_name("void ns::work<float>(float*)");
  Time now_ = std::chrono::seconds(1);
  std::array<Time, 2> free_at_{};
  std::map<std::uint32_t, Time> recorded_;
  std::uint32_t correlation_ = 0;
  RangeId range_ = 0;
};

}  // namespace syncscope::trace
