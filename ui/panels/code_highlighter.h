#pragma once

#include <QSyntaxHighlighter>

#include "core/model/source_pieces.h"

namespace syncscope {

/// Starts a line that is a note on the code, and no part of it.
inline constexpr QStringView kNoteStart = u"↳ ";
/// Stands for lines that are left out.
inline constexpr QStringView kLeftOutLines = u"⋯";

/// Colours CUDA C++ or Python well enough to read.
class CodeHighlighter : public QSyntaxHighlighter {
 public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

  /// For the next text.
  void set_language(SourceLanguage language) { language_ = language; }

 protected:
  void highlightBlock(const QString& line) override;

 private:
  void color_words(const QString& line);

  SourceLanguage language_ = SourceLanguage::cpp;
};

}  // namespace syncscope
