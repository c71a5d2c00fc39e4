#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/io/document.h"
#include "core/model/format.h"
#include "core/model/words.h"

namespace syncscope {

/// Each curve's medians in µs, as in "add tile=8 time: 1024→10 2048→20; …". `name` is left out.
inline std::string readings_in(const Recording& recording, const std::string& name = "t") {
  std::vector<std::pair<std::string, std::string>> curves;
  for (const Run& run : recording.runs) {
    for (const Point& point : run.points) {
      const std::string label = join(
          {recording.runs.size() > 1 ? run.start.device.name : "",
           point.workload == name ? "" : point.workload, format_parameters(point.at), point.timer},
          " ");
      auto curve = std::ranges::find(curves, label, &std::pair<std::string, std::string>::first);
      if (curve == curves.end()) curve = curves.emplace(curve, label, label + ":");
      curve->second += point.has_size() ? fmt::format(" {}→", point.size()) : " ";
      curve->second += point.summary ? fmt::format("{:.6g}", point.summary->median.count())
                                     : name_of(point.status);
    }
  }
  std::string text;
  for (const auto& [label, curve] : curves) text = join({text, curve}, "; ");
  return text;
}

inline std::string readings_of_text(std::string_view text, const ImportOptions& options = {}) {
  return readings_in(std::get<Recording>(parse_document(text, "t", options)));
}

/// Of a file in tests/tables.
inline std::string readings_of_file(const std::filesystem::path& name,
                                    const ImportOptions& options = {}) {
  return readings_in(open_recording(SYNCSCOPE_SOURCE "/tests/tables" / name, options),
                     document_name(name));
}

}  // namespace syncscope
