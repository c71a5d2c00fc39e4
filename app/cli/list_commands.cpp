#include <fmt/core.h>

#include <thread>

#include "app/cli/commands.h"
#include "app/program.h"
#include "core/engine/launcher.h"
#include "core/engine/remote_run.h"
#include "core/experiments/pitfall.h"
#include "core/io/json.h"
#include "core/io/recording_file.h"
#include "core/io/text_report.h"
#include "core/model/errors.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

std::vector<Table> listing(const Catalogue& catalogue, const DeviceInfo& device) {
  Table workloads{"workloads", {"name", "family", "size", "default_sizes", "description"}};
  for (const Workload* workload : catalogue.listed()) {
    const WorkloadInfo& info = workload->info();
    workloads.rows.push_back({info.name, info.family, info.size_unit,
                              workload->default_sizes(device), info.description});
  }
  Table timers{"timers", {"name", "description"}};
  for (const TimerKind& timer : timer_kinds())
    timers.rows.push_back({timer.name, timer.description});
  Table lab{"pitfalls", {"name", "title", "parameters"}};
  for (const Pitfall& pitfall : pitfalls()) {
    lab.rows.push_back(
        {pitfall.name, pitfall.title, format_parameters(default_parameters(pitfall, device))});
  }
  return {workloads, timers, lab};
}

/// Throws std::runtime_error when the other side does not answer.
Survey survey_through(const std::string& launcher) {
  launcher_command(launcher);
  Survey survey;
  std::stop_source stop;
  const std::jthread watcher([&](const std::stop_token& done) {
    while (!done.stop_requested() && !interrupted())
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    stop.request_stop();
  });
  RunFinished finish;
  run_remotely(launcher, {.task = Task::survey}, stop.get_token(), [&](Record record) {
    if (auto* const answer = std::get_if<Survey>(&record)) survey = std::move(*answer);
    if (auto* const end = std::get_if<RunFinished>(&record)) finish = std::move(*end);
  });
  if (!finish.error.empty()) throw std::runtime_error(finish.error);
  return survey;
}

}  // namespace

int devices_command(Backend& backend, const std::vector<std::string>& launchers, bool json) {
  if (launchers.size() > 1) throw InputError("via: devices takes one launcher at a time.");
  const Survey survey = launchers.empty() ? backend.survey() : survey_through(launchers.front());
  if (interrupted()) return kInterrupted;
  if (!survey.notice.empty()) say(survey.notice);
  std::vector<std::string> parts;
  for (const DeviceInfo& device : survey.devices) {
    parts.push_back(fmt::format("{}  {}\n{}", device.id, device.name,
                                format_properties(device_properties(device))));
  }
  print_result(json ? format_json_report(survey) : printable(join(parts, "\n")));
  return kDone;
}

int list_command(Backend& backend, const std::string& device, bool json) {
  const Survey survey = backend.survey();
  Json object;
  std::vector<std::string> parts;
  for (const Table& table : listing(backend.catalogue(), choose_device(survey, device))) {
    parts.push_back(format_table(table, false));
    for (const auto& row : table.rows) {
      Json& entry = object[table.title].emplace_back();
      for (std::size_t i = 0; i < row.size(); ++i) entry[table.header[i]] = row[i];
    }
  }
  print_result(json ? format_json(object, Layout::indented) + "\n" : join(parts, "\n"));
  return kDone;
}

}  // namespace syncscope
