#pragma once

// Turns the values of schema.h into JSON and back.
#include <type_traits>

#include "core/io/base64.h"
#include "core/io/json.h"
#include "core/io/migration.h"
#include "core/io/schema.h"
#include "core/model/size_list.h"

namespace syncscope {

template <class T>
concept IsOptional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <class T>
concept IsVector = std::is_same_v<T, std::vector<typename T::value_type>>;

template <class T>
concept IsMap = std::is_same_v<T, std::map<std::string, typename T::mapped_type>>;

inline Json encode(const Value& value) {
  if (value.is_size()) return static_cast<Size>(value.number());
  return value.is_number() ? Json(value.number()) : Json(value.text());
}

inline Json encode(const StoredSize& size) {
  const auto found = size.at.find(kSizeAxis);
  return found != size.at.end() ? encode(found->second) : Json();
}

inline Json encode(const StoredParameters& parameters) {
  Json object = Json::object();
  for (const auto& [axis, value] : parameters.at) {
    if (axis != kSizeAxis) object[axis] = encode(value);
  }
  return object;
}

inline Json encode(const SpanBlock& block) { return to_base64(*block.bytes); }

template <class T>
Json encode(const T& value) {
  if constexpr (std::is_same_v<T, Duration>) {
    return value.count();
  } else if constexpr (std::is_same_v<T, Bytes>) {
    return value.count;
  } else if constexpr (std::is_same_v<T, Plan>) {
    return plan_to_json(value);
  } else if constexpr (std::is_enum_v<T>) {
    return name_of(value);
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    return value;
  } else if constexpr (IsMap<T>) {
    Json object = Json::object();
    for (const auto& [key, item] : value) object[key] = encode(item);
    return object;
  } else if constexpr (IsOptional<T>) {
    return value ? encode(*value) : Json();
  } else if constexpr (IsVector<T>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(encode(item));
    return list;
  } else {
    Json object = Json::object();
    fields(const_cast<T&>(value), [&](const char* name, const auto& field) {
      if (Json encoded = encode(field); !encoded.is_null()) object[name] = std::move(encoded);
    });
    return object;
  }
}

inline void decode(const Json& json, std::string_view name, StoredSize& size) {
  const auto value = value_as<Size>(name, json);
  if (value > kLargestSize) reject_value(name, "a size of up to 2^53", json);
  size.at[kSizeAxis] = value;
}

inline void decode(const Json& json, std::string_view name, StoredParameters& parameters) {
  if (!json.is_object()) reject_value(name, "an object", json);
  for (const auto& item : json.items()) {
    const Json& value = item.value();
    if (item.key() == kSizeAxis || (!value.is_number() && !value.is_string()))
      reject_value(name, "a number or a word for each axis but n", value);
    if (value.is_number_unsigned() && value.get<Size>() > kLargestSize)
      reject_value(name, "a number of up to 2^53", value);
    parameters.at[item.key()] =
        value.is_number() ? Value(value.get<double>()) : Value(value.get<std::string>());
  }
}

inline void decode(const Json& json, std::string_view name, SpanBlock& block) {
  if (!json.is_string()) reject_value(name, "text", json);
  block.bytes =
      std::make_shared<const std::string>(from_base64(json.get_ref<const std::string&>()));
}

/// A missing field keeps its default, and an unknown one is passed over. Throws InputError.
template <class T>
void decode(const Json& json, std::string_view name, T& value);

template <class T>
void decode_object(const Json& json, std::string_view name, T& value) {
  if (!json.is_object()) reject_value(name, "an object", json);
  if constexpr (IsMap<T>) {
    for (const auto& item : json.items()) decode(item.value(), name, value[item.key()]);
  } else {
    fields(value, [&](const char* field_name, auto& field) {
      const auto found = json.find(field_name);
      if (found != json.end() && !found->is_null()) decode(*found, field_name, field);
    });
  }
  migrate(json, value);
  // Whatever a file says, work that failed has no time.
  if constexpr (std::is_same_v<T, Point>) {
    // JSON has null for a NaN, which must not read as a time of zero.
    if (value.summary && value.status == Status::ok &&
        (!json["summary"].value("median_us", Json()).is_number() ||
         value.summary->median < Duration::zero())) {
      value.status = Status::failed;
      value.note = "its median is not a time";
    }
    if (value.status != Status::ok) value.summary.reset();
    if (value.tick < Duration::zero()) reject_value("tick_us", "a time", encode(value.tick));
  }
}

template <class T>
void decode(const Json& json, std::string_view name, T& value) {
  if constexpr (std::is_same_v<T, Duration>) {
    value = Duration{value_as<double>(name, json)};
  } else if constexpr (std::is_same_v<T, Bytes>) {
    value.count = value_as<Size>(name, json);
  } else if constexpr (std::is_same_v<T, Plan>) {
    value = plan_from_json(json, UnknownFields::passed_over);
  } else if constexpr (std::is_enum_v<T>) {
    value = parse_name<T>(name, value_as<std::string>(name, json));
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    value = value_as<T>(name, json);
  } else if constexpr (IsOptional<T>) {
    decode(json, name, value.emplace());
  } else if constexpr (IsVector<T>) {
    if (!json.is_array()) reject_value(name, "a list", json);
    value.reserve(json.size());
    for (const Json& item : json) decode(item, name, value.emplace_back());
  } else {
    decode_object(json, name, value);
  }
}

}  // namespace syncscope
