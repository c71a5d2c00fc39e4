#include "core/io/profile_json.h"

#include <algorithm>

#include "core/io/codec.h"

namespace syncscope {
namespace {

Json steps_to_json(const ProgramLoop& loop) {
  if (loop.is_whole_run) return {};
  return {{"count", loop.count},
          {"median_us", loop.median.count()},
          {"busy_us", loop.busy.count()},
          {"mean_us", loop.mean.count()}};
}

void add_kernels(Json& list, const AuditReport& report, const ProgramProfile& profile) {
  std::map<std::string_view, std::string_view> full_names;
  for (const KernelTotals& kernel : report.kernels) {
    if (kernel.at == profile.at) full_names[kernel.name] = kernel.full_name;
  }
  for (const CallPath& path : profile.paths) {
    if (!path.is_kernel) continue;
    list.push_back({{"full_name", full_names[path.name]},
                    {"count", path.count},
                    {"total_us", path.total.count()},
                    {"place", path.location.text},
                    {"operator", path.inner_operator},
                    {"module", path.module},
                    {"shapes", path.shapes},
                    {"backward", path.is_backward},
                    {"range", path.ranges.empty() ? "" : path.ranges.back()},
                    {"grid", path.grid},
                    {"step_us", path.time_in(0).count()},
                    {"at", encode(profile.at)}});
  }
}

/// One entry for each line, with the cause that takes most of its time.
void add_idle(Json& list, const ProgramProfile& profile) {
  const ProgramLoop& loop = profile.loops.front();
  std::vector<IdleCause> lines;
  for (const IdleCause& cause : loop.idle) {
    const auto known = std::ranges::find(lines, cause.location, &IdleCause::location);
    if (known == lines.end()) {
      lines.push_back(cause);
    } else {
      known->idle += cause.idle;
    }
  }
  std::ranges::stable_sort(lines, std::greater(), &IdleCause::idle);
  for (const IdleCause& line : lines) {
    list.push_back({{"place", line.location.text},
                    {"idle_us", line.idle.count() * static_cast<double>(loop.count)},
                    {"step_us", line.idle.count()},
                    {"cause", name_of(line.activity)},
                    {"at", encode(profile.at)}});
  }
}

}  // namespace

void add_profile_to_json(Json& json, const AuditReport& report) {
  for (const char* list : {"waits", "kernels", "idle"}) json.emplace(list, Json::array());
  json.emplace("steps", Json());
  for (const SyncCost& cost : report.waits) json["waits"].push_back(encode(cost));
  for (const ProgramProfile& profile : report.profiles) {
    if (profile.loops.empty()) continue;
    json["steps"] = steps_to_json(profile.loops.front());
    add_kernels(json["kernels"], report, profile);
    add_idle(json["idle"], profile);
  }
}

}  // namespace syncscope
