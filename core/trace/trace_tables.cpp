#include "core/trace/trace_tables.h"

#include <charconv>

#include "core/trace/interner.h"
#include "core/trace/trace_reader.h"

namespace syncscope::trace {
namespace {

std::string text_up_to_zero(std::string_view bytes) {
  return std::string(bytes.substr(0, std::min(bytes.find('\0'), wire::kLongestName)));
}

class TableReader {
 public:
  TableReader(ProcessTrace& trace, TraceIds& ids) : trace_(trace), ids_(ids) {}

  void operator()(TraceChunks& chunks) {
    kept_.clear();
    done_.resize(chunks.heads().size());
    for (std::size_t chunk = 0; chunk < chunks.heads().size(); ++chunk) {
      add_chunk(chunks.heads()[chunk]);
      chunks.visit_records(chunk, done_[chunk], chunks.heads()[chunk].used,
                           [&](wire::Type type, std::string_view record) {
                             if (!wire::is_packed(type)) add_or_keep(type, record);
                             ids_.has_calls = ids_.has_calls || type == wire::Type::call;
                           });
    }
    // A record may use a name or a site that another thread wrote later in the file.
    for (const std::string& record : kept_[wire::Type::site]) add_site(record);
    for (const std::string& record : kept_[wire::Type::origin])
      add_origin(leading<wire::Origin>(record));
    for (const std::string& record : kept_[wire::Type::config])
      add_config(leading<wire::Config>(record));
    for (const std::string& record : kept_[wire::Type::notice])
      add_notice(leading<wire::Head>(record));
    add_nodes();
    add_marked_windows();
  }

 private:
  void add_chunk(const wire::ChunkHead& chunk) {
    if (chunk.cut_at != 0) {
      trace_.cut_at = checked_time(chunk.cut_at);
      trace_.cut_error = chunk.cut_error;
    }
    if (!threads_.insert(chunk.thread).second) return;
    require_of_trace(threads_.size() <= kMostThreads, "it has too many threads");
    ids_.threads.add(chunk.thread, trace_.threads.size());
    trace_.threads.push_back(
        {text_up_to_zero({chunk.thread_name.data(), chunk.thread_name.size()})});
  }

  void add_or_keep(wire::Type type, std::string_view record) {
    using enum wire::Type;
    require_of_trace(type >= name && type <= operation, "a record has an unknown type");
    if (type == name) {
      ids_.names.add(leading<wire::Head>(record).id,
                     texts_(text_up_to_zero(record.substr(sizeof(wire::Head)))));
      require_of_trace(std::max(ids_.names.size(), trace_.names.size()) <= kMostNames,
                       "it has too many names");
    } else if (type == node) {
      const auto made = leading<wire::Node>(record);
      nodes_[made.id] = made;
    } else if (type == profiler_start || type == profiler_stop) {
      marks_[checked_time(leading<wire::Moment>(record).at)] = type == profiler_start;
    } else if (type == zeros) {
      const auto seen = leading<wire::Zeros>(record);
      trace_.zeros[seen.head.id] = {seen.buffers, seen.zero};
    } else if (type == site || type == origin || type == config || type == notice) {
      kept_[type].emplace_back(record);
    }
  }

  void add_site(std::string_view record) {
    const auto head = leading<wire::Head>(record);
    Site site;
    for (record.remove_prefix(sizeof(head)); !record.empty();
         record.remove_prefix(sizeof(wire::Frame))) {
      const auto frame = leading<wire::Frame>(record);
      const NameId file = ids_.names[frame.file];
      site.push_back(frame.function == 0
                         ? Frame{file, frame.offset}
                         : Frame{0, frame.offset, file, static_cast<std::uint32_t>(frame.line),
                                 ids_.names[frame.function]});
    }
    require_of_trace(site.size() <= wire::kMostFrames, "a site has too many frames");
    ids_.sites.add(head.id, stacks_(site));
    require_of_trace(trace_.sites.size() <= kMostSites, "it has too many sites");
  }

  void add_origin(const wire::Origin& origin) {
    const IdIndex& names = ids_.names;
    ids_.origins.add(origin.head.id, trace_.origins.size());
    trace_.origins.push_back({names[origin.module], names[origin.outer_operator],
                              names[origin.inner_operator], names[origin.shapes],
                              origin.head.kind != 0});
  }

  void add_config(const wire::Config& config) {
    const Shape shape{config.grid, config.block, config.registers, config.shared_memory};
    ids_.configs[config.head.id] = {.name = ids_.names[config.name],
                                    .stream = config.stream,
                                    .kind = kind_up_to(config.head.kind, WorkKind::fill),
                                    .device = static_cast<std::uint16_t>(config.device),
                                    .shape = shapes_(shape)};
  }

  void add_nodes() {
    constexpr int kMostCopies = 8;
    for (const auto& [id, node] : nodes_) {
      const wire::Node* first = &node;
      for (int copies = 0; copies < kMostCopies && nodes_.contains(first->original); ++copies)
        first = &nodes_.at(first->original);
      const auto [known, is_new] = ids_.nodes.try_emplace(first->id, trace_.nodes.size());
      if (is_new)
        trace_.nodes.push_back(
            {ids_.sites[first->site], ids_.origins[first->origin], ids_.names[first->head.id]});
      const std::uint32_t index = known->second;
      ids_.nodes[id] = index;
    }
  }

  /// Many programs only call cudaProfilerStop, as they end.
  void add_marked_windows() {
    std::vector<Window>& marked = trace_.marked;
    marked.clear();
    const bool ever_starts =
        std::ranges::any_of(marks_, [](const auto& mark) { return mark.second; });
    if (!ever_starts && !marks_.empty()) marked.push_back({.to = marks_.rbegin()->first});
    for (const auto& [at, starts] : marks_) {
      const bool is_open = !marked.empty() && marked.back().to == Time::max();
      if (starts && !is_open) marked.push_back({.from = at});
      if (!starts && is_open) marked.back().to = at;
    }
  }

  void add_notice(const wire::Head& head) {
    const Notice notice = kind_up_to(head.kind, Notice::process);
    trace_.notices.insert(notice);
    const NameId name = ids_.names[head.id];
    const std::string& text = trace_.names[name];
    if (notice == Notice::device) trace_.device = text;
    if (notice == Notice::device_uuid) trace_.device_uuid = text;
    if (notice == Notice::empty_kernel) trace_.empty_kernels.insert(name);
    if (notice == Notice::process) trace_.name = text;
    if (notice == Notice::no_tracing) trace_.tracing_error = text;
    if (notice == Notice::no_capturing) trace_.capturing_error = text;
    if (notice == Notice::debug_kernel) trace_.debug_kernels.insert(name);
    std::int64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    if (notice == Notice::cache_size) trace_.cache = Bytes{static_cast<Size>(number)};
    if (notice == Notice::device_launches)
      trace_.device_launches_from = std::min(trace_.device_launches_from, checked_time(number));
  }

  ProcessTrace& trace_;
  TraceIds& ids_;
  std::vector<std::size_t> done_;  ///< By chunk.
  std::set<std::uint32_t> threads_;
  std::map<wire::Type, std::vector<std::string>> kept_;
  std::unordered_map<std::uint64_t, wire::Node> nodes_;
  std::map<Time, bool> marks_;
  Interner<std::string> texts_{trace_.names};
  Interner<Site> stacks_{trace_.sites};
  Interner<Shape> shapes_{trace_.shapes};
};

}  // namespace

std::function<void(TraceChunks&)> table_reader(ProcessTrace& trace, TraceIds& ids) {
  return TableReader(trace, ids);
}

}  // namespace syncscope::trace
