#pragma once

#include <filesystem>
#include <string_view>

#include "core/trace/trace.h"

namespace syncscope::trace {

inline constexpr std::size_t kMostThreads = 1 << 16;
inline constexpr std::size_t kMostNames = 1 << 20;
inline constexpr std::size_t kMostSites = 1 << 18;
/// Of all the processes that are read whole. Each file has its own limit, wire::kLargestFile.
inline constexpr Bytes kLargestTrace{256 * kMi};

// How many calls and pieces of work a reader may hold. With any limit, they are left to
// ProcessTrace::read_part.
inline constexpr std::size_t kWholeTrace = SIZE_MAX;
inline constexpr std::size_t kInParts = 3'000'000;

/// One process's file. Throws InputError if it is damaged or passes a limit above.
ProcessTrace parse_trace(std::string_view bytes, std::size_t most_held = kWholeTrace);

/// Every file in the folder, oldest first. One that cannot be read becomes a problem.
Trace read_traces(const std::filesystem::path& folder, std::size_t most_held = kWholeTrace);

class EventReader;

/// The file of a process that is still running. All of this throws InputError.
class GrowingTrace {
 public:
  explicit GrowingTrace(const std::filesystem::path& file);

  /// Looks at the file again. Entries keep their indices, and their owner may describe them
  /// further.
  ProcessTrace& read_tables();
  bool has_calls() const;
  // A part is a copy of the tables.
  /// Moves the older half of its calls and work there, if they are that many.
  bool take_part(ProcessTrace& part, std::size_t most_held);
  /// What is left when no more parts come.
  void copy_rest(ProcessTrace& part) const;

 private:
  std::shared_ptr<EventReader> reader_;
};

}  // namespace syncscope::trace
