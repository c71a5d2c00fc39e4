#include "ui/panels/code_highlighter.h"

#include <QRegularExpression>
#include <array>
#include <utility>

#include "ui/theme.h"

namespace syncscope {

void CodeHighlighter::highlightBlock(const QString& line) {
  // Later rules paint over earlier ones.
  static const std::array<std::pair<QRegularExpression, Ink>, 5> rules{{
      {QRegularExpression(
           R"(\b(auto|const|def|double|else|float|for|if|from|import|int|lambda|long|return|template|void|while|__\w+__)\b)"),
       Ink::purple},
      {QRegularExpression(R"(\b(cuda|cublas|CUBLAS_)\w+|<<<|>>>)"), Ink::blue},
      {QRegularExpression(R"(\b\d[\d.']*f?\b)"), Ink::brown},
      {QRegularExpression(R"("[^"]*")"), Ink::teal},
      {QRegularExpression("(//|# ).*"), Ink::grey},
  }};
  for (const auto& [pattern, ink] : rules) {
    for (const QRegularExpressionMatch& match : pattern.globalMatch(line)) {
      setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                current_theme().colour(ink));
    }
  }
}

}  // namespace syncscope
