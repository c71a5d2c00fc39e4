#include "ui/export.h"

#include <fmt/format.h>

#include <array>

#include "core/io/chrome_trace.h"
#include "core/io/csv.h"
#include "core/io/html_report.h"
#include "core/io/markdown_report.h"
#include "core/io/recording_file.h"
#include "core/io/sarif.h"
#include "core/model/errors.h"
#include "core/os/files.h"
#include "core/report/report.h"

namespace syncscope {
namespace {

struct ExportFormat {
  std::string_view name;
  bool is_picture;
  std::string (*content)(const Publication&);
  OutputKind kind = OutputKind::report;
};

constexpr std::array<ExportFormat, 10> kExportFormats{{
    {".png", true,
     [](const Publication& p) { return sheet_png(p.sheet, p.picture_size).toStdString(); }},
    {".svg", true, [](const Publication& p) { return sheet_svg(p.sheet).toStdString(); }},
    {".pdf", true, [](const Publication& p) { return sheet_pdf(p.sheet).toStdString(); }},
    {".samples.csv", false, [](const Publication& p) { return format_samples_csv(p.recording); }},
    {".csv", false, [](const Publication& p) { return format_csv(p.recording); }},
    {".syncscope", false, [](const Publication& p) { return format_recording(p.recording); },
     OutputKind::recording},
    {".md", false, markdown_of},
    {".trace.json", false, [](const Publication& p) { return format_chrome_trace(p.recording); }},
    {".sarif", false, [](const Publication& p) { return format_sarif(p.recording); },
     OutputKind::sarif},
    {".html", false,
     [](const Publication& p) {
       Sheet sheet = p.sheet;
       // The page has it right above the picture.
       if (!p.recording.runs.empty() && sheet.title == report_of(p.recording.runs.front()).headline)
         sheet.title.clear();
       return format_html_report(p.recording,
                                 sheet.empty() ? "" : sheet_svg(sheet).toBase64().toStdString(),
                                 p.comparison);
     }},
}};

const ExportFormat& format_of(const std::filesystem::path& path) {
  const std::string name = lower_case(path.filename().string());
  for (const ExportFormat& format : kExportFormats) {
    if (name.ends_with(format.name)) return format;
  }
  return find_named(kExportFormats, fmt::format("Cannot export {}: its extension", path.string()),
                    lower_case(path.extension().string()));
}

}  // namespace

void require_exportable(const std::filesystem::path& path) {
  format_of(path);
  require_writable(path);
}

OutputKind output_kind_of(const std::filesystem::path& path) { return format_of(path).kind; }

std::vector<std::string> export_endings() {
  std::vector<std::string> endings;
  endings.reserve(kExportFormats.size());
  for (const ExportFormat& format : kExportFormats) endings.emplace_back(format.name);
  return endings;
}

std::string export_content(const std::filesystem::path& path, const Publication& what) {
  const ExportFormat& format = format_of(path);
  if (format.is_picture ? what.sheet.empty() : what.recording.runs.empty()) {
    throw InputError(fmt::format("Cannot export {}: there is no {} yet.", path.string(),
                                 format.is_picture ? "chart" : "result"));
  }
  return format.content(what);
}

std::string markdown_of(const Publication& what) {
  return (what.comparison ? format_markdown(*what.comparison) + "\n" : "") +
         format_markdown(what.recording);
}

}  // namespace syncscope
