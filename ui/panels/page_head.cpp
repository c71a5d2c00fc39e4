#include "ui/panels/page_head.h"

#include <QHBoxLayout>
#include <QPushButton>

#include "core/model/format.h"
#include "ui/panels/controls.h"
#include "ui/panels/key_strip.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {

PageHead::PageHead()
    : coverage_(make_label({}, "muted")),
      alert_(make_headline()),
      headline_(make_headline()),
      subtitle_(make_line("subtitle", "muted")),
      warnings_(make_link("warnings", "Warnings", "Show the findings.")),
      summary_(make_label()),
      cautions_(make_label({}, "warning")),
      strip_(new KeyStrip),
      all_(make_link("whole-ranking", "The whole ranking",
                     "Show the whole ranking, with confidence intervals.")),
      cause_(described(
          new QPushButton, "go-to-cause", "Go to the line",
          "Show the line that the headline names, and a typical instance in the timeline.")) {
  cause_->hide();
  coverage_->setObjectName("coverage-line");
  alert_->setObjectName("alert");
  alert_->setProperty("role", "alert");
  summary_->setObjectName("summary");
  cautions_->setObjectName("cautions");
  QHBoxLayout* const origin = make_row(nullptr, {{subtitle_, 1}, warnings_}, 16);
  QHBoxLayout* const figures = make_row(nullptr, {{strip_, 1}});
  figures->setContentsMargins(0, 3, 0, 1);
  figures->addWidget(all_, 0, Qt::AlignBottom);
  figures->addWidget(cause_, 0, Qt::AlignVCenter);
  QVBoxLayout* const header = make_header({coverage_, alert_, headline_, summary_, cautions_});
  header->insertLayout(header->indexOf(summary_), origin);
  header->addLayout(figures);
  make_column(this, 0, 0)->addLayout(header);
  connect(all_, &QToolButton::clicked, this, &PageHead::ranking_wanted);
  connect(warnings_, &QToolButton::clicked, this, &PageHead::findings_wanted);
  connect(cause_, &QPushButton::clicked, this, &PageHead::cause_wanted);
  show_report({});
}

void PageHead::offer_cause(const std::string& location) {
  cause_->setText("Go to " + fontMetrics().elidedText(as_menu_text(location), Qt::ElideLeft,
                                                      scaled_font(16).pixelSize()));
  cause_->setHidden(location.empty());
}

void PageHead::show_report(const Report& report) {
  show_or_hide(*alert_, report.alert);
  headline_->setText(with_units_bound(report.headline));
  show_or_hide(*subtitle_, report.title);
  subtitle_->setToolTip(as_markup(subtitle_->text()));
  // The key figures say the same in less room.
  show_or_hide(*summary_, report.key_figures.empty() ? report.summary : "");
  strip_->setToolTip(report.summary.empty() ? QString() : as_markup(qt_text(report.summary)));
  std::vector<std::string> cautions = report.cautions;
  const bool has_coverage = leads_with_coverage_ && !cautions.empty();
  show_or_hide(*coverage_, has_coverage ? cautions.back() : "");
  if (has_coverage) cautions.pop_back();
  show_notes(*cautions_, cautions, "⚠ ");
  show_warnings(report.findings);

  strip_->show_figures(report.key_figures, report.leaders);
  all_->setVisible(!report.leaders.notes.empty());
  if (!report.leaders.notes.empty()) all_->setText(qt_text(report.leaders.notes.front()));
  sheet_ = {join({report.alert, report.headline}, " "),
            join({report.title, shortened(report.cautions).toStdString()}, " · ")};
}

void PageHead::show_warnings(const std::vector<Finding>& findings) {
  std::vector<std::string> titles;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::warning) titles.push_back(finding.title);
  }
  QString text;
  if (!titles.empty()) {
    text = "⚠ " + fontMetrics().elidedText(as_menu_text(titles.front()), Qt::ElideRight,
                                           scaled_font(26).pixelSize());
    if (titles.size() > 1)
      text += qt_text(" · " + format_plural(titles.size() - 1, "more warning"));
    warnings_->setToolTip(as_markup(qt_text(join(titles, "\n"))));
  }
  warnings_->setText(text);
  set_lists_warnings(lists_warnings_);
}

void PageHead::set_lists_warnings(bool lists) {
  lists_warnings_ = lists;
  warnings_->setVisible(lists && !warnings_->text().isEmpty());
}

}  // namespace syncscope
