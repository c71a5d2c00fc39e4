#pragma once

#include <QRegularExpression>
#include <QString>
#include <string_view>

#include "core/model/safe_text.h"

namespace syncscope {

/// With no control codes, which would corrupt an SVG.
inline QString qt_text(std::string_view text) {
  return QString::fromStdString(printable(text, "\t\r\n"));
}

/// For text that wraps: a number stays on one line with its unit, and a line with its file.
inline QString with_units_bound(std::string_view text) {
  static const QRegularExpression gap(
      R"((?<=\d) (?=([nµm]?s|[KMG]i?B?|[kMGT](B|FLOP)/s|MHz|W|°C)\b))");
  // A line may also break after a slash or a colon, unless a word joiner follows.
  static const QRegularExpression mark(R"(((?<=B|FLOP)/(?=s\b)|(?<=[a-z]):(?=\d)))");
  return qt_text(text).replace(gap, "\u00A0").replace(mark, "\\1\u2060");
}

/// For places where Qt reads markup: the text shows as it is, and a long one wraps.
inline QString as_markup(const QString& text) {
  return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

/// For menus and buttons, where an ampersand would mark a shortcut.
inline QString as_menu_text(std::string_view text) { return qt_text(text).replace('&', "&&"); }

}  // namespace syncscope
