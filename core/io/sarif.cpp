#include "core/io/sarif.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "core/io/json.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/words.h"
#include "core/report/report.h"
#include "core/report/source_marks.h"

namespace syncscope {
namespace {

std::string uri_of(const std::filesystem::path& file) {
  std::error_code ignored;
  const std::filesystem::path whole = weakly_canonical(absolute(file, ignored), ignored);
  const std::filesystem::path within =
      whole.lexically_relative(std::filesystem::current_path(ignored));
  const bool is_within = !within.empty() && *within.begin() != "..";
  std::string uri = is_within ? "" : "file://";
  for (const char c : (is_within ? within : whole).native()) {
    const bool is_plain = std::isalnum(static_cast<unsigned char>(c)) != 0 ||
                          std::string_view("/-._~").find(c) != std::string_view::npos;
    uri += is_plain && c > 0 ? std::string(1, c)
                             : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

/// Square brackets would make a link.
Json sarif_message(const std::string& text) {
  return {{"text", replaced_everywhere(replaced_everywhere(text, "[", "\\["), "]", "\\]")}};
}

/// The script or the program that the command names, by preference one in the current folder.
std::string program_uri(const AuditPlan& plan) {
  for (const std::string& word : plan.command) {
    const std::filesystem::path file = std::filesystem::path(plan.folder) / word;
    if (std::error_code ignored;
        is_regular_file(file, ignored) && !uri_of(file).starts_with("file:"))
      return uri_of(file);
  }
  return uri_of(plan.command.empty() ? "program" : plan.command.front());
}

/// GitHub refuses a whole file if one result has no physical location, so what has no line is put
/// at the start of the program.
Json sarif_location(const Run& run, const Location& location) {
  const std::optional<SourceMark> line = source_of_location(run, location);
  Json json{{"physicalLocation",
             {{"artifactLocation",
               {{"uri", line ? uri_of(line->file) : program_uri(run.start.plan.audit)}}},
              {"region", {{"startLine", line ? line->line : 1}}}}}};
  if (!line && !location.text.empty())
    json["logicalLocations"] = Json::array({{{"name", location.text}}});
  return json;
}

Json sarif_invocation(const Run& run) {
  Json notifications = Json::array();
  const auto notify = [&](const char* level, const std::string& text) {
    if (!text.empty())
      notifications.push_back({{"level", level}, {"message", sarif_message(text)}});
  };
  notify("error", early_end_sentence(run));
  notify("note", report_of(run).summary);
  return {{"executionSuccessful", run.early_end().empty() && !run.lacks_required_timers()},
          {"toolExecutionNotifications", notifications}};
}

Json sarif_run(const Run& run) {
  Json rules = Json::array();
  Json results = Json::array();
  for (const Finding& finding : run.findings) {
    if (std::ranges::none_of(rules, [&](const Json& rule) { return rule["id"] == finding.id; })) {
      // A rule's texts must not be empty.
      rules.push_back(
          {{"id", finding.id},
           {"shortDescription", sarif_message(finding.title)},
           {"fullDescription",
            sarif_message(finding.cause.empty() ? finding.title : finding.cause)},
           {"help", sarif_message(finding.remedy.empty() ? finding.title : finding.remedy)}});
    }
    results.push_back(
        {{"ruleId", finding.id},
         {"level", finding.is_shortfall() ? "error" : name_of(finding.severity)},
         {"message", sarif_message(join(
                         {finding.observation, finding.remedy, describe_addition(finding)}, " "))},
         {"locations",
          Json::array({sarif_location(run, finding.occurrence.value_or(Occurrence{}).location)})}});
    if (const Location other = finding.occurrence.value_or(Occurrence{}).other_location;
        !other.text.empty()) {
      Json& related = results.back()["relatedLocations"].emplace_back(sarif_location(run, other));
      related["message"] = sarif_message("The earlier access");
    }
  }
  return {{"tool",
           {{"driver", {{"name", "SyncScope"}, {"version", SYNCSCOPE_VERSION}, {"rules", rules}}}}},
          {"invocations", Json::array({sarif_invocation(run)})},
          {"results", results}};
}

}  // namespace

std::string format_sarif(const Recording& recording) {
  Json runs = Json::array();
  for (const Run& run : recording.runs) {
    if (!run.job().runs_program) continue;
    runs.push_back(sarif_run(run));
    // GitHub refuses runs of one tool that share a category.
    if (recording.runs.size() > 1)
      runs.back()["automationDetails"] = {{"id", fmt::format("run-{}/", runs.size())}};
  }
  if (runs.empty())
    throw InputError(
        "SARIF holds the findings of an audit or a profile, and there is no audit or profile "
        "here.");
  return format_json({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                      {"version", "2.1.0"},
                      {"runs", runs}},
                     Layout::indented) +
         "\n";
}

}  // namespace syncscope
