#include "ui/export.h"

#include <fmt/core.h>

#include "core/io/csv.h"
#include "core/io/files.h"
#include "core/io/html_report.h"
#include "core/io/recording_file.h"
#include "core/model/errors.h"

namespace syncscope {
namespace {

struct ExportSource {
  const Sheet& sheet;
  const Recording& recording;
  QSize picture_size;
};

struct ExportFormat {
  std::string_view name;
  bool is_picture;
  std::string (*content)(const ExportSource&);
};

constexpr std::array<ExportFormat, 6> kExportFormats{{
    {".png", true,
     [](const ExportSource& s) { return sheet_png(s.sheet, s.picture_size).toStdString(); }},
    {".svg", true, [](const ExportSource& s) { return sheet_svg(s.sheet).toStdString(); }},
    {".pdf", true, [](const ExportSource& s) { return sheet_pdf(s.sheet).toStdString(); }},
    {".csv", false, [](const ExportSource& s) { return format_csv(s.recording); }},
    {".syncscope", false, [](const ExportSource& s) { return format_recording(s.recording); }},
    {".html", false,
     [](const ExportSource& s) {
       return format_html_report(
           s.recording, s.sheet.empty() ? "" : sheet_svg(s.sheet).toBase64().toStdString());
     }},
}};

const ExportFormat& format_of(const std::filesystem::path& path) {
  return find_named(kExportFormats, fmt::format("Cannot export {}: its extension", path.string()),
                    lower_case(path.extension().string()));
}

}  // namespace

void require_exportable(const std::filesystem::path& path) {
  format_of(path);
  require_writable(path);
}

void export_file(const std::filesystem::path& path, const Sheet& sheet, const Recording& recording,
                 QSize picture_size) {
  const ExportFormat& format = format_of(path);
  if (format.is_picture ? sheet.empty() : recording.runs.empty()) {
    throw InputError(fmt::format("Cannot export {}: there is no {} yet.", path.string(),
                                 format.is_picture ? "chart" : "result"));
  }
  write_file(path, format.content({sheet, recording, picture_size}));
}

}  // namespace syncscope
