#pragma once

#include <filesystem>

#include "core/sources/source_files.h"

namespace syncscope {

/// Copies the few lines that a run quotes, so that its recording can show them on any machine.
class ExcerptReader {
 public:
  /// Make it before the run, since the user may edit a file meanwhile.
  explicit ExcerptReader(const Order& order);

  /// A sweep quotes only the files that its plan compiles, whichever others its code names. A
  /// program's run quotes only source files that have not changed since it began.
  std::vector<SourceExcerpt> excerpts_of(const Run& run) const;

 private:
  /// Empty for a file that may not or cannot be read.
  std::string text_of(const std::string& path, const Run& run) const;

  SourceTexts compiled_;
  std::filesystem::file_time_type began_ = std::filesystem::file_time_type::clock::now();
};

}  // namespace syncscope
