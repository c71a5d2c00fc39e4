#include "ui/panels/explain_view.h"

#include <QHeaderView>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>

#include "core/report/explanation_report.h"
#include "ui/charts/chart_view.h"
#include "ui/models/run_library.h"
#include "ui/panels/controls.h"
#include "ui/panels/meter_list.h"
#include "ui/panels/source_pane.h"
#include "ui/panels/text_table.h"
#include "ui/text.h"

namespace syncscope {

ExplainView::ExplainView()
    : pages_(new QStackedWidget),
      placeholder_(make_label({}, "muted")),
      explain_(described(new QPushButton, "explain", "Explain",
                         "Run it again, and find out what limits its speed.")),
      answer_(make_label()),
      body_(new QBoxLayout(QBoxLayout::TopToBottom)),
      numbers_(new QWidget),
      rule_(new QFrame),
      units_(new MeterList("units", "How busy each unit is")),
      stalls_(new MeterList("stalls", "What the warps spend their cycles waiting for")),
      evidence_(new TextTable("evidence", "What was measured")),
      tabs_(new QTabWidget),
      source_(new SourcePane),
      chart_(new ChartView) {
  setObjectName("explain-view");
  pages_->addWidget(make_placeholder());
  pages_->addWidget(make_result());
  make_column(this, 0, 0)->addWidget(pages_);
  connect(explain_, &QPushButton::clicked, this, &ExplainView::explain_requested);
  connect(source_, &SourcePane::edit_requested, this, &ExplainView::edit_requested);
}

QWidget* ExplainView::make_placeholder() {
  placeholder_->setObjectName("no-explanation");
  placeholder_->setAlignment(Qt::AlignCenter);
  auto* const page = new QWidget;
  QVBoxLayout* const column = make_column(page, 16, 12);
  column->addStretch();
  column->addWidget(placeholder_);
  column->addWidget(explain_, 0, Qt::AlignHCenter);
  column->addStretch();
  return page;
}

QWidget* ExplainView::make_result() {
  answer_->setObjectName("explanation");
  answer_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  answer_->setContentsMargins(16, 4, 16, 2);
  evidence_->setAlternatingRowColors(false);
  evidence_->setSortingEnabled(false);
  evidence_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  evidence_->horizontalHeader()->setFixedHeight(MeterPainter::header_height());
  evidence_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  make_row(numbers_, {{units_, 10}, {stalls_, 11}, {evidence_, 11}}, 20)
      ->setContentsMargins(16, 0, 8, 0);
  chart_->setObjectName("explanation-chart");
  tabs_->setObjectName("explanation-tabs");
  tabs_->addTab(source_, "Source and SASS");
  tabs_->addTab(chart_, {});
  rule_->setProperty("role", "card");
  rule_->setFixedHeight(1);

  auto* const page = new QWidget;
  QVBoxLayout* const column = make_column(page, 0, 4);
  column->addWidget(answer_);
  body_->setSpacing(4);
  body_->addWidget(numbers_, 0, Qt::AlignTop);
  body_->addWidget(rule_);
  body_->addWidget(tabs_, 1);
  column->addLayout(body_, 1);
  return page;
}

void ExplainView::offer_tabs(bool has_source, const QString& chart_title) {
  const bool had_source = tabs_->isTabVisible(0);
  tabs_->setTabText(1, chart_title);
  tabs_->setTabVisible(0, has_source);
  tabs_->setTabVisible(1, !chart_title.isEmpty());
  if (!has_source || !had_source || chart_title.isEmpty())
    tabs_->setCurrentIndex(has_source ? 0 : 1);
  tabs_->tabBar()->setVisible(has_source && !chart_title.isEmpty());
  tabs_->setVisible(has_source || !chart_title.isEmpty());
}

void ExplainView::show_explanation(const HeldRun& held, const Explanation& explanation,
                                   const Explanation* baseline, const std::string& baseline_name) {
  constexpr int kMostTableRows = 14;
  const QString heading = fontMetrics().elidedText(qt_text(baseline_name), Qt::ElideMiddle,
                                                   7 * scaled_font(1).pixelSize());
  const ExplainedBaseline other{baseline, heading.toStdString()};
  picture_ = {join(explanation_answer(held.run, explanation), "\n"), unit_table(explanation, other),
              stall_table(explanation, other), evidence_table(explanation, other)};
  answer_->setText(with_units_bound(picture_.answer));
  units_->show_table(picture_.units);
  stalls_->show_table(picture_.stalls);
  evidence_->show_table(picture_.evidence);
  evidence_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  evidence_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);

  notes_ = explanation_notes(explanation);
  source_->set_run(&held);
  source_->show_notes(notes_, {}, QDateTime::fromString(qt_text(held.run.start.date), Qt::ISODate));
  std::vector<Chart> charts = explanation_charts(held.run, explanation);
  offer_tabs(!source_->is_empty(), charts.empty() ? QString() : qt_text(charts.front().title));
  if (charts != chart_->contents().charts()) chart_->set_charts(std::move(charts));

  // Beside meters and over source, the table scrolls.
  const bool is_crowded = !source_->is_empty() && !picture_.units.rows.empty();
  numbers_->setFixedHeight(
      std::min(MeterPainter{is_crowded ? picture_.units : picture_.evidence}.height(),
               MeterPainter::header_height() + kMostTableRows * MeterPainter::row_height()) +
      2);
  // With no meters, the table stands beside the chart of its experiments.
  const bool has_meters = !picture_.units.rows.empty();
  body_->setDirection(has_meters || !source_->is_empty() ? QBoxLayout::TopToBottom
                                                         : QBoxLayout::LeftToRight);
  numbers_->setMinimumWidth(has_meters ? 0 : (baseline ? 34 : 28) * scaled_font(1).pixelSize());
  rule_->setVisible(has_meters && !tabs_->isHidden());
  numbers_->setHidden(picture_.evidence.rows.empty());
  pages_->setCurrentIndex(1);
}

void ExplainView::show_placeholder(const QString& text, const QString& button, bool is_enabled) {
  placeholder_->setText(text);
  explain_->setText(button);
  explain_->setHidden(button.isEmpty());
  explain_->setEnabled(is_enabled);
  pages_->setCurrentIndex(0);
}

void ExplainView::add_to(Sheet& sheet) const {
  sheet = {sheet.title, sheet.subtitle};
  if (pages_->currentIndex() == 0) return;
  ExplanationPicture picture = picture_;
  if (tabs_->currentWidget() == chart_) {
    sheet.charts = chart_->contents().charts();
  } else {
    picture.choose_code(
        notes_, [this](const std::string& file, int line) { return source_->code_at(file, line); });
  }
  sheet.drawings = {picture.drawing()};
}

}  // namespace syncscope
