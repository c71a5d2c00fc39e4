#include <fmt/format.h>

#include "core/io/json.h"
#include "core/model/axis.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

std::string axis_value_text(const std::string& field, const Json& value) {
  if (!value.is_number() && !value.is_string()) reject_value(field, "text or a number", value);
  return value.is_number() ? value.dump() : value.get<std::string>();
}

/// A list stands for its items between commas, and a list inside it for a shape.
std::string axis_values_text(const std::string& field, const Json& value) {
  std::vector<std::string> items;
  for (const Json& item : value.is_array() ? value : Json::array({value})) {
    std::vector<std::string> parts;
    for (const Json& part : item.is_array() ? item : Json::array({item}))
      parts.push_back(axis_value_text(field, part));
    items.push_back(join(parts, " x "));
  }
  return join(items, ",");
}

}  // namespace

void read_axes(Plan& plan, const Json& value) {
  if (value.is_array()) {
    for (const std::string& text : texts_from_json("axes", value))
      plan.axes.push_back(split_axis(text));
    return;
  }
  if (!value.is_object()) reject_value("axes", R"(an object such as {"K": "256:4K:x2"})", value);
  for (const auto& item : value.items())
    plan.axes.push_back({item.key(), axis_values_text("axis " + item.key(), item.value())});
}

Json axes_to_json(const std::vector<AxisChoice>& axes) {
  Json object = Json::object();
  Json list = Json::array();
  for (const auto& [names, values] : axes) {
    object[names] = values;
    list.push_back(fmt::format("{}={}", names, values));
  }
  // An object would hide an axis that is given twice.
  return object.size() == list.size() ? object : list;
}

}  // namespace syncscope
