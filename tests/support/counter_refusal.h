#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace syncscope {

/// Whether the driver withheld the counters. Any other reason for their lack is a fault of ours.
inline bool is_refused_by_driver(std::string_view reason) {
  constexpr std::array kRefusals{"keeps counters for administrators", "holds the counters",
                                 "does not allow profiling", "cannot be profiled",
                                 "WSL allows profiling only"};
  return std::ranges::any_of(
      kRefusals, [&](const char* words) { return reason.find(words) != std::string_view::npos; });
}

}  // namespace syncscope

// Skips the test where the driver refuses, and fails it where the counters are broken.
#define SYNCSCOPE_REQUIRE_COUNTERS(explanation)                                                   \
  if (is_refused_by_driver((explanation).no_counters)) GTEST_SKIP() << (explanation).no_counters; \
  ASSERT_FALSE((explanation).counters.empty()) << (explanation).no_counters << (explanation).failure
