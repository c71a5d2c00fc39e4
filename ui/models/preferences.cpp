#include "ui/models/preferences.h"

#include <QDir>
#include <QStandardPaths>

#include "core/io/plan_file.h"
#include "core/model/errors.h"
#include "ui/text.h"

namespace syncscope {

Home users_home() {
  const std::filesystem::path config =
      QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation).toStdString();
  const std::filesystem::path data =
      QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString();
  return {config / "syncscope/settings.ini", data / "syncscope/journals", data / "syncscope/runs"};
}

Preferences::Preferences(const std::filesystem::path& file) {
  if (!file.empty())
    file_ = std::make_unique<QSettings>(qt_text(file.string()), QSettings::IniFormat);
}

QVariant Preferences::get(const QString& key) const {
  return file_ ? file_->value(key) : QVariant();
}

void Preferences::set(const QString& key, const QVariant& value) {
  if (!file_) return;
  if (!file_->contains("version")) file_->setValue("version", kVersion);
  file_->setValue(key, value);
}

ThemeChoice Preferences::theme() const {
  try {
    return parse_name<ThemeChoice>("theme", get("theme").toString().toStdString());
  } catch (const InputError&) {
    return ThemeChoice::system;
  }
}

void Preferences::set_theme(ThemeChoice choice) { set("theme", qt_text(name_of(choice))); }

QByteArray Preferences::layout(const QString& part) const {
  return QByteArray::fromHex(get("layout/" + part).toString().toLatin1());
}

void Preferences::set_layout(const QString& part, const QByteArray& state) {
  set("layout/" + part, QString::fromLatin1(state.toHex()));
}

std::optional<Plan> Preferences::last_plan(Task task) const {
  try {
    const Plan plan = parse_plan(get(qt_text("plans/" + name_of(task))).toString().toStdString());
    return plan.job().listed_with == task ? std::optional(plan) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void Preferences::set_last_plan(const Plan& plan) {
  set(qt_text("plans/" + name_of(plan.job().listed_with)),
      qt_text(format_plan(plan, Layout::one_line)));
}

QStringList Preferences::recent_files() const { return get("recent_files").toStringList(); }

void Preferences::add_recent_file(const std::filesystem::path& path) {
  constexpr int kMostRecentFiles = 10;
  const QString whole = QDir::cleanPath(QDir().absoluteFilePath(qt_text(path.string())));
  QStringList files = recent_files();
  files.removeAll(whole);
  files.prepend(whole);
  set("recent_files", files.mid(0, kMostRecentFiles));
}

std::vector<MovedPath> Preferences::moved_sources() const {
  const QStringList paths = get("moved_sources").toStringList();
  std::vector<MovedPath> moves;
  for (qsizetype i = 0; i + 1 < paths.size(); i += 2) moves.push_back({paths[i], paths[i + 1]});
  return moves;
}

void Preferences::add_moved_source(const MovedPath& move) {
  constexpr int kMostMoves = 50;
  QStringList paths{move.from, move.to};
  for (const auto& [from, to] : moved_sources()) {
    if (from != move.from || to != move.to) paths << from << to;
  }
  set("moved_sources", paths.mid(0, qsizetype{2} * kMostMoves));
}

QStringList Preferences::targets() const { return get("targets").toStringList(); }

}  // namespace syncscope
