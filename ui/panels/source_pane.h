#pragma once

#include <QDateTime>
#include <QWidget>
#include <string>

#include "ui/models/source_finder.h"

class QComboBox;
class QLabel;
class QToolButton;

namespace syncscope {

struct HeldRun;
class InstructionList;
class SourceText;

/// A user's files, one at a time, with what the compiler, an audit or an explanation says of their
/// lines. An explained kernel has its instructions beside them. Files are named as the run names
/// them, wherever they are on this machine.
class SourcePane : public QWidget {
  Q_OBJECT

 public:
  SourcePane();

  /// The run that the next notes are about: it has the excerpts, and knows where to look for its
  /// files. Null for notes on the files as they are now. The pane keeps no pointer to it.
  void set_run(const HeldRun* held);
  /// In place of a run: whole files as they were, which show even if they have changed since.
  void set_texts(const std::vector<SourceExcerpt>& texts);
  /// `file` is listed even if it has no mark. `date` is when the notes were made, if that may be
  /// before its last change.
  void show_notes(const SourceNotes& notes, const std::string& file = {},
                  const QDateTime& date = {});
  /// A file that is not listed yet joins the list.
  void go_to(const std::string& file, int line);
  bool is_empty() const;
  /// A line of any of the run's files, as the pane would show it. Empty if it is not known.
  std::string code_at(const std::string& file, int line) const;

 Q_SIGNALS:
  /// The file's path is this machine's.
  void edit_requested(const QString& file, int line);
  /// The user has clicked a line, or moved to it with a key. Its path is the run's.
  void line_chosen(const syncscope::Location& location);

 private:
  std::string current_file() const;
  int list_file(const std::string& file);
  void show_file();
  bool shows_excerpts() const;
  void show_text(int unkept_line = 0);
  /// What to say of the current file, and whether that is a warning.
  std::pair<std::string, bool> state() const;
  void show_state();
  void follow_line();
  /// Asks the user for the current file. False if they cancel.
  bool locate();
  void edit();

  QComboBox* files_;
  QLabel* state_;
  QLabel* rest_;
  QToolButton* recorded_;
  QToolButton* locate_;
  QToolButton* edit_;
  SourceText* text_;
  InstructionList* instructions_;

  SourceFinder finder_;
  std::vector<SourceExcerpt> excerpts_;
  bool has_new_run_ = false;
  bool has_whole_texts_ = false;
  SourceNotes notes_;
  std::string file_;
  QDateTime date_;
  // Of the current file.
  FoundSource found_;
  NumberedLines excerpted_;
  QDateTime modified_;
  bool prefers_excerpts_ = false;
};

}  // namespace syncscope
