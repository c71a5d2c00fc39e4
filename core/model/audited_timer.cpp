#include "core/model/audited_timer.h"

#include "core/model/format.h"

namespace syncscope {

std::string PrintedNumber::quote() const {
  std::string text;
  for (const char c : from < to && to <= line.size() ? line.substr(from, to - from) : line) {
    // It is shown in quotes, and without the blanks that lined it up.
    const bool is_blank = c == ' ' || c == '\t';
    if (c != '"' && !(is_blank && text.ends_with(' '))) text += is_blank ? ' ' : c;
  }
  return join({heading, text}, ": ");
}

}  // namespace syncscope
