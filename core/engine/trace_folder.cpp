#include "core/engine/trace_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <system_error>

#include "core/io/plan_file.h"
#include "core/model/format.h"
#include "core/os/environment.h"
#include "core/os/files.h"
#include "core/os/parallel.h"
#include "core/os/process.h"

namespace syncscope::trace {
namespace {

constexpr const char* kLibraryFile = "libsyncscope-audit.so";
constexpr const char* kCaptureFile = "libsyncscope-capture.so";
constexpr const char* kHookFile = "syncscope_audit_hook.py";

std::filesystem::path find_audit_library() {
  const auto programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const char* folder : {".", SYNCSCOPE_AUDIT_FROM_BIN, "../lib/syncscope"}) {
    auto path = (programs / folder / kLibraryFile).lexically_normal();
    if (std::error_code ignored; exists(path, ignored)) return path;
  }
  throw std::runtime_error(fmt::format(
      "{} is neither in {} nor in {}. Install SyncScope again.", kLibraryFile, programs.string(),
      (programs / SYNCSCOPE_AUDIT_FROM_BIN).lexically_normal().string()));
}

/// The loader splits its list at these, and has no way to quote them.
bool suits_a_list(const std::string& path) { return path.find_first_of(" :") == path.npos; }

std::string parent_for_traces() {
  const std::string chosen = environment_text("TMPDIR");
  return chosen.starts_with('/') && suits_a_list(chosen) ? chosen : "/tmp";
}

}  // namespace

TraceFolder::TraceFolder()
    : TemporaryFolder("audit", parent_for_traces()), library_(find_audit_library()) {
  const std::filesystem::path pipe = path() / wire::kStartsPipe;
  if (mkfifo(pipe.c_str(), 0600) != 0 ||
      (starts_ = open(pipe.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)) < 0)
    throw std::system_error(errno, std::generic_category(), "cannot write in " + path().string());
  // If either fails, the report says which clock reads were not seen.
  std::error_code ignored;
  create_symlink(library_.parent_path() / kHookFile, path() / "sitecustomize.py", ignored);
  if (suits_a_list(library_)) return;
  create_symlink(library_, path() / kLibraryFile, ignored);
  library_ = path() / kLibraryFile;
}

TraceFolder::~TraceFolder() {
  close(starts_);
  // One thread would take seconds over gigabytes of captures.
  std::vector<std::filesystem::path> files;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(path(), ignored))
    files.push_back(entry.path());
  constexpr std::size_t kFilesForAThread = 32;
  parallel_for(files.size(), std::min(usable_cores(), files.size() / kFilesForAThread),
               [&](std::size_t i, std::size_t) { unlink(files[i].c_str()); });
}

std::size_t TraceFolder::count_of(wire::Milestone milestone) const {
  std::array<char, 4096> bytes{};
  for (ssize_t count = 0; (count = ::read(starts_, bytes.data(), bytes.size())) > 0;)
    milestones_.append(bytes.data(), static_cast<std::size_t>(count));
  return static_cast<std::size_t>(std::ranges::count(milestones_, static_cast<char>(milestone)));
}

bool TraceFolder::is_complete() const {
  const std::size_t finished = count_of(wire::Milestone::finished);
  return finished >= count_of(wire::Milestone::started);
}

Trace TraceFolder::read(std::size_t most_held) const {
  // Counted first, so that a process which starts meanwhile is not missed among the traces.
  const std::size_t starts = count_of(wire::Milestone::started);
  Trace trace = read_traces(path(), most_held);
  trace.cuda_starts = starts;
  return trace;
}

std::vector<std::string> TraceFolder::environment_for(Window part) {
  if (part == Window{}) return {};
  return {fmt::format("{}={}", wire::kFromVariable, std::max(part.from, Time{}).count()),
          fmt::format("{}={}", wire::kUntilVariable, part.to.count())};
}

std::vector<std::string> TraceFolder::environment(CallSites call_sites) const {
  std::vector<std::string> entries{
      fmt::format("{}={}", wire::kFolderVariable, path().string()),
      "CUDA_INJECTION64_PATH=" + library_.string(),
      "LD_PRELOAD=" + join({environment_text("LD_PRELOAD"), library_}, ":"),
      "PYTHONPATH=" + join({path(), environment_text("PYTHONPATH")}, ":"),
      // A program built with AddressSanitizer otherwise refuses to start behind a preload.
      "ASAN_OPTIONS=" + join({"verify_asan_link_order=0", environment_text("ASAN_OPTIONS")}, ":")};
  if (call_sites == CallSites::with_accesses)
    entries.push_back(fmt::format("{}=1", wire::kRacesVariable));
  if (call_sites != CallSites::many) return entries;
  entries.push_back(fmt::format("{}=1", wire::kCallSitesVariable));
  entries.push_back("NVTX_INJECTION64_PATH=" + library_.string());
  return entries;
}

std::vector<std::string> TraceFolder::capturing_environment(const Plan& plan) const {
  write_file(path() / wire::kCapturePlan, format_plan(plan, Layout::one_line));
  std::vector<std::string> entries = environment(CallSites::many);
  entries.push_back(fmt::format("{}={}", wire::kCaptureVariable,
                                find_audit_library().replace_filename(kCaptureFile).string()));
  // JAX and TensorFlow would take most of the memory as one allocation, all of which a launch
  // reaches.
  for (const auto& [name, value] : {std::pair{"XLA_PYTHON_CLIENT_PREALLOCATE", "false"},
                                    {"TF_FORCE_GPU_ALLOW_GROWTH", "true"}}) {
    if (environment_text(name).empty()) entries.push_back(fmt::format("{}={}", name, value));
  }
  return entries;
}

}  // namespace syncscope::trace
