#pragma once

#include <map>

#include "core/io/import/host_spans.h"
#include "core/model/recording.h"
#include "core/trace/interner.h"

namespace syncscope {

/// Gathers another profiler's events, in any order, into the trace of one process.
class ImportedProcess {
 public:
  ImportedProcess() = default;
  ImportedProcess(const ImportedProcess&) = delete;
  ImportedProcess& operator=(const ImportedProcess&) = delete;

  void add_call(std::int64_t thread, std::string_view name, trace::Window time,
                std::uint32_t correlation);
  /// The work lacks its name and its shape.
  void add_work(trace::Work work, const std::string& name, const trace::Shape& shape = {});
  void add_span(std::int64_t thread, HostSpan span);
  void name_thread(std::int64_t thread, const std::string& name);

  bool has_work() const { return !trace_.work.empty(); }
  trace::ProcessTrace finish(const std::string& name, const std::string& device);

 private:
  std::size_t index_of(std::int64_t thread);

  trace::ProcessTrace trace_;
  trace::Interner<std::string> names_{trace_.names};
  trace::Interner<trace::Shape> shapes_{trace_.shapes};
  std::map<std::int64_t, std::size_t> threads_;
  std::vector<std::vector<HostSpan>> spans_;
};

/// On a trace's clock, from nanoseconds after a file's own zero. Throws InputError.
trace::Time imported_time(double nanoseconds);

/// "8192x768, 768x768" for "[[8192, 768], [], [768, 768]]".
std::string shapes_in(std::string_view lists);

/// Makes the run a profile of these processes, and gives their kernels as points.
std::vector<Point> add_imported_profile(Run& run, std::vector<trace::ProcessTrace> processes);

}  // namespace syncscope
