#pragma once

#include <QDateTime>
#include <QWidget>
#include <string>

#include "core/report/source_marks.h"

class QComboBox;
class QLabel;
class QToolButton;

namespace syncscope {

class SourceText;
class TextTable;

/// A user's files, one at a time, with what the compiler, an audit or an explanation says of their
/// lines. An explained kernel has its instructions beside them.
class SourcePane : public QWidget {
  Q_OBJECT

 public:
  SourcePane();

  /// `file` is listed even if it has no mark. `date` is when the notes were made, if that may be
  /// before its last change.
  void show_notes(const SourceNotes& notes, const std::string& file = {},
                  const QDateTime& date = {});
  void go_to(const std::string& file, int line);
  bool is_empty() const;

 Q_SIGNALS:
  void edit_requested(const QString& file, int line);

 private:
  void show_file();
  void follow_line();
  void follow_instruction();

  QComboBox* files_;
  QLabel* state_;
  QLabel* rest_;
  QToolButton* edit_;
  SourceText* text_;
  TextTable* instructions_;
  QLabel* ptx_;
  bool is_following_ = false;
  SourceNotes notes_;
  std::string file_;
  QDateTime date_;
  QDateTime modified_;  ///< Of the file, as it is shown.
};

}  // namespace syncscope
