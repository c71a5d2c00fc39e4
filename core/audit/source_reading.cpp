#include "core/audit/source_reading.h"

#include <algorithm>

#include "core/model/names.h"
#include "core/model/source_pieces.h"
#include "core/model/words.h"
#include "core/trace/libraries.h"

namespace syncscope::trace {

const std::vector<std::string>& SourceReading::code_of(const Frame& frame) {
  const auto [known, is_new] = files_.try_emplace(frame.file);
  std::vector<std::string>& lines = known->second;
  const auto text = trace_.sources.find(process_.names[frame.file]);
  if (!is_new || text == trace_.sources.end()) return lines;
  lines.emplace_back();
  for (const SourcePiece& piece : source_pieces(
           text->second, frame.module == 0 ? SourceLanguage::python : SourceLanguage::cpp)) {
    for (const char c : piece.text) {
      if (c == '\n') lines.emplace_back();
      if (c != '\n' && piece.kind == SourcePiece::Kind::code) lines.back() += c;
    }
  }
  return lines;
}

bool SourceReading::waits_by_name(const Frame& start, const Frame& stop) {
  const std::vector<std::string>& lines = code_of(start);
  const std::size_t last =
      std::min<std::size_t>(start.file == stop.file ? stop.line : start.line, lines.size());
  for (std::size_t line = std::max(start.line, 1U); line <= last; ++line) {
    if (has_piece(lines[line - 1], {"block_until_ready", "device_get"})) return true;
  }
  return false;
}

std::string SourceReading::wait_line(const Frame& frame) {
  const std::vector<std::string>& lines = code_of(frame);
  if (frame.module != 0) return lines.empty() ? "" : "cudaDeviceSynchronize();";
  const auto imports = [&](std::string_view opening, std::string_view name) {
    return std::ranges::any_of(lines, [&](const std::string& line) {
      return trimmed(line).starts_with(opening) && mentions(line, {name});
    });
  };
  if (imports("import ", "torch")) return "torch.cuda.synchronize()";
  if (imports("import cupy as", "cp")) return "cp.cuda.Device().synchronize()";
  if (imports("import ", "cupy")) return "cupy.cuda.Device().synchronize()";
  return imports("from numba import", "cuda") ? "cuda.synchronize()" : "";
}

bool has_ignore_comment(const Trace& trace, const Location& location) {
  const auto source = trace.sources.find(location.path);
  if (source == trace.sources.end() || location.line < 1) return false;
  const std::vector<std::string_view> lines = split(source->second, '\n');
  return location.line <= std::ssize(lines) &&
         lower_case(without_spaces(lines.begin()[location.line - 1])).find("syncscope:ignore") !=
             std::string::npos;
}

}  // namespace syncscope::trace
