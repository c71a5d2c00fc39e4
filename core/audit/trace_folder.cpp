#include "core/audit/trace_folder.h"

#include <fmt/format.h>

#include <cstdlib>
#include <system_error>

#include "core/audit/trace_format.h"
#include "core/model/format.h"

namespace syncscope::audit {
namespace {

constexpr const char* kLibraryFile = "libsyncscope-audit.so";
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

std::string users_value(const char* name) {
  const char* const value = std::getenv(name);
  return value ? value : "";
}

}  // namespace

TraceFolder::TraceFolder() : library_(find_audit_library()) {
  const std::string chosen = users_value("TMPDIR");
  const std::string parent = chosen.starts_with('/') && suits_a_list(chosen) ? chosen : "/tmp";
  std::string name = parent + "/syncscope-audit-XXXXXX";
  if (!mkdtemp(name.data())) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot make a folder for the trace in " + parent);
  }
  path_ = name;
  // If either fails, the report says which clock reads were not seen.
  std::error_code ignored;
  create_symlink(library_.parent_path() / kHookFile, path_ / "sitecustomize.py", ignored);
  if (suits_a_list(library_)) return;
  create_symlink(library_, path_ / kLibraryFile, ignored);
  library_ = path_ / kLibraryFile;
}

TraceFolder::~TraceFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

std::vector<std::string> TraceFolder::environment() const {
  return {fmt::format("{}={}", wire::kFolderVariable, path_.string()),
          "CUDA_INJECTION64_PATH=" + library_.string(),
          "LD_PRELOAD=" + join({users_value("LD_PRELOAD"), library_}, ":"),
          "PYTHONPATH=" + join({path_, users_value("PYTHONPATH")}, ":"),
          // A program built with AddressSanitizer otherwise refuses to start behind a preload.
          "ASAN_OPTIONS=" + join({"verify_asan_link_order=0", users_value("ASAN_OPTIONS")}, ":")};
}

}  // namespace syncscope::audit
