#include "ui/models/source_watcher.h"

#include <QFileInfo>
#include <algorithm>

#include "core/model/errors.h"
#include "ui/text.h"

namespace syncscope {
namespace {

/// Empty while they cannot be read, as in the middle of a save.
SourceTexts texts_now(const KernelSource& source) {
  try {
    return gather_sources(source);
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

SourceWatcher::SourceWatcher() {
  // One save is often several writes.
  settling_.setSingleShot(true);
  settling_.setInterval(100);
  connect(&paths_, &QFileSystemWatcher::fileChanged, &settling_, qOverload<>(&QTimer::start));
  connect(&paths_, &QFileSystemWatcher::directoryChanged, this, [this] {
    if (!settling_.isActive()) settling_.start();
  });
  connect(&settling_, &QTimer::timeout, this, &SourceWatcher::look);
}

void SourceWatcher::watch(const std::vector<KernelSource>& sources) {
  std::erase_if(watched_,
                [&](const Watched& one) { return std::ranges::count(sources, one.source) == 0; });
  for (const KernelSource& source : sources) {
    if (std::ranges::count(watched_, source, &Watched::source) == 0)
      watched_.push_back({source, texts_now(source)});
  }
  renew_paths();
}

// Many editors save by replacing the file, which ends the watch on it. Its folder still tells.
void SourceWatcher::renew_paths() {
  QStringList wanted;
  for (const Watched& one : watched_) {
    for (const std::string& path : source_paths(one.source))
      wanted << qt_text(path) << QFileInfo(qt_text(path)).path();
  }
  const QStringList held = paths_.files() + paths_.directories();
  for (const QString& path : held) {
    if (!wanted.contains(path)) paths_.removePath(path);
  }
  for (const QString& path : wanted) {
    if (!held.contains(path) && QFileInfo::exists(path)) paths_.addPath(path);
  }
}

void SourceWatcher::look() {
  renew_paths();
  std::vector<KernelSource> changed;
  for (Watched& one : watched_) {
    SourceTexts texts = texts_now(one.source);
    if (texts.empty() || texts == one.texts) continue;
    one.texts = std::move(texts);
    changed.push_back(one.source);
  }
  for (const KernelSource& source : changed) Q_EMIT saved(source);
}

}  // namespace syncscope
