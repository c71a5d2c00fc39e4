#include "core/engine/program_captures.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>

#include "core/findings/make_finding.h"
#include "core/findings/replay_kinds.h"
#include "core/io/capture_file.h"
#include "core/model/format.h"
#include "core/model/kernel_names.h"
#include "core/model/names.h"
#include "core/model/words.h"
#include "core/os/cubin_lines.h"
#include "core/trace/libraries.h"

namespace syncscope {
namespace {

namespace fs = std::filesystem;

/// "scale_float" for "scale<float>".
std::string as_file_name(const std::string& text) {
  constexpr std::size_t kLongestName = 80;
  std::string name;
  for (const char c : text) {
    const bool is_plain = (is_word_character(c) && c > '$') || c == '=';
    if (is_plain || (!name.empty() && name.back() != '_')) name += is_plain ? c : '_';
  }
  name.resize(std::min(name.find_last_not_of('_') + 1, kLongestName));
  return name;
}

/// Unless its code has no lines, or they are in a library's headers.
void add_source(SavedCapture& saved) {
  const CaptureFile file(saved.file);
  const std::vector<CubinLine> lines =
      CubinLines(file.read(file.launch().cubin)).at(file.launch().symbol, 0);
  const std::string path = lines.empty() ? "" : lines.back().file;
  if (!is_kernel_file(path) || is_python_file(path) || trace::is_system_header(path)) return;
  saved.source = path;
  saved.line = static_cast<int>(lines.back().line);
}

Finding saved_finding(const KernelTotals& kernel, const SavedCapture& saved,
                      const trace::ChosenCapture& chosen, const std::string& shown) {
  return make_finding(kLaunchSaved, "name"_is(abridged(kernel.name)), "kernel"_is(kernel.name),
                      "file"_is(shown), "size"_is(saved.size), "launch"_is(saved.launch),
                      "time"_is(saved.in_program),
                      "usual_time"_is(only_if(chosen.usual_launch > 0, chosen.usual_time)),
                      "usual_launch"_is(std::to_string(chosen.usual_launch)),
                      "command"_is("`" + join_words({"syncscope-cli", "sweep", shown}) + "`"),
                      "source"_is(saved.source.empty() ? "" : join_words({saved.source})));
}

}  // namespace

void validate_capture(const CaptureChoice& choice) {
  if (choice == CaptureChoice{}) return;
  if (choice.patterns.empty() || std::ranges::count(choice.patterns, "") > 0)
    throw InputError("capture: give a part of a kernel's name, or '*' for all kernels.");
  if ((choice.launch > 0) + (choice.step > 0) + !choice.line.empty() > 1)
    throw InputError(
        "capture: pick the launch by its index, its step or its line, and by one only.");
  if (!choice.grid.empty() && choice.launch + choice.step > 0)
    throw InputError("capture-grid: an index or a step already picks one launch.");
  if (!choice.line.empty() && parse_location(choice.line).line == 0)
    throw InputError("capture-line: expected FILE:LINE, and found " + in_quotes(choice.line) + ".");
  const fs::path folder = choice.folder.empty() ? "." : choice.folder;
  std::error_code error;
  create_directories(folder, error);
  if (error || access(folder.c_str(), W_OK | X_OK) != 0)
    throw InputError(fmt::format("capture-to: cannot write in {}: {}.", folder.string(),
                                 error ? error.message() : std::strerror(errno)));
}

std::vector<trace::TakenCapture> read_captures(const std::filesystem::path& folder,
                                               const trace::Trace& trace) {
  std::vector<trace::TakenCapture> taken;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (!is_capture_file(entry.path().native())) continue;
    trace::TakenCapture one{entry.path()};
    try {
      one.launch = CaptureFile(one.file).launch();
    } catch (const InputError&) {
      continue;  // The program ended while it was being written.
    }
    for (const trace::ProcessTrace& process : trace.processes) {
      const auto found = process.captured.find(one.file.filename());
      if (found == process.captured.end() || !one.launch.refusal.empty()) continue;
      one.process = &process;
      one.work = &process.work[found->second];
    }
    if (!one.work && one.launch.refusal.empty()) one.launch.refusal = "its launch was not recorded";
    taken.push_back(std::move(one));
  }
  std::ranges::sort(taken, {}, [](const trace::TakenCapture& one) { return one.launch.launch; });
  return taken;
}

void annotate_capture(const trace::ChosenCapture& chosen, const KernelTotals& kernel) {
  CapturedLaunch launch = chosen.capture->launch;
  launch.in_program = chosen.in_program->end - chosen.in_program->start;
  if (kernel.other_locations == 0) launch.location = kernel.location;
  rewrite_index(chosen.capture->file, launch);
}

fs::path keep_capture(const trace::ChosenCapture& chosen, const KernelTotals& kernel,
                      const fs::path& folder, const std::string& suffix,
                      std::set<std::string>& names) {
  annotate_capture(chosen, kernel);
  const std::string stem = join({as_file_name(kernel.name), as_file_name(suffix)}, "-");
  std::string name = stem.empty() ? "kernel" : stem;
  for (int use = 2; !names.insert(lower_case(name)).second; ++use)
    name = fmt::format("{}-{}", stem, use);
  fs::path file = folder / (name + kCaptureExtension);
  copy_capture(chosen.capture->file, fs::absolute(file));
  return file;
}

void save_captures(const CaptureChoice& choice, const RecordedRun& run,
                   const std::vector<trace::TakenCapture>& taken, trace::Analysis& analysis) {
  std::ranges::move(trace::unmatched_patterns(analysis.rows, choice.patterns),
                    std::back_inserter(analysis.findings));
  std::set<std::string> names;
  for (trace::ChosenCapture& chosen :
       trace::choose_saved(run.trace, analysis.rows, taken, choice)) {
    KernelTotals& kernel = analysis.report.kernels.at(chosen.row);
    try {
      if (chosen.capture) {
        const fs::path file =
            keep_capture(chosen, kernel, choice.folder, format_coordinates(run.at), names);
        SavedCapture& saved = kernel.capture.emplace(SavedCapture{
            fs::absolute(file).lexically_normal(), Bytes{file_size(file)},
            chosen.capture->launch.launch, chosen.in_program->end - chosen.in_program->start});
        add_source(saved);
        analysis.findings.push_back(saved_finding(kernel, saved, chosen, file));
      }
    } catch (const InputError& error) {
      chosen.refusal = error.what();
      chosen.refusal.pop_back();
    }
    if (!chosen.refusal.empty())
      analysis.findings.push_back(
          make_finding(kLaunchNotSaved, "kernel"_is(kernel.name), "reason"_is(chosen.refusal)));
    analysis.findings.back().subject = kernel.name;
  }
}

}  // namespace syncscope
