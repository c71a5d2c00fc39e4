#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/analysis/comparison.h"
#include "core/analysis/ranking.h"
#include "core/report/chart_set.h"
#include "core/report/table.h"

namespace syncscope {

/// A brief report stays near two screens.
enum class Detail { brief, full };

/// Tables that belong together. They are only made when they are asked for.
struct Section {
  std::string_view id;     ///< One of those below.
  std::string_view title;  ///< A word or two, as for a tab. Each table has a full title too.
  /// None if the run has nothing for this section. A table may have notes and no rows.
  std::function<std::vector<Table>(Detail)> tables;
};

// A report has only the sections of its job.
inline constexpr std::string_view kRankingSection = "ranking";
inline constexpr std::string_view kChecksSection = "checks";
inline constexpr std::string_view kLoadSection = "load";
inline constexpr std::string_view kPointsSection = "points";
inline constexpr std::string_view kPeersSection = "peers";
inline constexpr std::string_view kLaunchesSection = "launches";
inline constexpr std::string_view kLimitsSection = "limits";
inline constexpr std::string_view kDeviceSection = "device";
inline constexpr std::string_view kTimerErrorsSection = "timer-errors";
inline constexpr std::string_view kTimersSection = "timers";
inline constexpr std::string_view kContentsSection = "contents";
inline constexpr std::string_view kPrintedSection = "printed";
inline constexpr std::string_view kCoverageSection = "coverage";
inline constexpr std::string_view kRacesSection = "races";
inline constexpr std::string_view kRunsSection = "runs";
inline constexpr std::string_view kStepsSection = "steps";
inline constexpr std::string_view kIdleSection = "idle";
inline constexpr std::string_view kTotalsSection = "totals";
inline constexpr std::string_view kTreeSection = "tree";
inline constexpr std::string_view kCallsSection = "calls";
inline constexpr std::string_view kKernelsSection = "kernels";
inline constexpr std::string_view kReplaysSection = "replays";
inline constexpr std::string_view kSyncsSection = "syncs";
inline constexpr std::string_view kChangesSection = "changes";

struct ReportOptions {
  std::string against;            ///< The baseline of a ranking, if it is not the plan's.
  std::string x;                  ///< The axis that curves run along, if it is not the usual one.
  bool is_live = false;           ///< It is still being measured, so it has not ended early.
  bool describes_columns = true;  ///< A caution says how an imported table was read.
};

/// A run, with what its head, its tables and its charts all start from.
struct AnalysedRun {
  const Run& run;
  Ranking ranking;
  std::vector<CurveSet> sets;
  bool is_live = false;
};

/// What there is to say of a run, for the terminal, Markdown, HTML and the window alike. Making one
/// costs a ranking and the curves, but no table or chart. It refers to its run, which must outlive
/// it and stay unchanged while it is used. The texts are listed in the order that they are read.
struct Report {
  std::string title;  ///< Which run it is: "NVIDIA H100 80GB HBM3 · cache hot · 2026-03-14".
  /// The titles of the findings that come first, as sentences: "The outputs differ." It stands
  /// above the headline in the window, where documents have those findings whole.
  std::string alert;
  std::vector<std::string> cautions;  ///< What was not checked, or ended early. None is empty.
  std::string headline;               ///< The answer to the user's question. It is never empty.
  std::string summary;                ///< The key figures as sentences, if they need that.
  std::vector<KeyFigure> key_figures;
  /// The first few of a ranking, in cells that need no headings, in place of key figures. Its note,
  /// if it has one, labels a link to the whole ranking.
  Table leaders;
  /// Wrong results, then warnings, then notes. Those of one kind are next to each other, unless
  /// they are ranked by their gains.
  std::vector<Finding> findings;
  std::vector<Section> sections;
  /// Makes the charts. The choice's x must be that of the options.
  std::function<ChartSet(const ChartChoice&, const std::vector<Overlay>&)> charts;

  // For the window.
  std::string when_no_findings;  ///< Why there are none, for an empty list.
  std::string when_no_charts;
  const Point* featured_point = nullptr;        ///< What the headline is about, if it is a point,
  const Finding* featured_finding = nullptr;    ///< or one of the run's findings.
  std::shared_ptr<const AnalysedRun> analysed;  ///< Null in the report of a comparison.

  /// Null if this job has no such section.
  const Section* section(std::string_view id) const;
  /// The first table of a section in full, or an empty one.
  Table table(std::string_view id) const;
};

Report report_of(const Run& run, const ReportOptions& options = {});

/// It refers to both. Without the candidate, no bar of its chart is anchored to a point.
Report report_of(const Comparison& comparison, const Run* candidate = nullptr);

/// "Add `cudaDeviceSynchronize();` before main.cu:33." Empty where no line is offered.
std::string describe_addition(const Finding& finding);

/// A finding as every report words it.
struct FindingText {
  std::string label;  ///< "warning", or an experiment's "cold-start, reproduced".
  std::string title;
  std::vector<std::string> observations;  ///< One for each source location.
  /// For each subject of a merged finding: what was seen, and its cause and its remedy where they
  /// are not those of the whole. A brief report leaves them out.
  std::vector<std::string> parts;
  std::string cause;                   ///< "Why: ...", or empty.
  std::string remedy;                  ///< "What to do: ...", or empty.
  std::vector<std::string> additions;  ///< "Add `cudaDeviceSynchronize();` before main.cu:33."
  Severity severity = Severity::note;

  /// The cause, the remedy and the additions, less what is empty.
  std::vector<std::string> advice() const;
};
/// For one or more findings of one kind. What they share is said once.
FindingText text_of(std::span<const Finding> findings);
inline FindingText text_of(const Finding& finding) { return text_of({&finding, 1}); }

}  // namespace syncscope
