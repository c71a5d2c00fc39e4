#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/recording.h"

namespace syncscope {

/// What there is to say at one line of a user's source.
struct SourceMark {
  std::string file;
  int line = 0;
  Tone tone = Tone::plain;
  std::string text;
  double heat = 0;  ///< Its share of a kernel's samples. Such a mark may have no text.

  bool operator==(const SourceMark&) const = default;
};

struct SourceNotes {
  std::vector<SourceMark> marks;
  std::string rest;  ///< What belongs to no line.
  std::vector<InstructionSamples> instructions;

  bool operator==(const SourceNotes&) const = default;
};

/// From the messages of nvcc and its host compiler, less their excerpts of the source.
SourceNotes compiler_notes(std::string_view messages);

/// The first error of those messages with its location, or else their first line.
std::string error_headline(std::string_view messages);

/// None if the location has no line, or if it has only a file's name, which two files share.
std::optional<SourceMark> source_of_location(const Run& run, const Location& location);

/// Whether it is about two accesses, each with its own line.
inline bool is_race(const Finding& finding) {
  return finding.occurrence && !finding.occurrence->other_location.text.empty();
}

/// An audit's findings, and the timers and the waits that have none.
SourceNotes audit_notes(const Run& run);

}  // namespace syncscope
