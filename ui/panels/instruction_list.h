#pragma once

#include <QWidget>
#include <optional>

#include "core/model/explanation.h"
#include "core/model/location.h"

class QLabel;

namespace syncscope {

class TextTable;

/// A kernel's SASS, with each instruction's samples and stall. Those of one source line are tinted.
class InstructionList : public QWidget {
  Q_OBJECT

 public:
  InstructionList();

  void show_instructions(std::vector<InstructionSamples> instructions);
  /// Tints that line's instructions, and selects the one with the most samples. With no file, it
  /// selects the whole kernel's.
  void follow_line(const std::string& file, int line);

 Q_SIGNALS:
  /// An instruction of that line was selected, other than by follow_line.
  void line_wanted(const syncscope::Location& location);

 private:
  class Rows;

  void take_selection();

  TextTable* table_;
  QLabel* ptx_;
  std::vector<InstructionSamples> instructions_;
  Location tinted_;
  bool is_following_ = false;
};

}  // namespace syncscope
