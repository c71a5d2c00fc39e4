#pragma once

#include <string>
#include <string_view>

namespace syncscope::trace {

/// "step N" for "step 17". It is inline for the recorder, which links none of the core.
inline std::string with_numbers_masked(std::string_view text) {
  std::string masked;
  for (bool follows_digit = false; const char c : text) {
    const bool is_digit = c >= '0' && c <= '9';
    if (!is_digit || !follows_digit) masked += is_digit ? 'N' : c;
    follows_digit = is_digit;
  }
  return masked;
}

}  // namespace syncscope::trace
