#pragma once

#include <string_view>

namespace syncscope::trace {

/// What a program says that it times.
struct Intent {
  bool start_up = false;
  bool first_call = false;  ///< That says less, since a first call is often the only one.
  bool allocation = false;
  bool launch = false;   ///< The host's part of one.
  bool latency = false;  ///< That, or the way there and back.
  bool profiler = false;
};

/// From the words that it prints beside the time, and the names of its function and its kernel.
Intent intent_of(std::string_view printed, std::string_view names);

enum class DividedBy { unknown, iterations, launches, items };

/// By words such as "per image", "ms/step" and "average".
DividedBy divided_by(std::string_view printed);

}  // namespace syncscope::trace
