#include "ui/panels/findings_panel.h"

#include <QScrollBar>
#include <QTimer>
#include <algorithm>
#include <memory>

#include "core/model/format.h"
#include "core/report/report.h"
#include "ui/panels/controls.h"
#include "ui/panels/finding_line.h"
#include "ui/text.h"

namespace syncscope {
namespace {

QLabel* selectable_label(const std::string& text, const char* role = nullptr) {
  QLabel* const label = make_label(with_units_bound(text), role);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  return label;
}

/// Its numbers, its cause and its remedy.
QWidget* make_finding_details(const Finding& finding) {
  const FindingText text = text_of(finding);
  auto* const details = new QWidget;
  details->setObjectName("finding-details");
  QVBoxLayout* const lines = make_column(details, 0, 5);
  lines->setContentsMargins(6, 4, 2, 10);
  lines->addWidget(selectable_label(join(text.observations, "\n")));
  if (!text.parts.empty()) {
    QToolButton* const each =
        make_link("each", qt_text("Show all " + format_plural(text.parts.size(), "case")),
                  "Show what was found in each case, and its own cause and fix if they differ.");
    lines->addWidget(each);
    QObject::connect(each, &QToolButton::clicked, details, [lines, each, parts = text.parts] {
      lines->insertWidget(lines->indexOf(each), selectable_label(join(parts, "\n\n")));
      each->hide();
    });
  }
  for (const std::string& advice : text.advice())
    lines->addWidget(selectable_label(advice, "muted"));
  return details;
}

}  // namespace

FindingsPanel::FindingsPanel()
    : lines_(make_column(nullptr, 0, 1)),
      empty_(make_label({}, "muted")),
      footnote_(make_label({}, "muted")) {
  setObjectName("findings");
  empty_->setObjectName("no-findings");
  auto* const content = new QWidget;
  QVBoxLayout* const column = make_column(content, 8, 6);
  QLabel* const title = make_label("Findings", "heading");
  for (QLabel* label : {title, empty_, footnote_}) label->setContentsMargins(4, 0, 4, 0);
  column->addWidget(title);
  column->addWidget(empty_);
  column->addLayout(lines_);
  column->addWidget(footnote_);
  column->addStretch();
  make_column(this, 0, 0)->addWidget(make_scroller(content));
}

void FindingsPanel::add_line(const Finding& finding) {
  auto* const item = new QWidget;
  auto* const line = new FindingLine(finding);
  make_column(item, 0, 0)->addWidget(line);
  lines_->addWidget(item);
  connect(line, &FindingLine::toggled, item, [item, finding](bool is_open) {
    delete item->findChild<QWidget*>("finding-details");
    if (is_open) item->layout()->addWidget(make_finding_details(finding));
  });
  // Queued, since whoever hears of it may replace these lines.
  connect(
      line, &FindingLine::clicked, this,
      [this, finding](bool is_open) {
        if (is_open) Q_EMIT chosen(finding);
      },
      Qt::QueuedConnection);
  line->setChecked(finding.verdict || finding.comes_first);
}

void FindingsPanel::mark(const std::function<bool(const Finding&)>& wanted) {
  const auto found = std::ranges::find_if(shown_, wanted);
  QAbstractButton* const line =
      findChildren<QAbstractButton*>("finding").value(found - shown_.begin());
  if (marked_ && marked_ != line) marked_->setChecked(false);
  marked_ = line;
  if (!line) return;
  line->setChecked(true);
  // Later, since the panel has not changed its size yet.
  QTimer::singleShot(0, line, [line, scroller = findChild<QScrollArea*>()] {
    scroller->verticalScrollBar()->setValue(
        std::min(line->parentWidget()->y() - 4,
                 std::max(scroller->verticalScrollBar()->value(),
                          line->parentWidget()->geometry().bottom() - scroller->height())));
  });
}

QString FindingsPanel::summary() const {
  const auto warnings = std::ranges::count(shown_, Severity::warning, &Finding::severity);
  const auto notes = std::ssize(shown_) - warnings;
  return qt_text(join({warnings > 0 ? format_plural(warnings, "warning") : "",
                       notes > 0 ? format_plural(notes, "note") : ""},
                      ", "));
}

void FindingsPanel::set_footnote(const QString& text) { footnote_->setText(text); }

void FindingsPanel::set_findings(const std::vector<Finding>& findings, const QString& when_empty) {
  empty_->setText(when_empty);
  empty_->setVisible(findings.empty());
  if (findings == shown_) return;
  shown_ = findings;
  while (const std::unique_ptr<QLayoutItem> item{lines_->takeAt(0)}) delete item->widget();
  for (const Finding& finding : findings) add_line(finding);
}

}  // namespace syncscope
