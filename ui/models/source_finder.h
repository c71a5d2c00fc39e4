#pragma once

#include <QString>
#include <memory>

#include "core/report/quoted_lines.h"

namespace syncscope {

class Preferences;

/// A file that a run names, as this machine has it.
struct FoundSource {
  QString path;  ///< Empty if it was not found.
  NumberedLines lines;
  bool differs = false;  ///< From the lines that the run keeps of it.
};

/// Finds the sources of a run that may have been measured on another machine.
struct SourceFinder {
  /// It looks at the path itself, in the folders that the user has located, and beside and below
  /// the recording. The first file that has the `excerpted` lines wins.
  FoundSource find(const std::string& named, const NumberedLines& excerpted = {}) const;
  /// Takes the user's word for where one file is, and so for the files around it.
  void remember(const std::string& named, const QString& path) const;

  QString folder;  ///< Of the recording's file. Empty if it has none.
  std::shared_ptr<Preferences> preferences;
};

}  // namespace syncscope
