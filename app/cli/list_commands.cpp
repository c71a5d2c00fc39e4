#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "app/cli/commands.h"
#include "app/program.h"
#include "core/engine/remote_run.h"
#include "core/engine/run_plan.h"
#include "core/experiments/pitfall.h"
#include "core/io/json.h"
#include "core/io/json_report.h"
#include "core/io/text_report.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/safe_text.h"
#include "core/sources/cuda_file/host_functions.h"
#include "core/sources/cuda_file/launch_guess.h"
#include "core/sources/python/python_listing.h"

namespace syncscope {
namespace {

std::vector<Table> listing(const Catalogue& catalogue, const DeviceInfo& device) {
  Table workloads{"workloads", {"name", "family", "size", "default_sizes", "axes", "description"}};
  for (const Workload* workload : catalogue.listed()) {
    const WorkloadInfo& info = workload->info();
    std::vector<std::string> axes;
    for (const auto& [axis, role] : info.axes) axes.push_back(axis);
    workloads.rows.push_back({info.name, info.family, info.size_unit,
                              workload->default_sizes(device), join(axes, " "), info.description});
  }
  Table timers{"timers", {"name", "description"}};
  for (const TimerKind& timer : timer_kinds())
    timers.rows.push_back({timer.name, timer.description});
  Table lab{"pitfalls", {"name", "title", "parameters"}};
  for (const Pitfall& pitfall : pitfalls()) {
    const Parameters settings = default_parameters(pitfall, device);
    lab.rows.push_back(
        {pitfall.name, pitfall.title, format_coordinates({settings.begin(), settings.end()})});
  }
  return {workloads, timers, lab};
}

Table function_table(const KernelListing& listing) {
  Table table{"Host functions, which launch kernels themselves", {"function", "launches"}};
  for (const KernelInfo& function : listing.functions)
    table.rows.push_back({signature_of(function), function.launches.empty()
                                                      ? "a library's kernels"
                                                      : format_list(function.launches)});
  const auto first = std::ranges::find_if(listing.functions, can_be_called);
  if (first != listing.functions.end())
    table.notes.push_back("To time one, use " + flags_to_call(*first));
  if (std::ranges::any_of(listing.functions, takes_tensors))
    table.notes.emplace_back(
        "For one that takes tensors, add their shapes to --call, as in --arg a=1024,768:half.");
  return table;
}

Table factory_table(const KernelListing& listing) {
  Table table{listing.file, {"function"}};
  for (const KernelInfo& function : listing.functions)
    table.rows.push_back({signature_of(function)});
  table.notes.push_back(listing.functions.empty()
                            ? kHowToMake
                            : "To time the callable that a function returns, use --call " +
                                  listing.functions.front().name);
  return table;
}

Table kernel_table(const KernelListing& listing) {
  Table table{fmt::format("{}, for {}", listing.file, listing.architecture),
              {"kernel", "registers", "spills", "shared", "guessed grid; block"}};
  for (const KernelInfo& kernel : listing.kernels) {
    if (kernel.symbol.empty()) {
      table.rows.push_back(
          {signature_of(kernel), "", "", "",
           fmt::format("a template: name an instance, as in --kernel '{}<…>'", kernel.name)});
      continue;
    }
    const KernelChoice guess = with_guesses({}, kernel);
    table.rows.push_back(
        {signature_of(kernel), std::to_string(kernel.registers), format_bytes(kernel.spills),
         format_bytes(kernel.shared) + (kernel.uses_dynamic_shared ? " + dynamic" : ""),
         guess.grid + "; " + guess.block});
  }
  if (!listing.functions.empty()) table.header.insert(table.header.begin() + 1, "launched by");
  for (std::size_t i = 0; !listing.functions.empty() && i < table.rows.size(); ++i) {
    const KernelInfo* const launcher = launcher_of(listing.kernels[i], listing);
    table.rows[i].insert(table.rows[i].begin() + 1, launcher ? launcher->name : "");
  }
  if (listing.kernels.empty()) table.notes.emplace_back("The file has no __global__ function.");
  if (listing.debug) table.notes.emplace_back("This is a debug build, so its times would mislead.");
  return table;
}

std::string format_listing(const KernelListing& listing) {
  if (is_python_file(listing.file)) return format_table(factory_table(listing), false);
  if (is_capture_file(listing.file))
    return fmt::format("{} holds a launch of {}, for {}.\n", listing.file,
                       signature_of(listing.kernels.at(0)), listing.architecture);
  const std::string functions =
      listing.functions.empty() ? "" : format_table(function_table(listing), false) + "\n";
  return functions + format_table(kernel_table(listing), false);
}

struct SurveyAnswer {
  Survey survey;
  std::optional<KernelListing> listing;
};

/// Throws std::runtime_error when the other side does not answer.
SurveyAnswer ask(Backend& backend, const Plan& plan, const std::vector<std::string>& launchers) {
  if (launchers.size() > 1) throw InputError("via: this command takes only one launcher.");
  std::stop_source stop;
  const std::jthread watcher([&](const std::stop_token& done) {
    while (!done.stop_requested() && !interrupted())
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    stop.request_stop();
  });
  SurveyAnswer answer;
  RunFinished finish;
  const Emit emit = [&](Record record) {
    if (auto* const survey = std::get_if<Survey>(&record)) answer.survey = std::move(*survey);
    if (auto* const found = std::get_if<KernelListing>(&record)) answer.listing = std::move(*found);
    if (auto* const end = std::get_if<RunFinished>(&record)) finish = std::move(*end);
  };
  launchers.empty() ? run_plan(backend, {plan}, stop.get_token(), emit)
                    : run_remotely(launchers.front(), plan, stop.get_token(), emit);
  if (finish.outcome == Outcome::rejected) throw InputError(finish.error);
  if (!finish.error.empty()) throw std::runtime_error(finish.error);
  return answer;
}

}  // namespace

int devices_command(Backend& backend, const Plan& plan, const std::vector<std::string>& launchers,
                    bool json) {
  const Survey survey = ask(backend, plan, launchers).survey;
  if (interrupted()) return report_ending({.finish = {Outcome::stopped}});
  if (!survey.notice.empty()) say(survey.notice);
  std::vector<std::string> parts;
  for (const DeviceInfo& device : survey.devices) {
    parts.push_back(fmt::format("{}  {}\n{}", device.id, device.name,
                                format_properties(device_properties(device))));
  }
  print_result(json ? format_json_report(survey) : printable(join(parts, "\n")));
  return kDone;
}

int list_command(Backend& backend, const Plan& plan, const std::vector<std::string>& launchers,
                 bool json) {
  const auto [survey, kernels] = ask(backend, plan, launchers);
  if (interrupted()) return report_ending({.finish = {Outcome::stopped}});
  if (kernels) {
    for (const KernelChoice& named : plan.kernels) {
      if (!named.name.empty() && placeholders_in(named.name).empty())
        (named.is_call ? find_function : find_kernel)(*kernels, named.name);
    }
    print_result(json ? format_json_report(*kernels) : printable(format_listing(*kernels)));
    return kDone;
  }
  Json object;
  std::vector<std::string> parts;
  for (const Table& table : listing(backend.catalogue(), choose_device(survey, plan.device))) {
    parts.push_back(format_table(table, false));
    for (const auto& row : table.rows) {
      Json& entry = object[table.title].emplace_back();
      for (std::size_t i = 0; i < row.size(); ++i) entry[table.header[i]] = row[i].text;
    }
  }
  print_result(json ? format_json(object, Layout::indented) + "\n" : join(parts, "\n"));
  return kDone;
}

}  // namespace syncscope
