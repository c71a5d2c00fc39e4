// The driver calls InitializeInjection as it starts, in the library that CUDA_INJECTION64_PATH
// names.

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "app/audit/call_sites.h"
#include "app/audit/python_sites.h"
#include "app/audit/trace_writer.h"

#ifdef SYNCSCOPE_CUPTI_FOLDER
#include "app/audit/cupti_api.h"
#include "core/os/nvidia_files.h"
#endif

namespace syncscope::recorder {
namespace {

#ifdef SYNCSCOPE_CUPTI_FOLDER

void* open_cupti() { return open_cupti_library(CUDA_VERSION, SYNCSCOPE_CUPTI_FOLDER); }

/// Says why it could not.
std::string start_tracing() {
  static const CuptiApi api{.library = open_cupti()};
  if (!api.is_whole) {
    return "libcupti was not found. Install the toolkit's CUPTI, or add its folder to "
           "LD_LIBRARY_PATH";
  }
  CUptiResult result = follow_calls(api);
  if (result == CUPTI_SUCCESS) result = follow_work(api);
  if (result == CUPTI_SUCCESS) return {};
  if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
    return "another profiler, such as Nsight, is using CUPTI";
  const char* text = "an unknown error";
  api.result_text(result, &text);
  return std::string("CUPTI failed with ") + text;
}

#else

std::string start_tracing() { return "this SyncScope was built without CUPTI's headers"; }

#endif

/// By the variables of torchrun, Open MPI and other MPIs.
std::string process_name() {
  for (const char* variable : {"RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK"}) {
    if (const char* const rank = std::getenv(variable)) return std::string("rank ") + rank;
  }
  return "process " + std::to_string(getpid());
}

}  // namespace

extern "C" int InitializeInjection() {
  static constinit bool has_started = false;
  const Entry entry;
  if (!entry || has_started) return 1;
  has_started = true;
  const std::int64_t start = now();
  if (start >= request().until) return 1;
  if (!is_preloaded()) write_notice(wire::Notice::not_preloaded);
  if (is_python_running() && !runs_script()) write_notice(wire::Notice::python_unhooked);
  if (const char* const blocking = std::getenv("CUDA_LAUNCH_BLOCKING");
      blocking && std::strtol(blocking, nullptr, 10) != 0)
    write_notice(wire::Notice::launch_blocking);
  if (const std::string problem = start_tracing(); !problem.empty())
    write_notice(wire::Notice::no_tracing, problem);
  // The first search for a site is slow, and would otherwise fall into a timer.
  site_of(SYNCSCOPE_CALLER);
  const std::uint32_t name = write_name("start of the audit");
  write_packed(wire::Call{wire::CallKind::audit, name, start, now()});
  write_notice(wire::Notice::process, process_name());
  ++this_thread().calls;
  announce(wire::Milestone::started);
  return 1;
}

}  // namespace syncscope::recorder
