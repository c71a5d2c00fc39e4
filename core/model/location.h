#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <vector>

namespace syncscope {

/// A source location in a user's program.
struct Location {
  /// As reports show it: "main.cu:31", with as many folders as tell the file from the program's
  /// others. With no debug information, "main (a.out+0x8e10)".
  std::string text;
  std::string path;  ///< Of the source file. Empty, with the line zero, if that is not known.
  int line = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a null pointer in the comparison.
  auto operator<=>(const Location&) const = default;
};

/// Consecutive lines of a user's file, which a run keeps for machines that lack the file.
struct SourceExcerpt {
  std::string path;
  int first_line = 1;
  std::vector<std::string> lines;

  bool operator==(const SourceExcerpt&) const = default;
};

/// Only for what a user types, such as "src/main.cu:31", and for what version 0.1 stored. A text
/// that does not end in a line has no path.
Location parse_location(std::string_view text);

/// Whether `end` is the file's name, with none or more of the folders before it.
bool is_end_of_path(std::string_view end, std::string_view path);

}  // namespace syncscope
