#pragma once

#include "core/report/source_marks.h"
#include "core/report/table.h"
#include "ui/charts/sheet.h"

namespace syncscope {

/// A line of source or an instruction.
struct SampledCode {
  std::string label;  ///< Its line number or its stall.
  std::string code;
  double share = 0;
  bool is_marked = false;  ///< It is the line to fix.
};

/// What an exported picture has of an explanation: its answer, its numbers, and its hottest code.
struct ExplanationPicture {
  std::string answer;
  Table units;
  Table stalls;
  Table evidence;
  std::string file;
  std::vector<SampledCode> lines;
  std::vector<SampledCode> instructions;

  /// Takes the lines around the marks with the most samples in the hottest file, and the
  /// instructions around the hottest.
  void choose_code(const SourceNotes& notes,
                   const std::function<std::string(const std::string&, int)>& code_at);
  Drawing drawing() const;
};

}  // namespace syncscope
