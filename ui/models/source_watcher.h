#pragma once

#include <QFileSystemWatcher>
#include <QTimer>
#include <vector>

#include "core/sources/source_files.h"

namespace syncscope {

/// Tells when the text of a source, or of one of its headers, has changed on the disk.
class SourceWatcher : public QObject {
  Q_OBJECT

 public:
  SourceWatcher();

  /// These, and no others.
  void watch(const std::vector<KernelSource>& sources);

 Q_SIGNALS:
  void saved(const syncscope::KernelSource& source);

 private:
  struct Watched {
    KernelSource source;
    SourceTexts texts;
  };

  void look();
  void renew_paths();

  std::vector<Watched> watched_;
  QFileSystemWatcher paths_;
  QTimer settling_;
};

}  // namespace syncscope
