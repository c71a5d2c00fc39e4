#include "app/cli/outputs.h"

#include <algorithm>

#include "app/program.h"
#include "core/io/chrome_trace.h"
#include "core/io/csv.h"
#include "core/io/markdown_report.h"
#include "core/io/recording_file.h"
#include "core/io/text_report.h"
#include "core/model/errors.h"
#include "core/os/files.h"
#include "core/report/comparison_table.h"

namespace syncscope {
namespace {

using Delivery = std::pair<std::string, std::function<std::string()>>;

bool deliver(const std::vector<Delivery>& deliveries) {
  bool written = true;
  for (const auto& [path, content] : deliveries) {
    try {
      if (!path.empty()) path == "-" ? print_result(content()) : write_file(path, content());
    } catch (const InputError& error) {
      say(error.what());
      written = false;
    }
  }
  return written;
}

}  // namespace

void Outputs::add_json(CLI::App& command) { command.add_flag("--json", json_, "Print JSON"); }

void Outputs::add_for_comparison(CLI::App& command) {
  command.add_option("--csv", csv_, "Write the points as CSV; - is standard output")
      ->type_name("FILE");
  command.add_option("--markdown", markdown_, "Write the report as Markdown")->type_name("FILE");
  add_json(command);
}

void Outputs::add_for_runs(CLI::App& command) {
  add_for_comparison(command);
  command.add_option("--samples-csv", samples_csv_, "Write every raw sample as CSV")
      ->type_name("FILE");
  command.add_option("--save", save_, "Write a recording, with raw samples")
      ->type_name("FILE.syncscope");
  command.add_flag("--full", full_, "After a ranking, print every table and every finding in full");
}

void Outputs::add_trace(CLI::App& command) {
  command.add_option("--trace", trace_, "Write the timelines as Chrome trace JSON, for Perfetto")
      ->type_name("FILE");
}

bool Outputs::claims_standard_output() const {
  return json_ || std::ranges::count(paths(), "-") > 0;
}

void Outputs::check() const {
  const std::vector<std::string> all = paths();
  if (std::ranges::count(all, "-") + (json_ ? 1 : 0) > 1) {
    throw InputError("Only one of --json and the outputs named - can have standard output.");
  }
  for (const std::string& path : all) {
    if (path.empty() || path == "-") continue;
    if (std::ranges::count(all, path) > 1)
      throw InputError("Two outputs name the same file, " + path + ".");
    require_writable(path);
  }
}

bool Outputs::write(const Recording& recording) const {
  return deliver({{csv_, [&] { return format_csv(recording); }},
                  {samples_csv_, [&] { return format_samples_csv(recording); }},
                  {markdown_, [&] { return format_markdown(recording); }},
                  {trace_, [&] { return format_chrome_trace(recording); }},
                  {save_, [&] { return format_recording(recording); }},
                  {json_ ? "-" : "", [&] { return format_json_report(recording); }},
                  {claims_standard_output() ? "" : "-", [&] {
                     return format_text_report(recording, full_ ? Detail::full : Detail::brief);
                   }}});
}

bool Outputs::write(const Comparison& comparison) const {
  return deliver({{csv_, [&] { return format_csv(comparison); }},
                  {markdown_, [&] { return format_markdown(comparison); }},
                  {json_ ? "-" : "", [&] { return format_json_report(comparison); }},
                  {claims_standard_output() ? "" : "-",
                   [&] { return printable(format_table(comparison_table(comparison))); }}});
}

}  // namespace syncscope
