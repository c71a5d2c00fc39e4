#pragma once

#include <QSettings>
#include <QStringList>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "core/model/plan.h"
#include "ui/theme.h"

namespace syncscope {

/// Where the window keeps things between starts. With empty paths it keeps nothing.
struct Home {
  std::filesystem::path settings;  ///< An INI file.
  std::filesystem::path journals;  ///< A folder.
  std::filesystem::path history;   ///< Another.
};

/// The user's own, by the XDG rules.
Home users_home();

/// A folder or a file of another machine, and where the user has said that it is here.
struct MovedPath {
  QString from;
  QString to;
};

/// What the window remembers. A value that cannot be read counts as missing.
class Preferences {
 public:
  static constexpr int kVersion = 1;

  explicit Preferences(const std::filesystem::path& file);

  ThemeChoice theme() const;
  void set_theme(ThemeChoice choice);

  /// The state of the window or of a splitter.
  QByteArray layout(const QString& part) const;
  void set_layout(const QString& part, const QByteArray& state);

  std::optional<Plan> last_plan(Task task) const;
  void set_last_plan(const Plan& plan);

  /// Newest first.
  QStringList recent_files() const;
  void add_recent_file(const std::filesystem::path& path);
  void clear_recent_files() { set("recent_files", QStringList()); }

  /// The launchers that the user has typed.
  QStringList targets() const;
  void set_targets(const QStringList& launchers) { set("targets", launchers); }

  /// The command that opens a source, with {file} and {line}. Empty until the user has chosen.
  QString editor() const { return get("editor").toString(); }
  void set_editor(const QString& command) { set("editor", command); }

  /// Newest first.
  std::vector<MovedPath> moved_sources() const;
  void add_moved_source(const MovedPath& move);

 private:
  QVariant get(const QString& key) const;
  void set(const QString& key, const QVariant& value);

  std::unique_ptr<QSettings> file_;
};

}  // namespace syncscope
