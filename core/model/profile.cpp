#include "core/model/profile.h"

#include <charconv>

#include "core/model/errors.h"

namespace syncscope {

StepRange parse_step_range(std::string_view text) {
  const auto read = [](std::string_view part, std::size_t& number) {
    part = trimmed(part);
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), number);
    return part.empty() || (error == std::errc() && end == part.data() + part.size());
  };
  const std::size_t colon = text.find(':');
  StepRange range;
  if (colon == text.npos || !read(text.substr(0, colon), range.from) ||
      !read(text.substr(colon + 1), range.to))
    throw InputError("steps: expected FROM:TO, as in 10:20 for steps 10 to 19, and found " +
                     in_quotes(text) + ".");
  if (range.from >= range.to)
    throw InputError("steps: " + in_quotes(text) +
                     " holds no step, since the last one is left out.");
  return range;
}

std::string describe_activity(const IdleCause& cause) {
  // In the order of HostActivity.
  constexpr std::array kTexts{
      "the data loader",   "host code",  "a library", "launches",
      "a synchronisation", "allocating", "compiling", "gaps between queued work"};
  return cause.detail.empty() ? kTexts.at(static_cast<std::size_t>(cause.activity)) : cause.detail;
}

}  // namespace syncscope
