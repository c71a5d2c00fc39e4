#include "core/engine/main_captures.h"

#include <fmt/format.h>

#include "core/engine/program_captures.h"
#include "core/engine/program_run.h"
#include "core/engine/trace_folder.h"
#include "core/findings/make_finding.h"
#include "core/findings/recording_gap_kinds.h"
#include "core/findings/replay_kinds.h"
#include "core/model/axis.h"
#include "core/model/kernel_names.h"
#include "core/model/names.h"
#include "core/model/symbols.h"
#include "core/os/files.h"
#include "core/profile/profile_analysis.h"
#include "core/sources/cuda_file/compiler.h"
#include "core/trace/debug_info.h"

namespace syncscope {
namespace {

constexpr std::size_t kMostKernelsOfMain = 50;

/// The program runs as its file has it, so the macros and flags that are swept are only its edits'.
KernelSource as_written(KernelSource source) {
  for (auto* texts : {&source.defines, &source.flags})
    std::erase_if(*texts, [](const std::string& text) { return !placeholders_in(text).empty(); });
  return source;
}

Plan profile_of_main(const std::string& file, const std::vector<KernelChoice>& choices) {
  Plan plan{.task = Task::profile};
  for (const KernelChoice& choice : choices) {
    if (choice.from_main && choice.source.file == file)
      plan.audit.capture.patterns.emplace_back(choice.name.empty() ? "*" : bare_name(choice.name));
  }
  return plan;
}

bool is_asked_for(const KernelTotals& kernel, const std::vector<std::string>& patterns) {
  return std::ranges::any_of(patterns, [&](const std::string& name) {
    return name == "*" || is_kernel_named(name, kernel.full_name);
  });
}

}  // namespace

MainCaptures::MainCaptures(Backend& backend, Order& order, const std::stop_token& stop,
                           const Emit& emit) {
  for (const KernelChoice& choice : order.plan.kernels) {
    const std::string& file = choice.source.file;
    if (!choice.from_main || order.captures_of_main.contains(file)) continue;
    if (is_python(choice) || is_capture_file(file))
      throw InputError("from-main: only a .cu file has a main to run.");
    const DeviceInfo device = choose_device(backend.survey(), order.plan.device);
    if (!device.is_gpu) throw InputError("from-main: running the program needs a GPU.");
    if (!folder_) folder_.emplace("main");
    emit(Progress{"Building " + file_name_of(choice)});
    const std::filesystem::path program = folder_->path() / std::filesystem::path(file).stem();
    write_file(program,
               build_program(as_written(choice.source), {device.architecture, order.files, stop}));
    permissions(program, std::filesystem::perms::owner_all);
    emit(Progress{"Running the main of " + file_name_of(choice)});
    Plan profile = profile_of_main(file, order.plan.kernels);
    profile.audit.command = choice.main_arguments;
    profile.audit.command.insert(profile.audit.command.begin(), program);
    order.captures_of_main[file] = capture(choice, profile, stop);
  }
}

std::vector<std::string> MainCaptures::capture(const KernelChoice& choice, const Plan& profile,
                                               const std::stop_token& stop) {
  const trace::TraceFolder traces;
  Process program = start_program(profile.audit, {}, {traces.capturing_environment(profile)});
  std::string printed;
  follow_program(program, Attachment::captured, OutputRelay([&](const Record& record) {
                   const std::string_view text = trimmed(std::get<ProgramOutput>(record).text);
                   if (!text.empty()) printed = text.substr(text.rfind('\n') + 1);
                 }),
                 [&] { return stop.stop_requested(); });
  throw_if_stopped(stop);
  const std::string ending = program.finish();
  trace::Trace trace = traces.read();
  trace::add_debug_info(trace);
  // All its launches can be captured, whatever part of the run it marks.
  for (trace::ProcessTrace& process : trace.processes) process.marked.clear();
  const std::vector<trace::KernelRows::NamedRow> rows = trace::profile_trace(trace).rows;
  const std::vector<trace::TakenCapture> taken = read_captures(traces.path(), trace);

  std::vector<std::string> files;
  std::string refusal;
  for (const trace::ChosenCapture& chosen :
       choose_saved(trace, rows, taken, profile.audit.capture)) {
    const KernelTotals& kernel = rows[chosen.row].tally;
    if (!is_asked_for(kernel, profile.audit.capture.patterns) || files.size() == kMostKernelsOfMain)
      continue;
    if (chosen.capture) {
      files.push_back(keep_capture(chosen, kernel, folder_->path(), {}, names_));
      continue;
    }
    findings.push_back(
        make_finding(kLaunchNotSaved, "kernel"_is(kernel.name), "reason"_is(chosen.refusal)));
    refusal = findings.back().observation;
  }
  if (program.exit_status() != 0)
    findings.push_back(
        make_finding(kProgramEndedBadly, "ending"_is(ending), "status"_is(program.exit_status())));
  if (!files.empty()) return files;
  if (!refusal.empty()) throw InputError(refusal);
  std::vector<std::string> launched;
  launched.reserve(rows.size());
  for (const auto& row : rows) launched.push_back(row.tally.name);
  if (!launched.empty() && program.exit_status() == 0) reject_name("kernel", choice.name, launched);
  throw InputError(fmt::format(
      "from-main: the program {} before it launched {}{}. If it needs arguments, give them with "
      "--main-args.",
      ending, choice.name.empty() ? "a kernel" : choice.name,
      printed.empty() ? "" : ", and last printed " + in_quotes(printed)));
}

}  // namespace syncscope
