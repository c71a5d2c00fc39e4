#include "core/model/location.h"

#include <charconv>

namespace syncscope {

Location parse_location(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const char* const end = text.data() + text.size();
  int line = 0;
  if (colon == 0 || colon == std::string_view::npos ||
      std::from_chars(text.data() + colon + 1, end, line).ptr != end || line < 1)
    return {std::string(text)};
  return {std::string(text), std::string(text.substr(0, colon)), line};
}

bool is_end_of_path(std::string_view end, std::string_view path) {
  return path.ends_with(end) && (path == end || path[path.size() - end.size() - 1] == '/');
}

}  // namespace syncscope
