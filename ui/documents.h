#pragma once

#include "core/io/document.h"
#include "ui/export.h"
#include "ui/import_dialog.h"

namespace syncscope {

class MainWindow;
class NoticeBar;
class StatusStrip;
class Workbench;

/// What comes into the window from files and the clipboard, and what goes out of it.
class Documents {
 public:
  Documents(MainWindow& window, Workbench& workbench, NoticeBar& notice, StatusStrip& status)
      : window_(window), workbench_(workbench), notice_(notice), status_(status) {}

  /// With no `name` it has no file, and so joins the history. `folder` is the file's, where its
  /// sources may be too.
  void show_recording(Recording recording, const std::string& name, const QString& folder = {});
  Sheet sheet() const;
  /// What the page in front shows.
  Publication publication() const;
  /// The same picture, with the data of every run that the window has made or shown.
  Publication publication_of_all() const;

  /// Of exported pictures. Empty: the page's headline.
  std::string title;

  // These throw InputError.

  /// Shows a recording or a table, or fills in a plan without running it.
  void open(const std::filesystem::path& path, const ImportOptions& options = {});
  /// The same for text from the clipboard.
  void open_text(const std::string& text);
  void open_example();
  void publish(const std::filesystem::path& path, const Publication& what);

 private:
  /// Asks the user what `read` cannot tell. False if they cancel.
  bool show_document(const TextSource& source,
                     const std::function<Document(const ImportOptions&)>& read,
                     ImportOptions options, const QString& folder = {});
  /// Says how the newest run's table was read, and offers to read it otherwise.
  void offer_columns(const TextSource& source, const ImportOptions& options);
  void remove_batch(int batch);

  MainWindow& window_;
  Workbench& workbench_;
  NoticeBar& notice_;
  StatusStrip& status_;
  int example_ = 0;  ///< Its number as a document.
};

}  // namespace syncscope
