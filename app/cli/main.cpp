#include <CLI/CLI.hpp>

#include <algorithm>
#include <map>
#include <set>

#include "app/cli/command_help.h"
#include "app/cli/commands.h"
#include "app/cli/kernel_flags.h"
#include "app/cli/plan_flags.h"
#include "app/command_line.h"
#include "app/program.h"
#include "core/io/document.h"
#include "core/io/plan_file.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/size_list.h"

namespace syncscope {
namespace {

class CommandLine {
 public:
  explicit CommandLine(Backend& backend) : backend_(backend) {
    app_.set_version_flag("--version", "syncscope-cli " SYNCSCOPE_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(std::string("Each command has its own --help. To begin, try:\n  syncscope-cli "
                            "sweep vector-add\n\n") +
                kExitStatusHelp);
    add_listing_commands();
    add_measuring_commands();
    add_pitfall_command();
    add_program_commands();
    add_file_commands();
  }

  int run(int argc, char** argv) {
    if (argc > 1 && argv[1][0] != '-' && std::ranges::count(command_names_, argv[1]) == 0)
      reject_name("command", argv[1], command_names_);
    if (const auto status = parse_command_line(app_, argc, argv)) return *status;
    if (action_) return action_();
    std::cerr << app_.help();
    say("Name a command.");
    return kBadInput;
  }

 private:
  int measure(const Plan& plan) const {
    return measure_command(backend_, flags_.applied_to(plan), launchers_, outputs_, file_);
  }

  CLI::App& add_command(const CommandHelp& help, std::function<int()> action) {
    command_names_.emplace_back(help.name);
    return *app_.add_subcommand(help.name, help.summary)
                ->footer(
                    join({help.details, std::string("Example:\n") + help.examples, kExitStatusHelp},
                         "\n\n"))
                ->callback([this, action = std::move(action)] { action_ = action; });
  }

  CLI::App& add_program_command(const CommandHelp& help, Task task) {
    CLI::App& command =
        add_command(help, [this, task] { return measure({.task = task, .audit = audit_}); });
    command
        .add_option("PROGRAM", audit_.command,
                    "The program and its arguments, after --. With --axis n=VALUES it runs\nonce "
                    "for each value, which replaces {n} in its arguments")
        ->required();
    add_value_flag(command, "--folder", audit_.folder, "DIR",
                   "The working directory of the program");
    flags_.add_axes(command);
    command.positionals_at_end();
    add_via_flag(command, launchers_);
    outputs_.add_for_runs(command);
    outputs_.add_sarif(command);
    return command;
  }

  void add_program_commands() {
    CLI::App& audit = add_program_command(kAuditHelp, Task::audit);
    add_value_flag(audit, "--ignore", audit_.ignored, "LOCATION",
                   "Accept the findings at a source line, such as main.cu:31, or in a\nwhole file");
    audit.add_flag("--require-timers", audit_.requires_timers,
                   "Fail if the audit finds no timer to check");
    audit.add_flag("--races", audit_.finds_races,
                   "Look for missing and needless synchronisation, instead of checking timers");
    CLI::App& profile = add_program_command(kProfileHelp, Task::profile);
    add_value_flag(profile, "--steps", audit_.steps, "FROM:TO",
                   "Report only these steps of the main loop. They count from 0, and TO is\nleft "
                   "out, as in 10:20");
    add_value_flag(profile, "--delay", audit_.delay, "SECONDS",
                   "Start recording this long after the program starts");
    add_value_flag(profile, "--duration", audit_.duration, "SECONDS",
                   "Record for this long, then report and leave the program running");
    add_grouping_flag(profile);
    add_value_flag(profile, "--kernel", audit_.replayed, "PATTERN",
                   "Replay the kernels whose names contain PATTERN; * and ? are wildcards");
    // As one negated flag, the help would show it as --no-replay{false}. The last one given counts.
    profile
        .add_flag_callback(
            "--replay", [this] { audit_.replays = true; },
            "Capture a launch of each kernel, and time it on its own afterwards. This\nis off "
            "unless "
            "--kernel or --explain is given")
        ->trigger_on_parse();
    profile
        .add_flag_callback(
            "--no-replay", [this] { audit_.replays = false; },
            "Replay nothing, which is the default")
        ->trigger_on_parse();
    flags_.add_explaining(profile);
    add_capture_flags(profile);
  }

  void add_grouping_flag(CLI::App& command) {
    add_parsed_flag(
        command, "--by",
        [this](const std::string& text) { audit_.grouping = parse_name<TotalsBy>("by", text); },
        "WHAT", "Total a profile's GPU time by range, module, operator, line or kernel");
  }

  void add_capture_flags(CLI::App& profile) {
    CaptureChoice& capture = audit_.capture;
    add_value_flag(profile, "--capture", capture.patterns, "PATTERN",
                   "Save a launch of each kernel whose name contains PATTERN, with its data,\nas "
                   "NAME.launch. The sweep command times that file, and edits of its kernel");
    add_value_flag(profile, "--capture-to", capture.folder, "FOLDER",
                   "Where to save the launches (default: the current folder)");
    const auto add_ordinal = [&](const char* flag, std::size_t& value, const char* help) {
      add_parsed_flag(
          profile, flag,
          [flag, &value](const std::string& text) {
            value = ordinal_setting(flag + 2, Expression(text, flag + 2, {}).value({}));
          },
          "N", help);
    };
    add_ordinal("--capture-launch", capture.launch,
                "Capture the kernel's Nth launch, from 1 (default: one that carries its\ntime)");
    add_ordinal("--capture-step", capture.step,
                "Capture its first launch in the Nth step of the program's loop");
    add_value_flag(profile, "--capture-line", capture.line, "FILE:LINE",
                   "Capture a launch that this source line makes");
    add_value_flag(profile, "--capture-grid", capture.grid, "GRID",
                   "Capture a launch with this grid, as in 128x64");
  }

  void add_file_commands() {
    import_.catalogue = &backend_.catalogue();
    CLI::App& show = add_command(kShowHelp, [this] {
      return show_command(names_, flags_.against(), audit_, import_, outputs_);
    });
    show.add_option("FILE", names_, "The files to read; - is standard input")->required();
    add_import_flags(show, import_);
    flags_.add_against(show);
    add_grouping_flag(show);
    add_value_flag(show, "--steps", audit_.steps, "FROM:TO",
                   "Report only these steps of a profile");
    add_value_flag(show, "--delay", audit_.delay, "SECONDS",
                   "Report a profile only from this long after its program started");
    add_value_flag(show, "--duration", audit_.duration, "SECONDS",
                   "Report only this much of a profile");
    outputs_.add_for_runs(show);
    outputs_.add_sarif(show);

    CLI::App& compare = add_command(
        kCompareHelp, [this] { return compare_command(comparing_, import_, outputs_); });
    compare
        .add_option("BASELINE", comparing_.baseline,
                    "The older run, in any file that the show command reads")
        ->required();
    compare.add_option("CANDIDATE", comparing_.candidate, "The newer run")->required();
    add_value_flag(compare, "--threshold", comparing_.percent, "PERCENT",
                   "The smallest change that counts (default: 5)");
    compare.add_flag("--allow-missing", comparing_.rules.allows_missing,
                     "Pass even if some points of the baseline are missing in the candidate");
    compare.add_flag("--strict", comparing_.rules.is_strict,
                     "Also fail on an ambiguous point, on a changed launch configuration "
                     "or\nshape, and on a profiled kernel that no longer runs");
    add_value_flag(compare, "--pair", comparing_.pairs, "OLD=NEW",
                   "Compare the workload OLD in the baseline with NEW in the candidate");
    add_import_flags(compare, import_);
    outputs_.add_for_comparison(compare);
  }

  void add_listing_commands() {
    CLI::App& devices = add_command(kDevicesHelp, [this] {
      return devices_command(backend_, {.task = Task::survey}, launchers_, outputs_.json());
    });
    add_via_flag(devices, launchers_);
    outputs_.add_json(devices);
    CLI::App& list = add_command(kListHelp, [this] {
      const Plan plan{.task = Task::survey, .kernels = kernel_flags_.choices(names_)};
      return list_command(backend_, flags_.applied_to(plan), launchers_, outputs_.json());
    });
    list.add_option(
            "FILE", names_,
            "A .cu file, which needs nvcc but no GPU, or a .py file, which is read\nbut not run")
        ->expected(0, 1);
    kernel_flags_.add_compiling(list);
    add_via_flag(list, launchers_);
    flags_.add_device(list);
    flags_.add_axes(list);
    outputs_.add_json(list);
  }

  CLI::App& add_measuring(const CommandHelp& help, std::optional<Task> task,
                          std::function<Plan()> plan) {
    CLI::App& command =
        add_command(help, [this, plan = std::move(plan)] { return measure(plan()); });
    add_via_flag(command, launchers_);
    flags_.add_measuring(command, task ? std::optional(default_plan(*task)) : std::nullopt,
                         task == Task::bandwidth);
    outputs_.add_for_runs(command);
    return command;
  }

  void add_measuring_commands() {
    CLI::App& sweep = add_measuring(kSweepHelp, Task::sweep, [this] { return sweep_plan(); });
    sweep
        .add_option("WORKLOAD", names_,
                    "Built-in workloads such as vector-add (see the list command), .cu\nfiles, .py "
                    "files or captured .launch files")
        ->required();
    kernel_flags_.add_launching(sweep);
    flags_.add_explaining(sweep);
    CLI::App& run = add_measuring(kRunHelp, std::nullopt, [this] { return open_plan(file_); });
    run.add_option("PLAN", file_, "The JSON file of the plan")->required();
    outputs_.add_sarif(run);
    flags_.add_explaining(run);

    add_measuring(kBandwidthHelp, Task::bandwidth, [this] { return bandwidth_plan(); })
        .add_option("--tests", names_, "The tests to run, such as h2d-pinned,d2d (default: all)")
        ->type_name("A,B");
    add_measuring(kCalibrateHelp, Task::calibration,
                  [] { return Plan{.task = Task::calibration}; });
  }

  void add_pitfall_command() {
    CLI::App& command = add_command(kPitfallHelp, [this] { return measure(pitfall_plan()); });
    add_via_flag(command, launchers_);
    command
        .add_option("NAME", names_, "A pitfall such as blamed-copy (see the list command), or all")
        ->required();
    add_value_flag(command, "--set", settings_, "NAME=VALUE",
                   "Change a parameter of the experiment, as in iterations=500");
    flags_.add_device(command);
    outputs_.add_for_runs(command);
  }

  Plan pitfall_plan() const {
    Parameters parameters;
    for (const std::string& setting : settings_) {
      const std::vector<std::string_view> parts = split(setting, '=');
      if (parts.size() != 2)
        throw InputError("set: expected NAME=VALUE, and found " + in_quotes(setting) + ".");
      parameters[std::string(parts[0])] =
          static_cast<double>(parse_sizes(parts[1], parts[0]).back());
    }
    Plan plan{.task = Task::pitfalls};
    for (const WorkloadChoice& named : named_workloads("pitfalls", names_)) {
      plan.pitfalls.push_back({named.name, parameters});
    }
    return plan;
  }

  static std::vector<WorkloadChoice> named_workloads(const char* field,
                                                     const std::vector<std::string>& lists) {
    std::vector<WorkloadChoice> workloads;
    for (const std::string& names : lists) {
      for (const std::string& name : name_list(field, names)) workloads.push_back({name, ""});
    }
    return workloads;
  }

  Plan sweep_plan() const {
    std::vector<std::string> files;
    std::vector<std::string> built_in;
    for (const std::string& name : names_)
      (is_kernel_file(name) ? files : built_in).push_back(name);
    return {.workloads = named_workloads("workloads", built_in),
            .kernels = kernel_flags_.choices(files)};
  }

  Plan bandwidth_plan() const {
    Plan plan = default_plan(Task::bandwidth);
    plan.workloads = named_workloads("tests", names_);
    std::vector<WorkloadInfo> tests;
    for (const Workload* test : backend_.catalogue().bandwidth_tests())
      tests.push_back(test->info());
    for (const WorkloadChoice& choice : plan.workloads) find_named(tests, "tests", choice.name);
    return plan;
  }

  Backend& backend_;
  CLI::App app_{"Times CUDA work correctly, and shows where a naive host timer is wrong.",
                "syncscope-cli"};
  std::vector<std::string> command_names_;
  std::function<int()> action_;
  PlanFlags flags_;
  KernelFlags kernel_flags_;
  Outputs outputs_;
  std::vector<std::string> names_;
  std::vector<std::string> settings_;
  std::string file_;  ///< Of the plan; empty for any command but run.
  CompareRequest comparing_;
  AuditPlan audit_;
  std::vector<std::string> launchers_;
  ImportOptions import_;
};

}  // namespace

Plan timeline_plan(const Run& run) {
  Plan plan = run.start.plan;
  if (plan.job().picks_workloads) {
    std::map<std::string, std::set<std::string>> sizes;
    for (const Point& point : run.points) {
      if (point.summary) sizes[point.workload].insert(std::to_string(point.size()));
    }
    plan.workloads.clear();
    for (const auto& [name, its] : sizes)
      plan.workloads.push_back({name, join({its.begin(), its.end()}, ",")});
  }
  plan.task = Task::timeline;
  plan.explains = false;
  plan.reads_counters = true;
  plan.device = run.start.device.id;
  return plan;
}

}  // namespace syncscope

int main(int argc, char** argv) {
  return syncscope::run_program(argc, argv, [&](syncscope::Backend& backend) {
    return syncscope::CommandLine(backend).run(argc, argv);
  });
}
