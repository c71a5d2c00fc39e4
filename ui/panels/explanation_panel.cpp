#include "ui/panels/explanation_panel.h"

#include <QHBoxLayout>

#include "core/analysis/diagnosis.h"
#include "core/model/kernel_names.h"
#include "core/report/explanation_figures.h"
#include "ui/charts/chart_view.h"
#include "ui/panels/controls.h"
#include "ui/panels/text_table.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {

ExplanationPanel::ExplanationPanel()
    : title_(make_label()),
      answer_(make_label()),
      chart_(new ChartView),
      evidence_(new TextTable("evidence", "What was measured")) {
  title_->setObjectName("explanation-title");
  title_->setFont(scaled_font(1, true));
  answer_->setObjectName("explanation");
  answer_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  chart_->setObjectName("units");
  auto* const words = new QWidget;
  QVBoxLayout* const column = make_column(words, 10, 4);
  column->addWidget(title_);
  column->addWidget(answer_);
  column->addStretch();
  make_row(this, {{make_scroller(make_surface(words)), 10}, {chart_, 9}, {evidence_, 9}}, 0);
}

void ExplanationPanel::show_explanation(const Run& run, const Explanation& explanation) {
  std::vector<Finding> findings =
      findings_of(explanation, abridged(run.workload(explanation.workload).title));
  title_->setText(qt_text(findings.front().title));
  std::vector<std::string> paragraphs;
  paragraphs.reserve(findings.size() + 2);

  for (const Finding& finding : findings)
    paragraphs.push_back(join(
        {paragraphs.empty() ? "" : finding.title + ".", finding.observation, finding.remedy}, " "));
  if (explanation.probes)
    paragraphs.push_back(fmt::format("Hardware counters are not available: {}. {}",
                                     explanation.no_counters, diagnose(explanation).caveat));
  if (!explanation.no_lines.empty())
    paragraphs.push_back("Source lines are not available: " + explanation.no_lines + ".");
  answer_->setText(qt_text(join(paragraphs, "\n\n")));
  set_role(answer_, nullptr);

  std::vector<Chart> charts = explanation_charts(run, explanation);
  const Table evidence = evidence_table(explanation);
  title_->show();
  chart_->setHidden(charts.empty());
  evidence_->setHidden(evidence.rows.empty());
  if (charts != chart_->contents().charts()) chart_->set_charts(std::move(charts));
  evidence_->show_table(evidence);
}

void ExplanationPanel::show_placeholder(const QString& text) {
  answer_->setText(text);
  set_role(answer_, "muted");
  for (QWidget* part : std::initializer_list<QWidget*>{title_, chart_, evidence_}) part->hide();
}

}  // namespace syncscope
