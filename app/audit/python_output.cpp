// Into a pipe or a file, Python writes its output long after the script printed it. The time of the
// printing tells which measurement a number is, so the text is taken as it enters the buffer.

#include "app/audit/printed_text.h"
#include "app/audit/python_sites.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

PythonObject* write_python_text(PythonObject* original, PythonObject* text) {
  const PythonApi& api = start_python();
  if (const Reference bytes(api, api.utf8_bytes(text)); bytes.get())
    record_buffered_output(
        {api.bytes_text(bytes.get()), static_cast<std::size_t>(api.length(bytes.get()))});
  return api.call_on(original, text, nullptr);
}

}  // namespace

/// Gives a new reference to a function that records its text and passes it to `original`.
extern "C" PythonObject* syncscope_audit_wrap_write(PythonObject* original) {
  constexpr int kTakesOneArgument = 8;
  static constinit PythonMethod method{"write", write_python_text, kTakesOneArgument, nullptr};
  const PythonApi& api = start_python();
  if (api.is_whole && !request().is_profile) return api.new_function(&method, original, nullptr);
  api.hold(original);
  return original;
}

}  // namespace syncscope::recorder
