#include <algorithm>
#include <iterator>
#include <span>

#include "app/cli/commands.h"
#include "app/program.h"
#include "core/analysis/ranking.h"
#include "core/io/document.h"
#include "core/profile/part_of_run.h"
#include "core/report/compare_recordings.h"
#include "core/report/comparison_table.h"

namespace syncscope {
namespace {

std::vector<std::filesystem::path> inputs_among(const std::vector<std::string>& files) {
  std::vector<std::filesystem::path> inputs;
  inputs.reserve(files.size());
  for (const std::string& file : files) inputs.emplace_back(file == "-" ? "/dev/stdin" : file);
  return inputs;
}

}  // namespace

int show_command(const std::vector<std::string>& files, const std::string& against,
                 const AuditPlan& choice, const ImportOptions& options, const Outputs& outputs) {
  const std::optional<TotalsBy> grouping = choice.grouping;
  const bool wants_part = !choice.steps.empty() || choice.delay != 0 || choice.duration;
  if (wants_part && outputs.wants_points())
    throw InputError(
        "--save, --csv and --samples-csv hold a whole run, so they do not combine with --steps, "
        "--delay or --duration.");
  outputs.check(inputs_among(files));
  Recording all;
  for (const std::string& file : files) {
    Recording one = open_recording(file, options);
    std::ranges::move(one.runs, std::back_inserter(all.runs));
  }
  for (Run& run : grouping ? std::span(all.runs) : std::span<Run>()) {
    if (!run.audit || run.audit->profiles.empty())
      throw InputError("by: it needs a profile with a call tree, which " +
                       in_quotes(describe_run(run)) + " is not.");
    run.start.plan.audit.grouping = grouping;
  }
  for (Run& run : wants_part ? std::span(all.runs) : std::span<Run>())
    run = trace::part_of_run(run, choice);
  if (!against.empty()) count_speedups_from(all, against);
  // Otherwise the report has them.
  for (const Run& run : outputs.claims_standard_output() ? std::span(all.runs) : std::span<Run>()) {
    for (const std::string& caution : cautions_of(run)) say(join({run.name, caution}, ": "));
  }
  ResultWriter writer(all.runs, ResultOrigin::converted, say);
  return outputs.write(all, writer);
}

int compare_command(const CompareRequest& request, const ImportOptions& options,
                    const Outputs& outputs) {
  threshold_setting(request.percent);
  outputs.check(inputs_among({request.baseline, request.candidate}));
  const Recording before = open_recording(request.baseline, options);
  const Recording after = open_recording(request.candidate, options);
  for (const Run* run : {&before.runs.front(), &after.runs.front()}) {
    if (!run->start.columns.empty())
      say(join({run->name, describe_columns(run->start.columns)}, ": "));
  }
  const Comparison comparison =
      compare_recordings(before, after, request.percent, request.pairs, request.rules);
  if (outputs.claims_standard_output()) std::ranges::for_each(comparison_alerts(comparison), say);
  if (!outputs.write(comparison)) return kBadInput;
  if (!comparison.has_regression()) return kDone;
  say(verdict_sentence(comparison));
  if (comparison.count_missing() > 0 && !request.rules.allows_missing)
    say("If those points are meant to be missing, add --allow-missing.");
  return kPointFailed;
}

}  // namespace syncscope
