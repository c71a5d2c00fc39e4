#include "ui/panels/code_highlighter.h"

#include <QRegularExpression>
#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "ui/theme.h"

namespace syncscope {
namespace {

/// What a line can leave open for the next. A block's state is an index here.
constexpr std::array<std::string_view, 4> kOpeners{"", "/* ", R"(""")", "'''"};

}  // namespace

void CodeHighlighter::color_words(const QString& line) {
  static const QRegularExpression cpp(
      R"(\b(auto|bool|break|char|class|const|constexpr|continue|do|double|else|extern|float|for|if|)"
      R"(inline|int|long|namespace|return|static|struct|template|typename|unsigned|using|void|)"
      R"(while|__\w+__)\b|^\s*#\s*\w+)");
  static const QRegularExpression python(
      R"(\b(and|as|assert|break|class|continue|def|elif|else|except|False|finally|for|from|if|)"
      R"(import|in|is|lambda|None|not|or|pass|raise|return|True|try|while|with|yield)\b)");
  static const QRegularExpression calls(R"(\b(cuda|cublas|CUBLAS_)\w+|<<<|>>>)");
  static const QRegularExpression numbers(R"(\b\d[\d.']*f?\b)");
  for (const auto& [pattern, color] :
       {std::pair{language_ == SourceLanguage::python ? &python : &cpp, Color::purple},
        {&calls, Color::blue},
        {&numbers, Color::brown}}) {
    for (const QRegularExpressionMatch& match : pattern->globalMatch(line)) {
      setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                current_theme().color(color));
    }
  }
}

void CodeHighlighter::highlightBlock(const QString& line) {
  setCurrentBlockState(line == kLeftOutLines ? 0 : std::max(previousBlockState(), 0));
  if (line.startsWith(kNoteStart)) {
    QTextCharFormat prose;
    prose.setFont(scaled_font(1));
    return setFormat(0, static_cast<int>(line.size()), prose);
  }
  color_words(line);
  const std::string_view opener = kOpeners.at(static_cast<std::size_t>(currentBlockState()));
  // Latin-1 has a byte for each of Qt's characters. The newline is code unless something is open.
  const std::string text = std::string(opener) + line.toLatin1().toStdString() + '\n';
  const std::vector<SourcePiece> pieces = source_pieces(text, language_);
  for (const SourcePiece& piece : pieces) {
    if (piece.kind == SourcePiece::Kind::code) continue;
    const auto start = static_cast<int>(piece.text.data() - text.data() - std::ssize(opener));
    setFormat(std::max(start, 0), static_cast<int>(piece.text.size()) + std::min(start, 0),
              current_theme().color(piece.kind == SourcePiece::Kind::comment ? Color::grey
                                                                             : Color::teal));
  }
  const SourcePiece& last = pieces.back();
  const auto* const open = std::find_if(kOpeners.begin() + 1, kOpeners.end(), [&](auto start) {
    return last.kind == SourcePiece::Kind::comment ||
           (last.kind == SourcePiece::Kind::string && last.text.starts_with(start));
  });
  setCurrentBlockState(open == kOpeners.end() ? 0 : static_cast<int>(open - kOpeners.begin()));
}

}  // namespace syncscope
