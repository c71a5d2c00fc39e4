// Prints a program's trace as the text that tests/audit/traces holds.

#include <cstdio>

#include "core/engine/trace_folder.h"
#include "core/os/process.h"
#include "core/trace/debug_info.h"
#include "core/trace/trace_reader.h"
#include "tests/audit/trace_text.h"

int main(int argc, char** argv) {
  using namespace syncscope;
  const bool is_profile = argc > 1 && std::string_view(argv[1]) == "--profile";
  argc -= is_profile ? 1 : 0;
  argv += is_profile ? 1 : 0;
  if (argc < 2) {
    std::fputs("Usage: syncscope-record-trace [--profile] PROGRAM [ARGS] | FOLDER_OF_TRACE_FILES\n",
               stderr);
    return 2;
  }
  const trace::TraceFolder folder;
  const bool is_recorded = std::filesystem::is_directory(argv[1]);
  if (!is_recorded) {
    Process({argv + 1, argv + argc},
            {.environment =
                 folder.environment(is_profile ? trace::CallSites::many : trace::CallSites::few),
             .attachment = Attachment::output_to_error})
        .finish(std::chrono::minutes(5));
  }
  trace::Trace trace = trace::read_traces(is_recorded ? argv[1] : folder.path());
  trace::add_debug_info(trace);
  std::fputs(trace::format_trace_text(trace).c_str(), stdout);
}
