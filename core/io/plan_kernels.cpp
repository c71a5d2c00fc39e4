
#include "core/io/json.h"
#include "core/model/errors.h"
#include "core/model/names.h"

namespace syncscope {
namespace {

template <class Member>
struct KernelField {
  std::string_view name;
  Member member;
};

constexpr std::array<KernelField<std::string KernelChoice::*>, 14> kKernelTexts{
    {{"name", &KernelChoice::name},
     {"sizes", &KernelChoice::sizes},
     {"grid", &KernelChoice::grid},
     {"block", &KernelChoice::block},
     {"blocks", &KernelChoice::blocks},
     {"shared", &KernelChoice::shared},
     {"cluster", &KernelChoice::cluster},
     {"bytes", &KernelChoice::bytes},
     {"flops", &KernelChoice::flops},
     {"inputs", &KernelChoice::inputs},
     {"capture", &KernelChoice::capture},
     {"reference", &KernelChoice::reference},
     {"tolerance", &KernelChoice::tolerance},
     {"title", &KernelChoice::title}}};

constexpr std::array<KernelField<std::string KernelSource::*>, 3> kSourceTexts{
    {{"file", &KernelSource::file},
     {"setup", &KernelSource::setup},
     {"python", &KernelSource::python}}};

constexpr std::array<KernelField<std::vector<std::string> KernelSource::*>, 6> kKernelLists{
    {{"includes", &KernelSource::includes},
     {"defines", &KernelSource::defines},
     {"flags", &KernelSource::flags},
     {"sources", &KernelSource::sources},
     {"libraries", &KernelSource::libraries},
     {"library_folders", &KernelSource::library_folders}}};

/// An expression may be a bare number, and a list of them stands for one between commas.
std::string expression_field(std::string_view field, const Json& value) {
  std::string text;
  for (const Json& item : as_list(value))
    text += (text.empty() ? "" : ",") + text_or_number(field, item);
  return text;
}

void read_kernel_field(KernelChoice& choice, const std::string& key, const Json& value,
                       UnknownFields unknown) {
  std::vector<std::string> known{"call", "arguments", "from_main", "main_arguments"};
  for (const auto& [name, member] : kSourceTexts) {
    if (name == key) return static_cast<void>(choice.source.*member = expression_field(key, value));
    known.emplace_back(name);
  }
  if (key == "call") {
    choice.name = expression_field(key, value);
    choice.is_call = true;
    return;
  }
  if (key == "from_main") return static_cast<void>(choice.from_main = value_as<bool>(key, value));
  if (key == "main_arguments")
    return static_cast<void>(choice.main_arguments = texts_from_json(key, value));
  if (key == "arguments") {
    if (!value.is_object()) reject_value(key, "an object", value);
    for (const auto& item : value.items())
      choice.arguments[item.key()] = expression_field(item.key(), item.value());
    return;
  }
  for (const auto& [name, member] : kKernelTexts) {
    if (name == key) return static_cast<void>(choice.*member = expression_field(key, value));
    known.emplace_back(name);
  }
  for (const auto& [name, member] : kKernelLists) {
    if (name == key) return static_cast<void>(choice.source.*member = texts_from_json(key, value));
    known.emplace_back(name);
  }
  if (unknown == UnknownFields::refused) reject_name("kernels", key, known);
}

}  // namespace

std::vector<std::string> texts_from_json(std::string_view field, const Json& value) {
  if (!value.is_array()) reject_value(field, "a list of texts", value);
  std::vector<std::string> texts;
  for (const Json& item : value) texts.push_back(value_as<std::string>(field, item));
  return texts;
}

KernelChoice kernel_from_json(const Json& value, UnknownFields unknown) {
  if (!value.is_object()) reject_value("kernels", "an object with a \"file\"", value);
  KernelChoice choice;
  for (const auto& item : value.items()) {
    if (!item.value().is_null()) read_kernel_field(choice, item.key(), item.value(), unknown);
  }
  if (choice.is_call && value.contains("name") && !value.at("name").is_null())
    throw InputError(R"(kernels: an entry has both a "name" and a "call".)");
  if (choice.source.file.empty()) throw InputError("kernels: an entry has no \"file\".");
  return choice;
}

Json kernel_to_json(const KernelChoice& choice) {
  Json json{{"file", choice.source.file}};
  for (const auto& [name, member] : kKernelTexts) {
    if (!(choice.*member).empty()) json[name] = choice.*member;
  }
  if (choice.is_call) {
    json.erase("name");
    json["call"] = choice.name;
  }
  for (const auto& [name, member] : kSourceTexts) {
    if (!(choice.source.*member).empty()) json[name] = choice.source.*member;
  }
  if (choice.from_main) json["from_main"] = true;
  if (!choice.main_arguments.empty()) json["main_arguments"] = choice.main_arguments;
  if (!choice.arguments.empty()) json["arguments"] = choice.arguments;
  for (const auto& [name, member] : kKernelLists) {
    if (!(choice.source.*member).empty()) json[name] = choice.source.*member;
  }
  return json;
}

}  // namespace syncscope
