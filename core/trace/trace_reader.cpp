#include "core/trace/trace_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <fstream>
#include <map>
#include <span>
#include <unordered_map>
#include <utility>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/trace/pauses.h"

namespace syncscope::trace {
namespace {

void require_of_trace(bool holds, std::string_view problem) {
  if (!holds) throw InputError(fmt::format("The trace cannot be read: {}.", problem));
}

template <class Struct>
Struct leading(std::string_view bytes) {
  require_of_trace(bytes.size() >= sizeof(Struct), "a record is cut short");
  Struct value;
  std::memcpy(&value, bytes.data(), sizeof(value));
  return value;
}

template <class Kind>
Kind kind_up_to(const wire::Head& head, Kind last) {
  require_of_trace(head.kind <= static_cast<std::uint8_t>(last), "a record has an unknown kind");
  return static_cast<Kind>(head.kind);
}

/// Bounded, so that sums and differences of a few times cannot overflow.
Time checked_time(std::int64_t nanoseconds) {
  require_of_trace(nanoseconds >= 0 && nanoseconds < std::int64_t{1} << 59,
                   "a time is out of range");
  return Time{nanoseconds};
}

std::string text_up_to_zero(std::string_view bytes) {
  return std::string(bytes.substr(0, std::min(bytes.find('\0'), wire::kLongestName)));
}

class TraceParser {
 public:
  ProcessTrace parse(std::string_view bytes) && {
    require_of_trace(bytes.size() <= wire::kLargestFile, "it is larger than a trace can be");
    // A record may use a name that another thread wrote later in the file.
    for (const auto pass :
         {&TraceParser::add_name, &TraceParser::add_site, &TraceParser::add_event})
      visit_chunks(bytes, pass);
    for (ThreadTrace& thread : trace_.threads) {
      std::ranges::stable_sort(thread.reads, {}, &Read::at);
      std::ranges::stable_sort(thread.calls, {}, &Call::start);
    }
    leave_out_pauses(trace_);
    return std::move(trace_);
  }

 private:
  using Pass = void (TraceParser::*)(ThreadTrace&, const wire::Head&, std::string_view);

  void visit_chunks(std::string_view bytes, Pass pass) {
    while (bytes.size() >= sizeof(wire::ChunkHead)) {
      const auto chunk = leading<wire::ChunkHead>(bytes);
      std::size_t size = wire::kChunkAlignment;
      // Zeros are a chunk that was claimed just as the process ended.
      if (chunk.magic != 0) {
        require_of_trace(chunk.magic == wire::kMagic, "it is not from this version's library");
        require_of_trace(
            chunk.used >= sizeof(chunk) && chunk.used <= chunk.size && chunk.used <= bytes.size(),
            "a chunk has a wrong size");
        if (chunk.cut_at != 0) {
          trace_.cut_at = checked_time(chunk.cut_at);
          trace_.cut_error = chunk.cut_error;
        }
        visit_records(thread_of(chunk), bytes.substr(0, chunk.used).substr(sizeof(chunk)), pass);
        size = chunk.size;
      }
      bytes.remove_prefix(std::min(size, bytes.size()));
    }
  }

  void visit_records(ThreadTrace& thread, std::string_view bytes, Pass pass) {
    while (!bytes.empty()) {
      const auto head = leading<wire::Head>(bytes);
      require_of_trace(head.size >= sizeof(head) && head.size <= bytes.size(),
                       "a record has a wrong size");
      (this->*pass)(thread, head, bytes.substr(0, head.size));
      bytes.remove_prefix(head.size);
    }
  }

  ThreadTrace& thread_of(const wire::ChunkHead& chunk) {
    const auto [known, is_new] = threads_.emplace(chunk.thread, trace_.threads.size());
    require_of_trace(threads_.size() <= kMostThreads, "it has too many threads");
    if (is_new) {
      trace_.threads.push_back(
          {text_up_to_zero({chunk.thread_name.data(), chunk.thread_name.size()})});
    }
    return trace_.threads[known->second];
  }

  /// A file that filled up may lack a name or a site, which is then the empty one.
  static std::uint32_t index_in(const std::unordered_map<std::uint32_t, std::uint32_t>& indices,
                                std::uint32_t id) {
    const auto found = indices.find(id);
    return id == 0 || found == indices.end() ? 0 : found->second;
  }

  void add_name(ThreadTrace& /*thread*/, const wire::Head& head, std::string_view record) {
    if (head.type != wire::Type::name) return;
    const auto [known, is_new] = texts_.emplace(text_up_to_zero(record.substr(sizeof(head))), 0);
    if (is_new) known->second = trace_.add_name(known->first);
    names_[head.id] = known->second;
    require_of_trace(std::max(names_.size(), texts_.size()) <= kMostNames, "it has too many names");
  }

  void add_site(ThreadTrace& /*thread*/, const wire::Head& head, std::string_view record) {
    if (head.type != wire::Type::site) return;
    Site site;
    for (record.remove_prefix(sizeof(head)); !record.empty();
         record.remove_prefix(sizeof(wire::Frame))) {
      const auto frame = leading<wire::Frame>(record);
      const NameId file = index_in(names_, frame.file);
      site.push_back(frame.function == 0
                         ? Frame{file, frame.offset}
                         : Frame{0, frame.offset, file, static_cast<std::uint32_t>(frame.line),
                                 index_in(names_, frame.function)});
    }
    require_of_trace(site.size() <= wire::kMostFrames, "a site has too many frames");
    const auto [known, is_new] = stacks_.emplace(site, trace_.sites.size());
    if (is_new) trace_.sites.push_back(std::move(site));
    require_of_trace(trace_.sites.size() <= kMostSites, "it has too many sites");
    sites_[head.id] = known->second;
  }

  void add_event(ThreadTrace& thread, const wire::Head& head, std::string_view record) {
    switch (head.type) {
      case wire::Type::name:
      case wire::Type::site:
        return;
      case wire::Type::read:
        return add_read(thread, leading<wire::Read>(record));
      case wire::Type::hint:
        return add_hint(thread, head);
      case wire::Type::call:
        return add_call(thread, leading<wire::Call>(record));
      case wire::Type::work:
        return add_work(leading<wire::Work>(record));
      case wire::Type::notice:
        return add_notice(head);
      case wire::Type::range:
        return add_range(thread, leading<wire::Range>(record));
      case wire::Type::pause:
        return add_pause(leading<wire::Pause>(record));
      case wire::Type::operands:
        return add_operands(thread, leading<wire::Operands>(record));
    }
    require_of_trace(false, "a record has an unknown type");
  }

  void add_read(ThreadTrace& thread, const wire::Read& read) const {
    thread.reads.push_back({checked_time(read.at), Time{std::max<std::int64_t>(read.value, 0)},
                            index_in(sites_, read.head.id),
                            kind_up_to(read.head, wire::Clock::profile_off)});
  }

  void add_call(ThreadTrace& thread, const wire::Call& call) const {
    thread.calls.push_back({checked_time(call.start), checked_time(std::max(call.start, call.end)),
                            index_in(names_, call.head.id), index_in(sites_, call.site),
                            call.correlation, call.error,
                            kind_up_to(call.head, CallKind::graph_build), call.loads_code != 0});
  }

  void add_work(const wire::Work& work) {
    // CUPTI leaves a time that it could not collect at zero, or at its largest value.
    const bool has_ended = work.start > 0 && work.end >= work.start;
    trace_.work.push_back(
        {checked_time(has_ended ? work.start : 0), checked_time(has_ended ? work.end : 0),
         Bytes{work.bytes}, index_in(names_, work.head.id), work.correlation, work.stream,
         kind_up_to(work.head, WorkKind::fill), static_cast<std::uint16_t>(work.device),
         shape_id({work.grid, work.block})});
  }

  std::uint32_t shape_id(const Shape& shape) {
    const auto [known, is_new] = shapes_.emplace(shape, trace_.shapes.size());
    if (is_new) trace_.shapes.push_back(shape);
    return known->second;
  }

  void add_range(ThreadTrace& thread, const wire::Range& range) {
    std::vector<NameId>& open = open_ranges_[&thread - trace_.threads.data()];
    if (range.head.id != 0) {
      open.push_back(index_in(names_, range.head.id));
    } else if (!open.empty()) {
      open.pop_back();
    }
    thread.ranges.push_back({checked_time(range.at), open.empty() ? 0 : open.back()});
  }

  void add_pause(const wire::Pause& pause) {
    trace_.pauses.push_back({checked_time(pause.start), checked_time(pause.end),
                             static_cast<std::uint32_t>(pause.correlation),
                             index_in(names_, pause.head.id)});
  }

  void add_operands(ThreadTrace& thread, const wire::Operands& operands) {
    if (thread.calls.empty()) return;
    thread.calls.back().operands = static_cast<std::uint32_t>(trace_.operands.size());
    // Two events in the wrong order give a negative time.
    trace_.operands.push_back(
        {operands.first, operands.second,
         std::clamp<std::int64_t>(operands.amount, 0, std::int64_t{1} << 50)});
  }

  void add_hint(ThreadTrace& thread, const wire::Head& head) {
    const wire::Hint hint = kind_up_to(head, wire::Hint::script);
    if (hint == wire::Hint::script) return locate_in_script(thread, index_in(sites_, head.id));
    const auto read = std::find_if(thread.reads.rbegin(), thread.reads.rend(),
                                   [](const Read& one) { return one.clock != wire::Clock::date; });
    if (read == thread.reads.rend()) return;
    (hint == wire::Hint::spent ? read->is_spent : read->is_no_timer) = true;
  }

  void locate_in_script(ThreadTrace& thread, SiteId script) {
    auto& [reads, calls] = located_[&thread - trace_.threads.data()];
    for (; reads < thread.reads.size(); ++reads) {
      if (thread.reads[reads].clock == wire::Clock::date) thread.reads[reads].site = script;
    }
    const auto fresh = std::span(thread.calls).subspan(std::exchange(calls, thread.calls.size()));
    if (trace_.sites[script].empty()) return;
    // One call of a script that records several events is a library timing its own work.
    const bool is_lone = std::ranges::count(fresh, CallKind::event_record, &Call::kind) == 1;
    for (Call& call : fresh) {
      if (call.kind != CallKind::event_record) {
        if (call.site != 0 && trace_.sites[call.site].front().file == 0) call.site = script;
      } else if (is_lone && call.operands != 0) {
        trace_.operands[call.operands].script = script;
      }
    }
  }

  void add_notice(const wire::Head& head) {
    const Notice notice = kind_up_to(head, Notice::no_capturing);
    trace_.notices.insert(notice);
    const NameId name = index_in(names_, head.id);
    const std::string& text = trace_.names[name];
    if (notice == Notice::device) trace_.device = text;
    if (notice == Notice::no_tracing) trace_.tracing_error = text;
    if (notice == Notice::no_capturing) trace_.capturing_error = text;
    if (notice == Notice::debug_kernel) trace_.debug_kernels.insert(name);
    std::int64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    if (notice == Notice::cache_size) trace_.cache = Bytes{static_cast<Size>(number)};
    if (notice == Notice::device_launches)
      trace_.device_launches_from = std::min(trace_.device_launches_from, checked_time(number));
  }

  ProcessTrace trace_;
  std::unordered_map<std::uint32_t, std::size_t> threads_;
  std::unordered_map<std::uint32_t, NameId> names_;
  std::unordered_map<std::uint32_t, SiteId> sites_;
  std::map<std::string, NameId> texts_{{"", 0}};
  std::map<Site, SiteId> stacks_{{Site{}, 0}};
  std::map<Shape, std::uint32_t> shapes_{{Shape{}, 0}};
  std::map<std::ptrdiff_t, std::vector<NameId>> open_ranges_;
  /// How many of each thread's reads and calls came before its latest hint of a script.
  std::map<std::ptrdiff_t, std::pair<std::size_t, std::size_t>> located_;
};

std::string trace_file_bytes(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  require_of_trace(!error, error.message());
  require_of_trace(size <= wire::kLargestFile, "it is larger than a trace can be");
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  require_of_trace(!file.read(bytes.data(), std::ssize(bytes)).fail(), "its file does not open");
  return bytes;
}

}  // namespace

ProcessTrace parse_trace(std::string_view bytes) { return TraceParser().parse(bytes); }

Trace read_traces(const std::filesystem::path& folder) {
  // The names begin with a time, so the shorter ones are the older.
  std::set<std::pair<std::size_t, std::filesystem::path>> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().extension() == ".trace")
      files.emplace(entry.path().native().rfind('-'), entry.path());
  }
  Trace trace;
  if (error) trace.problems.push_back("The traces cannot be listed: " + error.message() + ".");
  Bytes total;
  for (const auto& [length, path] : files) {
    try {
      const std::string bytes = trace_file_bytes(path);
      ProcessTrace process = parse_trace(bytes);
      if (!process.uses_cuda()) continue;
      total = total + Bytes{bytes.size()};
      if (total > kLargestTrace) {
        trace.problems.push_back(
            fmt::format("The traces pass {}, so the later processes were left out.",
                        format_bytes(kLargestTrace)));
        break;
      }
      trace.processes.push_back(std::move(process));
    } catch (const InputError& problem) {
      trace.problems.emplace_back(problem.what());
    }
  }
  return trace;
}

}  // namespace syncscope::trace
