#include "ui/pages/page.h"

#include "ui/charts/chart_view.h"
#include "ui/panels/controls.h"
#include "ui/panels/findings_panel.h"
#include "ui/panels/page_head.h"
#include "ui/panels/run_list.h"
#include "ui/text.h"

namespace syncscope {

Page::Page(const PageKind& kind, Workbench& workbench)
    : kind_(kind),
      workbench_(workbench),
      head_(new PageHead),
      charts_(new ChartView),
      findings_(new FindingsPanel),
      run_list_(new RunList(kind.task, workbench)) {
  // The page's settings are stored under this name.
  setObjectName(qt_text(name_of(kind.task)));
  charts_->setObjectName("charts");
  connect(run_list_, &RunList::repeat_requested, this, &Page::repeat_requested);
}

void Page::lay_out(Workspace::Parts parts, QWidget* details) {
  parts.head = head_;
  parts.right = make_stack(run_list_, parts.right ? make_stack(parts.right, findings_) : findings_);
  if (details) static_cast<QVBoxLayout*>(parts.right->layout())->addWidget(details, 2);
  make_column(this, 0, 0)->addWidget(workspace_ = new Workspace(parts));
  connect(workspace_, &Workspace::arranged, head_,
          [this] { head_->set_lists_warnings(!workspace_->is_open(Side::right)); });
  connect(head_, &PageHead::findings_wanted, this, [this] { workspace_->hold_open(Side::right); });
}

Report Page::report_on(const HeldRun* held, ReportOptions options) const {
  if (held) {
    options.is_live = workbench_.is_live(*held);
    // A notice does that, with a button to correct it.
    options.describes_columns = false;
    return report_of(held->run, options);
  }
  const PageKind& job = page_kind_of(planned_task());
  return {.title = std::string(job.description),
          .headline = std::string(job.question),
          .charts = [](const ChartChoice&, const std::vector<Overlay>&) { return ChartSet(); },
          .when_no_findings = std::string(job.no_findings),
          .when_no_charts = std::string(job.no_charts)};
}

void Page::show_report(const Report& report, bool claims_room) {
  head_->show_report(report);
  findings_->set_findings(report.findings, qt_text(report.when_no_findings));
  charts_->set_placeholder(qt_text(report.when_no_charts));
  run_list_->refresh();
  const QString findings = findings_->summary();
  workspace_->set_right_title(findings.isEmpty() ? "Runs" : "Runs · " + findings);
  workspace_->set_has_result(claims_room);
}

Recording Page::shown_runs() const {
  const HeldRun* const held = shown_run();
  return held ? Recording{{held->run}} : Recording{};
}

Sheet Page::sheet() const {
  Sheet sheet = head_->sheet();
  sheet.charts = charts_->contents().charts();
  sheet.framing = charts_->framing();
  return sheet;
}

}  // namespace syncscope
