#include "core/io/plan_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/io/json.h"
#include "core/model/errors.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

std::string text_field(std::string_view field, const Json& value) {
  if (!value.is_string()) reject_value(field, "text", value);
  return std::string(trimmed(value.get_ref<const std::string&>()));
}

double number_field(std::string_view field, const Json& value) {
  if (!value.is_number()) reject_value(field, "a number", value);
  return value.get<double>();
}

/// A list; or, as on the command line, names between commas.
std::vector<Json> list_field(std::string_view field, const Json& value) {
  if (value.is_array()) return {value.begin(), value.end()};
  if (!value.is_string()) reject_value(field, "a list", value);
  std::vector<Json> names;
  for (const std::string_view name : split(value.get_ref<const std::string&>(), ',')) {
    names.emplace_back(name);
  }
  return names;
}

std::string sizes_field(const Json& value) {
  std::vector<std::string> items;
  for (const Json& item : value.is_array() ? value : Json::array({value})) {
    if (!item.is_number() && !item.is_string())
      reject_value("sizes", "text such as \"2:1M:x2\"", item);
    items.push_back(item.is_number() ? item.dump() : text_field("sizes", item));
  }
  std::string sizes = join(items, ",");
  if (sizes.empty()) throw InputError("sizes: it is empty; leave it out to get the default sizes.");
  return sizes;
}

/// An entry is a name, or an object with a name and one more field.
std::pair<std::string, Json> named_entry(const char* field, const Json& entry, const char* extra,
                                         UnknownFields unknown) {
  if (entry.is_string()) return {text_field(field, entry), nullptr};
  if (!entry.is_object()) reject_value(field, "a name, or an object with a \"name\"", entry);
  for (const auto& item : entry.items()) {
    if (unknown == UnknownFields::refused && item.key() != "name" && item.key() != extra)
      reject_name(field, item.key(), {"name", extra});
  }
  if (!entry.contains("name"))
    throw InputError(fmt::format("{}: an entry has no \"name\".", field));
  return {text_field(field, entry["name"]), entry.value(extra, Json())};
}

void read_workloads(Plan& plan, const Json& value, UnknownFields unknown) {
  for (const Json& entry : list_field("workloads", value)) {
    const auto [name, sizes] = named_entry("workloads", entry, "sizes", unknown);
    plan.workloads.push_back({name, sizes.is_null() ? "" : sizes_field(sizes)});
  }
}

void read_pitfalls(Plan& plan, const Json& value, UnknownFields unknown) {
  for (const Json& entry : list_field("pitfalls", value)) {
    const auto [name, parameters] = named_entry("pitfalls", entry, "parameters", unknown);
    if (!parameters.is_null() && !parameters.is_object())
      reject_value("parameters", "an object", parameters);
    PitfallChoice& choice = plan.pitfalls.emplace_back(PitfallChoice{name, {}});
    for (const auto& item : parameters.items()) {
      choice.parameters[item.key()] = number_field(item.key(), item.value());
    }
  }
}

void read_timers(Plan& plan, const Json& value) {
  for (const Json& name : list_field("timers", value))
    plan.timers.push_back(text_field("timers", name));
  if (plan.timers.empty())
    throw InputError("timers: it is empty; leave it out to get the default timers.");
}

void read_kernels(Plan& plan, const Json& value, UnknownFields unknown) {
  if (!value.is_array()) reject_value("kernels", "a list", value);
  for (const Json& entry : value) plan.kernels.push_back(kernel_from_json(entry, unknown));
}

bool switch_field(std::string_view name, const Json& value) {
  if (!value.is_boolean()) reject_value(name, "true or false", value);
  return value.get<bool>();
}

struct PlanField {
  std::string_view name;
  void (*read)(Plan&, const Json&) = nullptr;
  void (*read_entries)(Plan&, const Json&, UnknownFields) = nullptr;
};

constexpr std::array<PlanField, 25> kPlanFields{{
    {"axes", read_axes},
    {"where", [](Plan& p, const Json& v) { p.where = text_field("where", v); }},
    {"against", [](Plan& p, const Json& v) { p.against = text_field("against", v); }},
    {"kernels", nullptr, read_kernels},
    {"command", [](Plan& p, const Json& v) { p.audit.command = texts_from_json("command", v); }},
    {"folder", [](Plan& p, const Json& v) { p.audit.folder = text_field("folder", v); }},
    {"ignore", [](Plan& p, const Json& v) { p.audit.ignored = texts_from_json("ignore", v); }},
    {"require_timers",
     [](Plan& p, const Json& v) { p.audit.requires_timers = switch_field("require_timers", v); }},
    {"profile", [](Plan& p, const Json& v) { p.audit.is_profile = switch_field("profile", v); }},
    {"replay", [](Plan& p, const Json& v) { p.audit.replays = switch_field("replay", v); }},
    {"replay_kernels",
     [](Plan& p, const Json& v) { p.audit.replayed = texts_from_json("replay_kernels", v); }},
    {"explain", [](Plan& p, const Json& v) { p.explains = switch_field("explain", v); }},
    {"counters", [](Plan& p, const Json& v) { p.reads_counters = switch_field("counters", v); }},
    {"workloads", nullptr, read_workloads},
    {"pitfalls", nullptr, read_pitfalls},
    {"timers", read_timers},
    {"sizes", [](Plan& p, const Json& v) { p.sizes = sizes_field(v); }},
    {"device", [](Plan& p, const Json& v) { p.device = text_field("device", v); }},
    {"task",
     [](Plan& p, const Json& v) { p.task = parse_name<Task>("task", text_field("task", v)); }},
    {"cache",
     [](Plan& p, const Json& v) {
       p.cache = parse_name<CacheMode>("cache", text_field("cache", v));
     }},
    {"samples",
     [](Plan& p, const Json& v) {
       p.sampling.count = samples_setting(number_field("samples", v));
     }},
    {"precision",
     [](Plan& p, const Json& v) {
       p.sampling.precision = precision_setting(number_field("precision", v));
     }},
    {"time_limit",
     [](Plan& p, const Json& v) {
       p.sampling.time_limit = seconds_setting("time_limit", number_field("time_limit", v));
     }},
    {"launch_limit",
     [](Plan& p, const Json& v) {
       p.launch_limit = seconds_setting("launch_limit", number_field("launch_limit", v));
     }},
    {"setup_limit",
     [](Plan& p, const Json& v) {
       p.setup_limit = seconds_setting("setup_limit", number_field("setup_limit", v));
     }},
}};

void write_program(Json& json, const AuditPlan& audit) {
  if (!audit.command.empty()) json["command"] = audit.command;
  if (!audit.folder.empty()) json["folder"] = audit.folder;
  if (!audit.ignored.empty()) json["ignore"] = audit.ignored;
  if (audit.requires_timers) json["require_timers"] = true;
  if (audit.is_profile) json["profile"] = true;
  if (audit.replays) json["replay"] = *audit.replays;
  if (!audit.replayed.empty()) json["replay_kernels"] = audit.replayed;
}

double in_seconds(Duration time) { return time.count() / 1e6; }

}  // namespace

std::size_t samples_setting(double count) {
  if (count >= 1 && count <= kMostSamples && count == std::floor(count)) {
    return static_cast<std::size_t>(count);
  }
  throw InputError(fmt::format("samples: expected a whole number from 1 to {}, and found {}.",
                               format_count(kMostSamples), count));
}

double precision_setting(double percent) {
  if (percent >= 0.001 && percent <= 100) return percent / 100;
  throw InputError(
      fmt::format("precision: expected a percentage from 0.001 to 100, and found {}.", percent));
}

Duration seconds_setting(std::string_view field, double seconds) {
  if (seconds >= 1e-6 && seconds <= 3600) return Duration{std::round(seconds * 1e6)};
  throw InputError(
      fmt::format("{}: expected seconds from 0.000001 to 3600, and found {}.", field, seconds));
}

Plan plan_from_json(const Json& value, UnknownFields unknown) {
  if (!value.is_object())
    reject_value("plan", "an object such as {\"workloads\": [\"vector-add\"]}", value);
  Plan plan;
  for (const auto& item : value.items()) {
    if (unknown == UnknownFields::passed_over &&
        std::ranges::count(kPlanFields, item.key(), &PlanField::name) == 0)
      continue;
    const PlanField& field = find_named(kPlanFields, "plan", item.key());
    if (item.value().is_null()) continue;
    field.read ? field.read(plan, item.value()) : field.read_entries(plan, item.value(), unknown);
  }
  if (!plan.pitfalls.empty() && !value.contains("task")) plan.task = Task::pitfalls;
  if (plan.audit.is_profile && !value.contains("task")) plan.task = Task::audit;
  if (plan.audit.is_profile && plan.task != Task::audit)
    throw InputError("profile: it needs the task \"audit\", or none.");
  if (!value.contains("time_limit"))
    plan.sampling.time_limit = default_plan(plan.task).sampling.time_limit;
  return plan;
}

Json plan_to_json(const Plan& plan) {
  Json json = Json::object();
  if (plan.task != Task::sweep) json["task"] = name_of(plan.task);
  for (const auto& [name, sizes] : plan.workloads) {
    json["workloads"].push_back(sizes.empty() ? Json(name)
                                              : Json{{"name", name}, {"sizes", sizes}});
  }
  for (const auto& [name, parameters] : plan.pitfalls) {
    json["pitfalls"].push_back(
        parameters.empty() ? Json(name) : Json{{"name", name}, {"parameters", parameters}});
  }
  for (const KernelChoice& kernel : plan.kernels) json["kernels"].push_back(kernel_to_json(kernel));
  write_program(json, plan.audit);
  if (plan.explains) json["explain"] = true;
  if (!plan.reads_counters) json["counters"] = false;
  if (!plan.sizes.empty()) json["sizes"] = plan.sizes;
  if (!plan.axes.empty()) json["axes"] = axes_to_json(plan.axes);
  if (!plan.where.empty()) json["where"] = plan.where;
  if (!plan.against.empty()) json["against"] = plan.against;
  if (!plan.timers.empty()) json["timers"] = plan.timers;
  if (!plan.device.empty()) json["device"] = plan.device;
  json["cache"] = name_of(plan.cache);
  if (plan.sampling.count) json["samples"] = *plan.sampling.count;
  json["precision"] = std::round(plan.sampling.precision * 1e8) / 1e6;
  json["time_limit"] = in_seconds(plan.sampling.time_limit);
  if (plan.launch_limit) json["launch_limit"] = in_seconds(*plan.launch_limit);
  if (plan.setup_limit) json["setup_limit"] = in_seconds(*plan.setup_limit);
  return json;
}

Plan parse_plan(std::string_view text) { return plan_from_json(parse_json(text)); }

std::string format_plan(const Plan& plan, Layout layout) {
  return format_json(plan_to_json(plan), layout);
}

}  // namespace syncscope
