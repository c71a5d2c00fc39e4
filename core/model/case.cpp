#include "core/model/case.h"

#include <fmt/format.h>

#include <cmath>

#include "core/model/format.h"
#include "core/model/size_list.h"

namespace syncscope {

bool Value::is_size() const {
  const double held = number();
  return is_number() && held >= 0 && held <= static_cast<double>(kLargestSize) &&
         held == std::floor(held);
}

std::string Value::text() const {
  return is_number() ? fmt::format("{}", number()) : std::get<std::string>(held_);
}

Size size_in(const Coordinates& at, const std::string& axis, Size otherwise) {
  const auto found = at.find(axis);
  return found != at.end() && found->second.is_size() ? static_cast<Size>(found->second.number())
                                                      : otherwise;
}

std::string format_coordinates(const Coordinates& at) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : at) parts.push_back(name + "=" + value.text());
  return join(parts, " ");
}

std::string format_parameters(Coordinates at) {
  at.erase(kSizeAxis);
  return format_coordinates(at);
}

}  // namespace syncscope
