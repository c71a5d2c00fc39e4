#pragma once

#include "core/report/report.h"
#include "core/report/source_marks.h"
#include "ui/models/save_series.h"

namespace syncscope {

/// Puts a save's verdict in place of the headline of its run's report. With `keeps_headline`, the
/// old one follows it.
void add_save_verdict(Report& report, const JudgedSave& judged, bool keeps_headline);

/// Draws it against the save before, in place of the run's own charts and leaders. The report
/// then refers to `judged`.
void add_save_charts(Report& report, const JudgedSave& judged);

// Of a save that did not compile or start.
Report failed_save_report(const Save& save);
SourceNotes failed_save_notes(const Save& save);

}  // namespace syncscope
