#pragma once

#include <QSyntaxHighlighter>

namespace syncscope {

/// Colours CUDA C++ well enough to read, and Python's comments too.
class CodeHighlighter : public QSyntaxHighlighter {
 public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

 protected:
  void highlightBlock(const QString& line) override;
};

}  // namespace syncscope
