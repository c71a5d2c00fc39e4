// What `nsys export --type sqlite` writes.
#include <fmt/format.h>

#include <charconv>
#include <cstring>
#include <unordered_map>

#include "core/io/import/imported_run.h"
#include "core/io/import/imported_trace.h"
#include "core/io/import/readers.h"
#include "core/io/import/sqlite_file.h"

namespace syncscope {
namespace {

/// A global id has the thread's in its lowest 24 bits, and the process's in the next.
constexpr int kIdBits = 24;
constexpr std::int64_t kIdMask = (1 << kIdBits) - 1;

/// With emit_nvtx, PyTorch's ranges read "aten::mm, seq = 5, op_id = 7, sizes = [[2, 3], [3, 4]]".
HostSpan span_of_range(const std::string& text) {
  const std::size_t number = text.find(", seq = ");
  const std::size_t end = std::min(number, text.find(", op_id = "));
  HostSpan span{.name = text.substr(0, end)};
  if (end == text.npos || !has(span.name, "::")) return span;
  span.kind = HostSpan::Kind::operation;
  if (number != text.npos)
    std::from_chars(text.data() + number + std::strlen(", seq = "), text.data() + text.size(),
                    span.node);
  if (const std::size_t sizes = text.find("sizes = ["); sizes != text.npos)
    span.shapes = shapes_in(text.substr(text.find('[', sizes)));
  return span;
}

class NsightReader {
 public:
  explicit NsightReader(const SqliteFile& file) {
    const auto read = [&](const char* table, void (NsightReader::*add)(const SqliteRow&)) {
      file.visit_rows(table, [&](const SqliteRow& row) { (this->*add)(row); });
    };
    file.visit_rows("StringIds",
                    [&](const SqliteRow& row) { texts_[row.number("id")] = row.text("value"); });
    read("CUPTI_ACTIVITY_KIND_KERNEL", &NsightReader::add_kernel);
    read("CUPTI_ACTIVITY_KIND_MEMCPY", &NsightReader::add_copy);
    read("CUPTI_ACTIVITY_KIND_MEMSET", &NsightReader::add_fill);
    read("CUPTI_ACTIVITY_KIND_GRAPH_TRACE", &NsightReader::add_graph);
    read("CUPTI_ACTIVITY_KIND_RUNTIME", &NsightReader::add_call);
    read("NVTX_EVENTS", &NsightReader::add_range);
    file.visit_rows("ThreadNames", [&](const SqliteRow& row) {
      process_of(row, "globalTid").name_thread(thread_of(row), texts_[row.number("nameId")]);
    });
    file.visit_rows("TARGET_INFO_GPU", [&](const SqliteRow& row) {
      if (device.empty() || row.number("cuDevice") == first_device_) device = row.text("name");
    });
  }

  std::vector<trace::ProcessTrace> finish() {
    std::vector<trace::ProcessTrace> all;
    for (auto& [id, process] : processes_) {
      if (process.has_work())
        all.push_back(process.finish(fmt::format("process {}", id & kIdMask), device));
    }
    return all;
  }

  std::string device;

 private:
  ImportedProcess& process_of(const SqliteRow& row, const char* column) {
    return processes_[row.number(column) >> kIdBits];
  }
  static std::int64_t thread_of(const SqliteRow& row) { return row.number("globalTid") & kIdMask; }
  static std::uint32_t small(const SqliteRow& row, const char* column) {
    return static_cast<std::uint32_t>(row.number(column));
  }
  static trace::Window time_of(const SqliteRow& row) {
    return {imported_time(static_cast<double>(row.number("start"))),
            imported_time(static_cast<double>(row.number("end")))};
  }

  void add_work(const SqliteRow& row, trace::WorkKind kind, const std::string& name,
                const trace::Shape& shape = {}) {
    const trace::Window time = time_of(row);
    if (first_device_ < 0) first_device_ = row.number("deviceId");
    process_of(row, "globalPid")
        .add_work({.start = time.from,
                   .end = time.to,
                   .bytes = Bytes{static_cast<Size>(row.number("bytes"))},
                   .correlation = small(row, "correlationId"),
                   .stream = small(row, "streamId"),
                   .kind = kind,
                   .device = static_cast<std::uint16_t>(row.number("deviceId"))},
                  name, shape);
  }

  void add_kernel(const SqliteRow& row) {
    const std::string& name = texts_[row.number("demangledName")];
    add_work(row, trace::WorkKind::kernel, name.empty() ? "kernel" : name,
             {{small(row, "gridX"), small(row, "gridY"), small(row, "gridZ")},
              {small(row, "blockX"), small(row, "blockY"), small(row, "blockZ")},
              small(row, "registersPerThread"),
              small(row, "staticSharedMemory") + small(row, "dynamicSharedMemory")});
  }

  void add_copy(const SqliteRow& row) {
    constexpr int kUpload = 1;
    constexpr int kDownload = 2;
    constexpr int kPageable = 0;
    const auto kind = [&](const char* column, trace::WorkKind if_pageable) {
      return row.has(column) && row.number(column) == kPageable ? if_pageable
                                                                : trace::WorkKind::copy;
    };
    if (row.number("copyKind") == kUpload)
      return add_work(row, kind("srcKind", trace::WorkKind::pageable_upload), "copy to device");
    if (row.number("copyKind") == kDownload)
      return add_work(row, kind("dstKind", trace::WorkKind::pageable_download), "copy to host");
    add_work(row, trace::WorkKind::copy, "copy");
  }

  void add_fill(const SqliteRow& row) { add_work(row, trace::WorkKind::fill, "memset"); }

  /// By default, a graph is traced as a whole.
  void add_graph(const SqliteRow& row) {
    add_work(row, trace::WorkKind::kernel, fmt::format("graph {}", row.number("graphId")));
  }

  void add_call(const SqliteRow& row) {
    process_of(row, "globalTid")
        .add_call(thread_of(row), texts_[row.number("nameId")], time_of(row),
                  small(row, "correlationId"));
  }

  void add_range(const SqliteRow& row) {
    constexpr int kPushedRange = 59;
    if (row.number("eventType") != kPushedRange || !row.has("end")) return;
    HostSpan span =
        span_of_range(row.has("text") ? row.text("text") : texts_[row.number("textId")]);
    span.start = time_of(row).from;
    span.end = time_of(row).to;
    process_of(row, "globalTid").add_span(thread_of(row), std::move(span));
  }

  std::unordered_map<std::int64_t, std::string> texts_;
  std::map<std::int64_t, ImportedProcess> processes_;
  std::int64_t first_device_ = -1;
};

}  // namespace

std::optional<Recording> read_nsight_systems(std::string_view bytes) {
  if (!bytes.starts_with(std::string_view("SQLite format 3\0", 16))) return std::nullopt;
  const SqliteFile file(bytes);
  if (!file.has_table("StringIds"))
    throw InputError("it is an SQLite database, but not one that nsys export --type sqlite wrote.");
  NsightReader reader(file);
  std::vector<trace::ProcessTrace> processes = reader.finish();
  if (processes.empty())
    throw InputError(
        "it is from Nsight Systems, and holds no GPU work. Record it with --trace cuda,nvtx.");
  Run run{.start = {.source = "Nsight Systems"}, .finish = {Outcome::completed}};
  run.start.device = {.name = reader.device.empty() ? kUnknownDevice : processes.front().device,
                      .is_gpu = true};
  run.points = add_imported_profile(run, std::move(processes));
  return Recording{{std::move(run)}};
}

}  // namespace syncscope
