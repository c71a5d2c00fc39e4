#pragma once

#include "tests/audit/marked_programs.h"

namespace syncscope::trace {

/// A call that ends its function would otherwise be at that function's caller.
inline constexpr const char* kKeepCallers = "-Xcompiler -fno-optimize-sibling-calls";

/// Those of programs/races.cu that end well.
inline const std::vector<std::string> kRaceCases{
    "read_early", "write_early", "free_early", "pageable", "system_calls",
    "neighbours", "own_handler", "polling",    "streams",  "ordered",
    "halves",     "atomics",     "graph",      "waits"};

/// "races.cu:20 stream-race" for each line that ends in `opening` and that id.
inline std::set<std::string> race_marks_in(const std::filesystem::path& program,
                                           const std::string& opening) {
  std::set<std::string> marks;
  std::ifstream file(program);
  int number = 0;
  for (std::string line; std::getline(file, line);) {
    ++number;
    if (const std::size_t at = line.find(opening); at != line.npos)
      marks.insert(fmt::format("{}:{} {}", program.filename().string(), number,
                               line.substr(at + opening.size())));
  }
  return marks;
}

inline std::set<std::string> marks_of_race_case(const std::string& name) {
  return race_marks_in(program_path("races.cu"), "// " + name + " ");
}

}  // namespace syncscope::trace
