#include "core/io/plan_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/io/json.h"
#include "core/model/axis.h"
#include "core/model/errors.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

std::string text_field(std::string_view field, const Json& value) {
  return std::string(trimmed(value_as<std::string>(field, value)));
}

/// What is being read of a plan's file.
struct PlanEntry {
  std::string_view key;
  const Json& value;
  UnknownFields unknown;

  std::string text() const { return text_field(key, value); }
  double number() const { return value_as<double>(key, value); }
  Duration seconds() const { return seconds_setting(key, number()); }

  /// A list; or, as on the command line, names between commas.
  std::vector<Json> list() const {
    if (value.is_array()) return {value.begin(), value.end()};
    if (!value.is_string()) reject_value(key, "a list", value);
    const std::vector<std::string_view> names = split(value.get_ref<const std::string&>(), ',');
    return {names.begin(), names.end()};
  }
};

std::string sizes_field(const Json& value) {
  std::vector<std::string> items;
  for (const Json& item : as_list(value)) {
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

void read_workloads(Plan& plan, const PlanEntry& entry) {
  for (const Json& workload : entry.list()) {
    const auto [name, sizes] = named_entry("workloads", workload, "sizes", entry.unknown);
    plan.workloads.push_back({name, sizes.is_null() ? "" : sizes_field(sizes)});
  }
}

void read_pitfalls(Plan& plan, const PlanEntry& entry) {
  for (const Json& pitfall : entry.list()) {
    const auto [name, parameters] = named_entry("pitfalls", pitfall, "parameters", entry.unknown);
    if (!parameters.is_null() && !parameters.is_object())
      reject_value("parameters", "an object", parameters);
    PitfallChoice& choice = plan.pitfalls.emplace_back(PitfallChoice{name, {}});
    for (const auto& item : parameters.items())
      choice.parameters[item.key()] = value_as<double>(item.key(), item.value());
  }
}

void read_timers(Plan& plan, const PlanEntry& entry) {
  for (const Json& name : entry.list()) plan.timers.push_back(text_field("timers", name));
  if (plan.timers.empty())
    throw InputError("timers: it is empty; leave it out to get the default timers.");
}

void read_kernels(Plan& plan, const PlanEntry& entry) {
  if (!entry.value.is_array()) reject_value("kernels", "a list", entry.value);
  for (const Json& kernel : entry.value)
    plan.kernels.push_back(kernel_from_json(kernel, entry.unknown));
}

/// A list stands for its items between commas, and a list inside it for a shape.
std::string axis_values_text(const std::string& field, const Json& value) {
  std::vector<std::string> items;
  for (const Json& item : as_list(value)) {
    std::vector<std::string> parts;
    for (const Json& part : as_list(item)) parts.push_back(text_or_number(field, part));
    items.push_back(join(parts, " x "));
  }
  return join(items, ",");
}

void read_axes(Plan& plan, const PlanEntry& entry) {
  const Json& value = entry.value;
  if (value.is_array()) {
    for (const std::string& text : texts_from_json("axes", value))
      plan.axes.push_back(split_axis(text));
    return;
  }
  if (!value.is_object()) reject_value("axes", R"(an object such as {"K": "256:4K:x2"})", value);
  for (const auto& item : value.items())
    plan.axes.push_back({item.key(), axis_values_text("axis " + item.key(), item.value())});
}

Json axes_to_json(const Plan& plan) {
  Json object;
  Json list;
  for (const auto& [names, values] : plan.axes) {
    object[names] = values;
    list.push_back(fmt::format("{}={}", names, values));
  }
  // An object would hide an axis that is given twice.
  return object.size() == list.size() ? object : list;
}

Json workloads_to_json(const Plan& plan) {
  Json list;
  for (const auto& [name, sizes] : plan.workloads)
    list.push_back(sizes.empty() ? Json(name) : Json{{"name", name}, {"sizes", sizes}});
  return list;
}

Json pitfalls_to_json(const Plan& plan) {
  Json list;
  for (const auto& [name, settings] : plan.pitfalls)
    list.push_back(settings.empty() ? Json(name) : Json{{"name", name}, {"parameters", settings}});
  return list;
}

Json kernels_to_json(const Plan& plan) {
  Json list;
  for (const KernelChoice& kernel : plan.kernels) list.push_back(kernel_to_json(kernel));
  return list;
}

void read_member(const PlanEntry& entry, std::string& to) { to = entry.text(); }
void read_member(const PlanEntry& entry, bool& to) { to = value_as<bool>(entry.key, entry.value); }
void read_member(const PlanEntry& entry, std::size_t& to) {
  to = ordinal_setting(entry.key, entry.number());
}
void read_member(const PlanEntry& entry, double& to) { to = entry.number(); }
void read_member(const PlanEntry& entry, std::optional<double>& to) { to = entry.number(); }
void read_member(const PlanEntry& entry, std::optional<bool>& to) {
  read_member(entry, to.emplace());
}
void read_member(const PlanEntry& entry, std::optional<Duration>& to) { to = entry.seconds(); }
void read_member(const PlanEntry& entry, std::vector<std::string>& to) {
  to = texts_from_json(entry.key, entry.value);
}

Json member_to_json(const auto& member) { return member; }
Json member_to_json(const Duration& time) { return time.count() / 1e6; }
template <class Value>
Json member_to_json(const std::optional<Value>& member) {
  return member ? member_to_json(*member) : Json();
}

/// One row both reads and writes a field, so that they cannot differ. Null is not written.
struct PlanField {
  std::string_view name;
  void (*read)(Plan&, const PlanEntry&) = nullptr;
  Json (*write)(const Plan&) = nullptr;
};

/// Writes a member unless it has its default. The path leads to it, as in `plan.audit.folder`.
template <auto... kPath>
Json unless_default(const Plan& plan) {
  static const Plan usual;
  return (plan.*....*kPath) == (usual.*....*kPath) ? Json() : member_to_json((plan.*....*kPath));
}

template <auto... kPath>
constexpr PlanField plain_field(std::string_view name) {
  return {name, [](Plan& plan, const PlanEntry& entry) { read_member(entry, (plan.*....*kPath)); },
          unless_default<kPath...>};
}

// A profile is written as an audit with "profile": true, which every version can read.
constexpr std::array<PlanField, 37> kPlanFields{{
    {"task", [](Plan& p, const PlanEntry& e) { p.task = parse_name<Task>(e.key, e.text()); },
     [](const Plan& p) {
       return p.task == Task::sweep ? Json()
                                    : Json(name_of(p.task == Task::profile ? Task::audit : p.task));
     }},
    {"workloads", read_workloads, workloads_to_json},
    {"pitfalls", read_pitfalls, pitfalls_to_json},
    {"kernels", read_kernels, kernels_to_json},
    plain_field<&Plan::audit, &AuditPlan::command>("command"),
    plain_field<&Plan::audit, &AuditPlan::folder>("folder"),
    plain_field<&Plan::audit, &AuditPlan::ignored>("ignore"),
    plain_field<&Plan::audit, &AuditPlan::requires_timers>("require_timers"),
    plain_field<&Plan::audit, &AuditPlan::finds_races>("races"),
    {"profile", [](Plan&, const PlanEntry& e) { value_as<bool>(e.key, e.value); },
     [](const Plan& p) { return p.task == Task::profile ? Json(true) : Json(); }},
    plain_field<&Plan::audit, &AuditPlan::replays>("replay"),
    plain_field<&Plan::audit, &AuditPlan::replayed>("replay_kernels"),
    plain_field<&Plan::audit, &AuditPlan::capture, &CaptureChoice::patterns>("capture"),
    plain_field<&Plan::audit, &AuditPlan::capture, &CaptureChoice::folder>("capture_to"),
    plain_field<&Plan::audit, &AuditPlan::capture, &CaptureChoice::grid>("capture_grid"),
    plain_field<&Plan::audit, &AuditPlan::capture, &CaptureChoice::launch>("capture_launch"),
    plain_field<&Plan::audit, &AuditPlan::capture, &CaptureChoice::step>("capture_step"),
    plain_field<&Plan::audit, &AuditPlan::capture, &CaptureChoice::line>("capture_line"),
    plain_field<&Plan::audit, &AuditPlan::steps>("steps"),
    plain_field<&Plan::audit, &AuditPlan::delay>("delay"),
    plain_field<&Plan::audit, &AuditPlan::duration>("duration"),
    {"by",
     [](Plan& p, const PlanEntry& e) { p.audit.grouping = parse_name<TotalsBy>(e.key, e.text()); },
     [](const Plan& p) { return p.audit.grouping ? Json(name_of(*p.audit.grouping)) : Json(); }},
    plain_field<&Plan::explains>("explain"),
    plain_field<&Plan::reads_counters>("counters"),
    {"sizes", [](Plan& p, const PlanEntry& e) { p.sizes = sizes_field(e.value); },
     unless_default<&Plan::sizes>},
    {"axes", read_axes, axes_to_json},
    plain_field<&Plan::where>("where"),
    plain_field<&Plan::against>("against"),
    {"rank_by", [](Plan& p, const PlanEntry& e) { p.rank_by = lower_case(e.text()); },
     unless_default<&Plan::rank_by>},
    {"timers", read_timers, unless_default<&Plan::timers>},
    plain_field<&Plan::device>("device"),
    {"cache", [](Plan& p, const PlanEntry& e) { p.cache = parse_name<CacheMode>(e.key, e.text()); },
     [](const Plan& p) { return Json(name_of(p.cache)); }},
    {"samples", [](Plan& p, const PlanEntry& e) { p.sampling.count = samples_setting(e.number()); },
     unless_default<&Plan::sampling, &Sampling::count>},
    {"precision",
     [](Plan& p, const PlanEntry& e) { p.sampling.precision = precision_setting(e.number()); },
     [](const Plan& p) { return Json(std::round(p.sampling.precision * 1e8) / 1e6); }},
    {"time_limit", [](Plan& p, const PlanEntry& e) { p.sampling.time_limit = e.seconds(); },
     [](const Plan& p) { return member_to_json(p.sampling.time_limit); }},
    plain_field<&Plan::launch_limit>("launch_limit"),
    plain_field<&Plan::setup_limit>("setup_limit"),
}};

}  // namespace

std::size_t samples_setting(double count) {
  if (count >= 1 && count <= kMostSamples && count == std::floor(count)) {
    return static_cast<std::size_t>(count);
  }
  throw InputError(fmt::format("samples: expected a whole number from 1 to {}, and found {}.",
                               format_count(kMostSamples), count));
}

std::size_t ordinal_setting(std::string_view field, double number) {
  if (number >= 1 && number <= 1e15 && number == std::floor(number))
    return static_cast<std::size_t>(number);
  throw InputError(fmt::format("{}: expected a whole number from 1, and found {}.", field, number));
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
    if (!item.value().is_null()) field.read(plan, {field.name, item.value(), unknown});
  }
  if (!plan.pitfalls.empty() && !value.contains("task")) plan.task = Task::pitfalls;
  if (value.value("profile", Json()) == true) {
    if (value.contains("task") && !plan.job().runs_program)
      throw InputError("profile: it needs the task \"audit\", or none.");
    plan.task = Task::profile;
  }
  if (!value.contains("time_limit"))
    plan.sampling.time_limit = default_plan(plan.task).sampling.time_limit;
  return plan;
}

Json plan_to_json(const Plan& plan) {
  Json json = Json::object();
  for (const PlanField& field : kPlanFields) {
    if (Json value = field.write(plan); !value.is_null()) json[field.name] = std::move(value);
  }
  return json;
}

Plan parse_plan(std::string_view text) { return plan_from_json(parse_json(text)); }

std::string format_plan(const Plan& plan, Layout layout) {
  return format_json(plan_to_json(plan), layout);
}

}  // namespace syncscope
