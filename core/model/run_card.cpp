#include "core/model/run_card.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "core/model/format.h"

namespace syncscope {
namespace {

std::string subject_of_run(const Run& run) {
  const Plan& plan = run.start.plan;
  std::vector<std::string> names;
  for (const std::string& word : plan.audit.command)
    names.push_back(std::filesystem::path(word).filename());
  const char* const job = plan.task == Task::profile ? "Profile of "
                          : plan.audit.finds_races   ? "Races in "
                                                     : "";
  if (!names.empty()) return job + join(names, " ");
  for (const PitfallChoice& pitfall : plan.pitfalls)
    names.push_back(pitfall.name == "all" ? "all pitfalls" : pitfall.name);
  if (!names.empty()) return format_list(names);
  if (plan.task == Task::calibration) return "The timers' errors";
  if (plan.task == Task::bandwidth && run.start.workloads.size() > 1)
    return format_plural(run.start.workloads.size(), "test");
  for (const WorkloadInfo& workload : run.start.workloads) names.push_back(workload.title);
  return join(names, " · ");
}

}  // namespace

void RunCard::describe(const Run& run) {
  task = run.job().listed_with;
  name = run.name;
  date = run.start.date;
  subject = subject_of_run(run);
  device = run.start.device.name;
  status = run.early_end();
  const auto failed = std::ranges::count_if(run.points, is_failure, &Point::status);
  if (status.empty() && failed > 0) status = fmt::format("{} failed", failed);
}

void RunCard::follow(const std::vector<const RunCard*>& others) {
  ordinal = 1;
  std::vector<Color> by_last_use(kRunColors.begin(), kRunColors.end());
  for (const RunCard* other : others) {
    if (other->task != task) continue;
    if (!other->id.empty())
      ordinal = std::max(ordinal, std::min(other->ordinal, 1'000'000'000) + 1);
    std::stable_partition(by_last_use.begin(), by_last_use.end(),
                          [&](Color one) { return one != other->color; });
  }
  color = by_last_use.front();
}

}  // namespace syncscope
