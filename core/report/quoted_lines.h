#pragma once

#include <map>
#include <span>

#include "core/report/source_marks.h"

namespace syncscope {

/// The lines that a run's findings are about, and then its explanations' hottest. Each comes once.
std::vector<SourceMark> quoted_lines(const Run& run);

/// A line as an excerpt keeps it: printable, without space at its end, and cut if it is very long.
std::string as_excerpted(std::string_view line);

/// Some or all of a file's lines, by their numbers.
using NumberedLines = std::map<int, std::string>;

NumberedLines numbered_lines(std::string_view text);
/// Those that a run keeps of the file that it names so.
NumberedLines excerpted_lines(std::span<const SourceExcerpt> excerpts, const std::string& path);

/// Whether a file has each of the excerpted lines in its place.
bool has_lines(const NumberedLines& file, const NumberedLines& excerpted);

}  // namespace syncscope
