#include "core/trace/trace_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <span>
#include <sstream>
#include <utility>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/trace/interner.h"
#include "core/trace/pauses.h"
#include "core/trace/trace_tables.h"

namespace syncscope::trace {
namespace {

template <class Item, class Key>
void sort_if_needed(std::vector<Item>& items, Key key) {
  if (!std::ranges::is_sorted(items, {}, key)) std::ranges::stable_sort(items, {}, key);
}

/// Moves the items before the first that `stays`, and gives their number.
template <class Item, class Stays>
std::size_t move_front(std::vector<Item>& from, std::vector<Item>& to, Stays stays) {
  const auto first = std::ranges::find_if(from, stays);
  to.assign(from.begin(), first);
  from.erase(from.begin(), first);
  return to.size();
}

}  // namespace

/// Reads what happened in time. Work is written some time after its call, so it reads well past
/// what it hands out.
class EventReader {
 public:
  explicit EventReader(std::unique_ptr<std::istream> file) : chunks_(std::move(file)) {
    take_in_chunks();
  }

  /// For a file that has grown.
  void look_again() {
    chunks_.look_again();
    take_in_chunks();
  }

  /// With what has been read but not handed out.
  ProcessTrace& tables() { return trace_; }
  bool has_calls() const { return ids_.has_calls; }

  /// Hands out about half as many records as it may hold. False if they are the last.
  bool read_part(ProcessTrace& part, std::size_t most_held) {
    read_on(most_held);
    const bool is_last = next_chunk_ == progress_.size();
    hand_out(part, is_last ? UINT64_MAX : middle_correlation());
    put_in_order(part, std::exchange(trace_.pauses, {}));
    return !is_last;
  }

  /// The same where more may come, so only if it holds that many. Pauses shift all later times, and
  /// so keep a trace in one part.
  bool read_full_part(ProcessTrace& part, std::size_t most_held) {
    read_on(trace_.pauses.empty() ? most_held : kWholeTrace);
    if (held() < most_held || !trace_.pauses.empty()) return false;
    const std::size_t before = held();
    hand_out(part, middle_correlation());
    put_in_order(part, {});
    return held() < before;
  }

  void copy_rest(ProcessTrace& part) const {
    part.threads = trace_.threads;
    part.work = trace_.work;
    part.operands = trace_.operands;
    part.samples = trace_.samples;
    put_in_order(part, trace_.pauses);
  }

 private:
  struct ChunkProgress {
    std::size_t used = 0;
    std::size_t done = 0;
    wire::Packer packer;
  };

  /// The tables are read further than the events, which may refer to another chunk's last records.
  void take_in_chunks() {
    progress_.resize(chunks_.heads().size());
    for (std::size_t chunk = 0; chunk < progress_.size(); ++chunk)
      progress_[chunk].used = chunks_.heads()[chunk].used;
    next_chunk_ = 0;
    chunks_.look_again();
    read_tables_(chunks_);
    located_.resize(trace_.threads.size());
    open_ranges_.resize(trace_.threads.size());
  }

  void read_on(std::size_t most_held) {
    while (next_chunk_ < progress_.size() &&
           (held() < most_held || (held() / 2 < most_held && lacks_work())))
      read_chunk(next_chunk_++);
  }

  void put_in_order(ProcessTrace& part, std::vector<Pause> pauses) const {
    for (ThreadTrace& thread : part.threads) {
      sort_if_needed(thread.reads, &Read::at);
      sort_if_needed(thread.calls, &Call::start);
    }
    sort_if_needed(part.operations, &Operation::sequence);
    part.ranges = trace_.ranges;
    part.pauses = std::move(pauses);
    leave_out_pauses(part);
  }

  std::size_t index_of(const ThreadTrace& thread) const {
    return static_cast<std::size_t>(&thread - trace_.threads.data());
  }

  std::size_t held() const {
    std::size_t count = trace_.work.size();
    for (const ThreadTrace& thread : trace_.threads) count += thread.calls.size();
    return count;
  }

  bool lacks_work() const {
    return trace_.work.empty() || trace_.work.back().correlation < middle_correlation();
  }

  /// One that halves whichever is most: the work, or a thread's calls.
  std::uint64_t middle_correlation() const {
    const std::vector<Call>& calls =
        std::ranges::max_element(trace_.threads, {}, [](const ThreadTrace& one) {
          return one.calls.size();
        })->calls;
    return std::uint64_t{1} + (trace_.work.size() > calls.size()
                                   ? trace_.work[trace_.work.size() / 2].correlation
                                   : calls[calls.size() / 2].correlation);
  }

  /// A call and its work share their correlation id, and so stay together.
  void hand_out(ProcessTrace& part, std::uint64_t first_kept) {
    Time end = first_kept == UINT64_MAX ? Time::max() : Time::min();
    for (std::size_t i = 0; i < located_.size(); ++i) {
      std::vector<Call>& calls = part.threads[i].calls;
      const std::size_t moved = move_front(trace_.threads[i].calls, calls, [&](const Call& call) {
        return call.correlation >= first_kept;
      });
      located_[i].second -= std::min(located_[i].second, moved);
      if (moved > 0) end = std::max(end, calls.back().start);
    }
    const auto is_later = [end](const auto& item) { return item.at > end; };
    for (std::size_t i = 0; i < located_.size(); ++i) {
      ThreadTrace& thread = trace_.threads[i];
      part.threads[i].subtractions = std::exchange(thread.subtractions, {});
      part.threads[i].output = std::exchange(thread.output, {});
      const std::size_t moved = move_front(thread.reads, part.threads[i].reads, is_later);
      located_[i].first -= std::min(located_[i].first, moved);
      if (move_front(thread.ranges, part.threads[i].ranges, is_later) > 0)
        thread.ranges.insert(thread.ranges.begin(), {end, part.threads[i].ranges.back().range});
    }
    move_front(trace_.samples, part.samples, is_later);
    const auto is_handed_out = [&](const Work& work) { return work.correlation < first_kept; };
    part.work.clear();
    part.work.reserve(static_cast<std::size_t>(std::ranges::count_if(trace_.work, is_handed_out)));
    std::ranges::copy_if(trace_.work, std::back_inserter(part.work), is_handed_out);
    std::erase_if(trace_.work, is_handed_out);
    hand_out_operands(part);
    part.operations = std::exchange(trace_.operations, {});
  }

  void hand_out_operands(ProcessTrace& part) {
    part.operands = std::exchange(trace_.operands, {Operands{}});
    for (ThreadTrace& thread : trace_.threads) {
      for (Call& call : thread.calls) {
        if (call.operands == 0) continue;
        trace_.operands.push_back(part.operands[call.operands]);
        call.operands = static_cast<std::uint32_t>(trace_.operands.size() - 1);
      }
    }
  }

  void read_chunk(std::size_t chunk) {
    ThreadTrace& thread = trace_.threads[ids_.threads[chunks_.heads()[chunk].thread]];
    ChunkProgress& progress = progress_[chunk];
    wire::Packer& packer = progress.packer;
    chunks_.visit_records(chunk, progress.done, progress.used,
                          [&](wire::Type type, std::string_view record) {
                            if (type == wire::Type::call)
                              return add_call(thread, packer.unpack_call(record));
                            if (type == wire::Type::work)
                              return add_work(packer.unpack_work(record));
                            add_other(thread, type, record);
                          });
  }

  void add_other(ThreadTrace& thread, wire::Type type, std::string_view record) {
    switch (type) {
      case wire::Type::read:
        return add_read(thread, leading<wire::Read>(record));
      case wire::Type::hint:
        return add_hint(thread, leading<wire::Head>(record));
      case wire::Type::range:
        return add_range(thread, leading<wire::Range>(record));
      case wire::Type::pause:
        return add_pause(leading<wire::Pause>(record));
      case wire::Type::operands:
        return add_operands(thread, leading<wire::Operands>(record));
      case wire::Type::sample:
        return add_sample(leading<wire::Moment>(record));
      case wire::Type::subtraction:
        return add_subtraction(thread, leading<wire::Subtraction>(record));
      case wire::Type::output:
        return add_output(thread, record);
      case wire::Type::operation:
        return add_operation(thread, record);
      default:
        return;
    }
  }

  void add_operation(const ThreadTrace& thread, std::string_view record) {
    const auto written = leading<wire::Operation>(record);
    Operation made{written.op, ids_.sites[written.head.id], index_of(thread)};
    kind_up_to(made.kind, wire::OpKind::shares_memory);
    checked_time(made.at);
    for (record.remove_prefix(sizeof(written)); !record.empty();
         record.remove_prefix(sizeof(wire::Access))) {
      const wire::Access& access = made.accesses.emplace_back(leading<wire::Access>(record));
      kind_up_to(access.use, wire::Use::possible);
      kind_up_to(access.memory, wire::MemoryKind::managed);
      require_of_trace(access.begin < access.end && access.end < std::uint64_t{1} << 62,
                       "an address is out of range");
    }
    trace_.operations.push_back(std::move(made));
  }

  void add_read(ThreadTrace& thread, const wire::Read& read) const {
    thread.reads.push_back({checked_time(read.at), Time{std::max<std::int64_t>(read.value, 0)},
                            ids_.sites[read.head.id],
                            kind_up_to(read.head.kind, wire::Clock::profile_off)});
  }

  static void add_subtraction(ThreadTrace& thread, const wire::Subtraction& made) {
    thread.subtractions.push_back({checked_time(made.at), Time{made.minuend}, Time{made.subtrahend},
                                   checked_time(made.difference), made.head.id,
                                   kind_up_to(made.head.kind, wire::Clock::date),
                                   made.left_unstarted != 0});
  }

  static void add_output(ThreadTrace& thread, std::string_view record) {
    const auto written = leading<wire::Moment>(record);
    thread.output.push_back({checked_time(written.at), std::string(record.substr(sizeof(written))),
                             written.head.kind != 0});
  }

  void add_call(ThreadTrace& thread, const wire::Call& call) const {
    thread.calls.push_back({checked_time(call.start), checked_time(std::max(call.start, call.end)),
                            ids_.names[call.name], ids_.sites[call.site], call.correlation,
                            call.error, kind_up_to(call.kind, CallKind::graph_build),
                            call.loads_code, call.is_annotated, call.is_repeat, 0,
                            ids_.origins[call.origin]});
  }

  void add_work(const wire::Work& packed) {
    const auto config = ids_.configs.find(packed.config);
    if (config == ids_.configs.end()) return;
    // CUPTI leaves a time that it could not collect at zero, or at its largest value.
    const bool has_ended = packed.start > 0 && packed.end >= packed.start;
    Work& work = trace_.work.emplace_back(config->second);
    work.start = checked_time(has_ended ? packed.start : 0);
    work.end = checked_time(has_ended ? packed.end : 0);
    work.bytes = Bytes{packed.bytes};
    work.correlation = packed.correlation;
    if (packed.node == 0) return;
    if (const auto node = ids_.nodes.find(packed.node); node != ids_.nodes.end())
      work.node = node->second;
  }

  void add_range(ThreadTrace& thread, const wire::Range& range) {
    RangeId& open = open_ranges_[index_of(thread)];
    const bool opens = range.head.id != 0;
    open = opens ? ranges_({open, ids_.names[range.head.id]}) : trace_.ranges[open].parent;
    thread.ranges.push_back({checked_time(range.at), open, opens});
  }

  void add_sample(const wire::Moment& sample) {
    trace_.samples.push_back({checked_time(sample.at), ids_.sites[sample.head.id]});
  }

  void add_pause(const wire::Pause& pause) {
    trace_.pauses.push_back({checked_time(pause.start), checked_time(pause.end),
                             static_cast<std::uint32_t>(pause.correlation),
                             ids_.names[pause.head.id]});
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
    const wire::Hint hint = kind_up_to(head.kind, wire::Hint::script);
    if (hint == wire::Hint::script) return locate_in_script(thread, ids_.sites[head.id]);
    const auto read = std::find_if(thread.reads.rbegin(), thread.reads.rend(),
                                   [](const Read& one) { return one.clock != wire::Clock::date; });
    if (read == thread.reads.rend()) return;
    (hint == wire::Hint::spent ? read->is_spent : read->is_no_timer) = true;
  }

  void locate_in_script(ThreadTrace& thread, SiteId script) {
    auto& [reads, calls] = located_[index_of(thread)];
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

  ProcessTrace trace_;  ///< The tables, and what has been read but not handed out.
  TraceChunks chunks_;
  TraceIds ids_;
  std::function<void(TraceChunks&)> read_tables_ = table_reader(trace_, ids_);
  std::vector<ChunkProgress> progress_;
  std::size_t next_chunk_ = 0;
  /// How many of each thread's reads and calls came before its latest hint of a script.
  std::vector<std::pair<std::size_t, std::size_t>> located_;
  std::vector<RangeId> open_ranges_;
  Interner<Range> ranges_{trace_.ranges};
};

namespace {

ProcessTrace read_process(std::unique_ptr<std::istream> file, std::size_t most_held) {
  const auto reader = std::make_shared<EventReader>(std::move(file));
  ProcessTrace process = reader->tables();
  if (most_held == kWholeTrace) {
    reader->read_part(process, most_held);
  } else if (reader->has_calls()) {
    process.read_part = [reader, most_held](ProcessTrace& part) {
      return reader->read_part(part, most_held);
    };
  }
  return process;
}

}  // namespace

ProcessTrace parse_trace(std::string_view bytes, std::size_t most_held) {
  return read_process(std::make_unique<std::istringstream>(std::string(bytes)), most_held);
}

GrowingTrace::GrowingTrace(const std::filesystem::path& file)
    : reader_(
          std::make_shared<EventReader>(std::make_unique<std::ifstream>(file, std::ios::binary))) {}

ProcessTrace& GrowingTrace::read_tables() {
  reader_->look_again();
  return reader_->tables();
}

bool GrowingTrace::has_calls() const { return reader_->has_calls(); }
bool GrowingTrace::take_part(ProcessTrace& part, std::size_t most_held) {
  return reader_->read_full_part(part, most_held);
}
void GrowingTrace::copy_rest(ProcessTrace& part) const { reader_->copy_rest(part); }

Trace read_traces(const std::filesystem::path& folder, std::size_t most_held) {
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
      ProcessTrace process =
          read_process(std::make_unique<std::ifstream>(path, std::ios::binary), most_held);
      if (!process.uses_cuda()) continue;
      if (!process.read_part) total = total + Bytes{file_size(path, error)};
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
