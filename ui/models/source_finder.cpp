#include "ui/models/source_finder.h"

#include <QDir>
#include <QDirIterator>
#include <QFile>
#include <QFileInfo>
#include <algorithm>

#include "ui/models/preferences.h"

namespace syncscope {
namespace {

/// None if it cannot be read. A recording can name any path, so a pipe or a huge file is left
/// alone.
std::optional<NumberedLines> lines_in_file(const QString& path) {
  constexpr qint64 kLargestShown = 4 << 20;
  const QFileInfo source(path);
  QFile file(path);
  if (!source.isFile() || source.size() > kLargestShown || !file.open(QIODevice::ReadOnly))
    return std::nullopt;
  return numbered_lines(QString::fromUtf8(file.read(source.size())).toStdString());
}

/// How many names two paths share at their ends.
qsizetype shared_ending(const QString& one, const QString& other) {
  const QStringList ours = one.split('/');
  const QStringList theirs = other.split('/');
  return std::mismatch(ours.rbegin(), ours.rend(), theirs.rbegin(), theirs.rend()).first -
         ours.rbegin();
}

/// The user's latest word comes first.
QStringList moved_paths(const QString& named, const std::vector<MovedPath>& moves) {
  QStringList paths;
  for (const auto& [from, to] : moves) {
    if (named == from || named.startsWith(from + '/')) paths << to + named.mid(from.size());
  }
  return paths;
}

/// Each end of the path inside the folder, the longest first.
QStringList paths_beside(const QString& named, const QString& folder) {
  QStringList paths;
  for (QStringList end = named.split('/', Qt::SkipEmptyParts); !folder.isEmpty() && !end.isEmpty();
       end.removeFirst()) {
    if (!end.contains("..")) paths << folder + '/' + end.join('/');
  }
  return paths;
}

/// Files of that name, the longest matching end first. The folder may be a whole home, so the
/// search goes level by level, and gives up early.
QStringList paths_below(const QString& named, const QString& folder) {
  constexpr int kMostEntries = 5000;
  QStringList paths;
  int seen = 0;
  for (QStringList waiting{folder}; !folder.isEmpty() && !waiting.isEmpty();) {
    QDirIterator entries(waiting.takeFirst(), QDir::AllEntries | QDir::NoDotAndDotDot);
    while (entries.hasNext() && ++seen <= kMostEntries) {
      const QFileInfo entry(entries.next());
      if (entry.isDir() && !entry.isSymLink()) waiting << entry.filePath();
      if (shared_ending(entry.filePath(), named) > 0) paths << entry.filePath();
    }
    if (seen > kMostEntries) break;
  }
  std::stable_sort(paths.begin(), paths.end(), [&](const QString& one, const QString& other) {
    return shared_ending(one, named) > shared_ending(other, named);
  });
  return paths;
}

}  // namespace

FoundSource SourceFinder::find(const std::string& named, const NumberedLines& excerpted) const {
  const QString path = QDir::cleanPath(QString::fromStdString(named));
  FoundSource changed;
  const QStringList moved =
      preferences ? moved_paths(path, preferences->moved_sources()) : QStringList();
  // A run with no file is the user's own, so its paths are this machine's.
  const QStringList known =
      folder.isEmpty() ? QStringList{path} + moved : moved + QStringList{path};
  for (const QString& place : known + paths_beside(path, folder)) {
    std::optional<NumberedLines> lines = lines_in_file(place);
    if (lines && has_lines(*lines, excerpted)) return {place, *std::move(lines)};
    if (lines && changed.path.isEmpty()) changed = {place, *std::move(lines), true};
  }
  // Deeper down, a name alone is too little to go by.
  for (const QString& place : paths_below(path, folder)) {
    if (excerpted.empty() && shared_ending(place, path) < 2) break;
    std::optional<NumberedLines> lines = lines_in_file(place);
    if (lines && has_lines(*lines, excerpted)) return {place, *std::move(lines)};
  }
  return changed;
}

void SourceFinder::remember(const std::string& named, const QString& path) const {
  if (!preferences) return;
  const QString from = QDir::cleanPath(QString::fromStdString(named));
  const QString to = QDir::cleanPath(path);
  // The folders that both paths end in have moved together. One that was renamed moved alone.
  const qsizetype shared = std::min({shared_ending(from, to), from.count('/'), to.count('/')});
  preferences->add_moved_source(
      {from.section('/', 0, -1 - shared), to.section('/', 0, -1 - shared)});
}

}  // namespace syncscope
