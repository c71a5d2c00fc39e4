#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "core/model/safe_text.h"

namespace syncscope {

/// For an element or an attribute of HTML or SVG, where it stays text.
inline std::string html_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text, "\t\n")) {
    const bool special = c == '&' || c == '<' || c == '>' || c == '"';
    escaped += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

inline std::string html_element(std::string_view tag, std::string_view text,
                                std::string_view attributes = {}) {
  return fmt::format("<{0}{1}{2}>{3}</{0}>", tag, attributes.empty() ? "" : " ", attributes,
                     html_text(text));
}

}  // namespace syncscope
