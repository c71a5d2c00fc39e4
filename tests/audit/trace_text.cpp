#include "tests/audit/trace_text.h"

#include <algorithm>
#include <iomanip>
#include <map>
#include <span>
#include <sstream>
#include <utility>

#include "core/model/kernel_names.h"
#include "core/model/names.h"
#include "core/model/symbols.h"
#include "core/model/words.h"
#include "core/trace/callers.h"
#include "core/trace/libraries.h"

namespace syncscope {

template <>
inline constexpr std::array<std::string_view, 16> kNames<trace::Notice>{
    "device",          "no-tracing",   "not-preloaded", "work-lost",          "finished",
    "launch-blocking", "debug-kernel", "cache-size",    "profiler-displaced", "python-unhooked",
    "device-launches", "no-capturing", "empty-kernel",  "output-cut",         "device-uuid",
    "process"};
template <>
inline constexpr std::array<std::string_view, 8> kNames<wire::Clock>{
    "wall", "steady", "raw", "processor", "other", "date", "profile-on", "profile-off"};
template <>
inline constexpr std::array<std::string_view, 14> kNames<trace::CallKind>{
    "launch",       "copy",          "async-copy",  "fill",        "wait",
    "allocation",   "start-up",      "load",        "event-timer", "audit",
    "event-record", "capture-begin", "capture-end", "graph-build"};

}  // namespace syncscope

namespace syncscope::trace {
namespace {

/// Keeps only what tells a library's file from the program's.
std::string portable_path(const std::string& path) {
  for (const char* folder : {"/site-packages/", "/lib/python3", "/include/"}) {
    if (const auto at = path.rfind(folder); at != path.npos) return path.substr(at);
  }
  const std::string file = path.substr(path.rfind('/') + 1);
  if (path.ends_with("/sitecustomize.py")) return "/syncscope-audit-/" + file;
  return is_library_module(path) && !is_library_module(file) ? "/usr/lib/" + file : file;
}

class TraceTextWriter {
 public:
  TraceTextWriter(const ProcessTrace& process, std::ostream& out) : process_(process), out_(out) {
    out_ << "process " << std::quoted(process.device) << '\n';
    for (const Notice notice : process.notices) line("notice", name_of(notice));
    if (process.cache > Bytes{}) line("cache", process.cache.count);
    for (const NameId kernel : process.debug_kernels)
      line("debug", std::quoted(short_name(process.names[kernel])));
    for (const Origin& origin : std::span(process.origins).subspan(1))
      line("origin", quoted(origin.module), quoted(origin.outer_operator),
           quoted(origin.inner_operator), quoted(origin.shapes), origin.is_backward);
    for (const Range& range : std::span(process.ranges).subspan(1))
      line("range", range.parent, quoted(range.name));
    for (const ThreadTrace& thread : process.threads) {
      if (!thread.reads.empty() || !thread.calls.empty()) write_thread(thread);
    }
    for (const HostSample& sample : process.samples)
      line("sample", sample.at.count(), written_site(sample.site));
    for (const GraphNode& node : std::span(process.nodes).subspan(1))
      line("node", written_site(node.site), node.origin, quoted(node.range));
    for (const Work& work : process.work) {
      line("work", name_of(work.kind), std::quoted(telling_name(process.names[work.name])),
           work.start.count(), (work.end - work.start).count(), work.correlation, work.stream,
           work.bytes.count);
      if (const auto& [grid, block, registers, shared_memory] = process.shapes[work.shape];
          work.shape != 0)
        line("  shape", grid[0], grid[1], grid[2], block[0], block[1], block[2]);
      if (work.node != 0) line("  of-node", work.node);
    }
  }

 private:
  void line(const char* word, const auto&... values) {
    out_ << word;
    ((out_ << ' ' << values), ...);
    out_ << '\n';
  }

  std::string quoted(NameId name) const {
    return (std::ostringstream() << std::quoted(process_.names[name])).str();
  }

  SiteId written_site(SiteId site) {
    const auto [known, is_new] = sites_.emplace(site, sites_.size());
    if (!is_new) return known->second;
    line("site", known->second);
    NameId previous = 0;
    for (const Frame& frame : process_.sites[site]) {
      const std::string& module = process_.names[frame.module];
      if (std::exchange(previous, frame.module) == frame.module && is_library_module(module))
        continue;
      line("  frame", std::quoted(portable_path(module)), frame.offset,
           std::quoted(portable_path(process_.names[frame.file])), frame.line,
           std::quoted(process_.names[frame.function].substr(0, 60)));
    }
    return known->second;
  }

  void write_results(const ThreadTrace& thread, const std::vector<Read>& reads) {
    for (const Subtraction& made : thread.subtractions) {
      if (std::ranges::count(reads, made.minuend, &Read::value) > 0)
        line("subtraction", made.at.count(), made.minuend.count(), made.subtrahend.count(),
             made.difference.count(), made.instruction, name_of(made.clock), made.left_unstarted);
    }
    // Libraries' warnings hold the paths of the machine.
    for (const auto& [at, text, is_error] : thread.output) {
      if (!is_error || text.find('/') == std::string::npos)
        line("output", at.count(), std::quoted(replaced_everywhere(text, "\n", "¶")), is_error);
    }
  }

  void write_thread(const ThreadTrace& thread) {
    constexpr int kReadsOfALibrary = 4;
    line("thread", std::quoted(thread.name));
    std::map<NameId, int> library_reads;
    // From the end, where they fall among the program's own.
    std::vector<Read> reads;
    std::copy_if(
        thread.reads.rbegin(), thread.reads.rend(), std::back_inserter(reads),
        [&](const Read& read) {
          const Site& site = process_.sites[read.site];
          if (!clock_read_frames(process_, read.site).empty() || read.clock >= wire::Clock::date)
            return true;
          if (!site.empty() && is_profiler_frame(process_, site.front())) return true;
          if (!site.empty() && (is_compiler_frame(process_, site.front()) ||
                                is_progress_bar_frame(process_, site.front())))
            return true;
          return site.size() > 1 && library_reads[site[1].module]++ < kReadsOfALibrary;
        });
    std::ranges::reverse(reads);
    for (const Read& read : reads) {
      line("read", name_of(read.clock), read.at.count(), read.value.count(),
           written_site(read.site), read.is_spent, read.is_no_timer);
    }
    write_results(thread, reads);
    for (const RangeChange& range : thread.ranges)
      line("in-range", range.at.count(), range.range, range.opens);
    for (const Call& call : thread.calls) {
      line("call", name_of(call.kind), std::quoted(process_.names[call.name]), call.start.count(),
           (call.end - call.start).count(), call.correlation, written_site(call.site), call.error,
           call.loads_code);
      if (call.origin != 0 || call.is_annotated)
        line("  annotated", call.origin, call.is_annotated);
      if (call.operands == 0) continue;
      const Operands& operands = process_.operands[call.operands];
      line("  operands", operands.first, operands.second, operands.amount,
           written_site(operands.script));
    }
  }

  const ProcessTrace& process_;
  std::ostream& out_;
  std::map<SiteId, SiteId> sites_{{0, 0}};
};

class TraceTextLine {
 public:
  TraceTextLine(std::istream& in, ProcessTrace& process) : in_(in), process_(process) {}

  void add(const std::string& word) {
    if (word == "notice") {
      process_.notices.insert(named<Notice>());
    } else if (word == "site") {
      process_.sites.resize(number<SiteId>() + 1);
    } else if (word == "frame") {
      process_.sites.back().push_back(
          {name(), number<std::uint64_t>(), name(), number<std::uint32_t>(), name()});
    } else if (word == "thread") {
      process_.threads.push_back({text()});
    } else if (word == "read") {
      const auto clock = named<wire::Clock>();
      process_.threads.back().reads.push_back({number<Time>(), number<Time>(), number<SiteId>(),
                                               clock, number<bool>(), number<bool>()});
    } else if (word == "subtraction") {
      process_.threads.back().subtractions.push_back(
          {number<Time>(), number<Time>(), number<Time>(), number<Time>(), number<std::uint32_t>(),
           named<wire::Clock>(), number<bool>()});
    } else if (word == "output") {
      process_.threads.back().output.push_back(
          {number<Time>(), replaced_everywhere(text(), "¶", "\n"), number<bool>()});
    } else if (word == "call") {
      Call& call = process_.threads.back().calls.emplace_back();
      begin(call);
      in_ >> call.site >> call.error >> call.loads_code;
    } else if (word == "operands") {
      process_.threads.back().calls.back().operands =
          static_cast<std::uint32_t>(process_.operands.size());
      process_.operands.push_back({number<std::uint64_t>(), number<std::uint64_t>(),
                                   number<std::int64_t>(), number<SiteId>()});

    } else if (word == "shape") {
      Shape& shape = process_.shapes.emplace_back();
      for (auto* extents : {&shape.grid, &shape.block})
        in_ >> (*extents)[0] >> (*extents)[1] >> (*extents)[2];
      // Equal shapes have one index.
      const auto first = std::ranges::find(process_.shapes, shape);
      process_.work.back().shape = static_cast<std::uint32_t>(first - process_.shapes.begin());
      if (&*first != &shape) process_.shapes.pop_back();
    } else if (word == "cache") {
      in_ >> process_.cache.count;
    } else if (word == "debug") {
      process_.debug_kernels.insert(name());
    } else if (word == "work") {
      Work& work = process_.work.emplace_back();
      begin(work);
      in_ >> work.stream >> work.bytes.count;
    } else {
      add_of_profile(word);
    }
  }

  std::string text() {
    std::string value;
    in_ >> std::quoted(value);
    return value;
  }

 private:
  void add_of_profile(const std::string& word) {
    if (word == "origin") {
      process_.origins.push_back({name(), name(), name(), name(), number<bool>()});
    } else if (word == "annotated") {
      Call& call = process_.threads.back().calls.back();
      in_ >> call.origin >> call.is_annotated;
    } else if (word == "range") {
      process_.ranges.push_back({number<RangeId>(), name()});
    } else if (word == "in-range") {
      process_.threads.back().ranges.push_back({number<Time>(), number<RangeId>(), number<bool>()});
    } else if (word == "sample") {
      process_.samples.push_back({number<Time>(), number<SiteId>()});
    } else if (word == "node") {
      process_.nodes.push_back({number<SiteId>(), number<OriginId>(), name()});
    } else if (word == "of-node") {
      in_ >> process_.work.back().node;
    } else {
      in_.setstate(std::ios::failbit);
    }
  }

  template <class Event>
  void begin(Event& event) {
    event.kind = named<decltype(event.kind)>();
    event.name = name();
    event.start = number<Time>();
    event.end = event.start + number<Time>();
    in_ >> event.correlation;
  }

  template <class Type>
  Type number() {
    std::int64_t value = 0;
    in_ >> value;
    return static_cast<Type>(value);
  }

  template <class Enum>
  Enum named() {
    return parse_name<Enum>("trace", text());
  }

  NameId name() {
    const std::string value = text();
    const auto known = std::ranges::find(process_.names, value);
    return known == process_.names.end() ? process_.add_name(value)
                                         : static_cast<NameId>(known - process_.names.begin());
  }

  std::istream& in_;
  ProcessTrace& process_;
};

}  // namespace

std::string format_trace_text(const Trace& trace) {
  std::ostringstream out;
  for (const ProcessTrace& process : trace.processes) const TraceTextWriter writer(process, out);
  return out.str();
}

Trace parse_trace_text(const std::string& text) {
  Trace trace;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream in(line);
    std::string word;
    in >> word;
    if (word == "process") {
      in >> std::quoted(trace.processes.emplace_back().device);
    } else if (!trace.processes.empty()) {
      TraceTextLine(in, trace.processes.back()).add(word);
    }
    if (!in || trace.processes.empty()) throw std::runtime_error("not a line of a trace: " + line);
  }
  return trace;
}

}  // namespace syncscope::trace
