#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/model/location.h"
#include "core/trace/trace.h"

namespace syncscope::trace {

/// The little that only a program's source can say. With no source, every answer is no.
class SourceReading {
 public:
  SourceReading(const Trace& trace, const ProcessTrace& process)
      : trace_(trace), process_(process) {}

  /// JAX waits with no CUDA call.
  bool waits_by_name(const Frame& start, const Frame& stop);
  /// The line that waits for the GPU, in the language and the framework of this file.
  std::string wait_line(const Frame& frame);

 private:
  /// Each line, with neither comments nor quoted text.
  const std::vector<std::string>& code_of(const Frame& frame);

  const Trace& trace_;
  const ProcessTrace& process_;
  std::map<NameId, std::vector<std::string>> files_;
};

/// Whether its line has a `syncscope: ignore` comment.
bool has_ignore_comment(const Trace& trace, const Location& location);

}  // namespace syncscope::trace
