#include "ui/panels/findings_panel.h"

#include <QFrame>
#include <algorithm>
#include <functional>
#include <memory>

#include "core/model/format.h"
#include "ui/panels/controls.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

QLabel* selectable_label(const std::string& text, const char* role = nullptr) {
  QLabel* const label = make_label(with_units_bound(text), role);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  return label;
}

std::string card_title(const Finding& finding) {
  if (!finding.verdict) return finding.title;
  constexpr std::array kVerdicts{"Reproduced", "Not reproduced", "Not measured here"};
  return kVerdicts.at(static_cast<std::size_t>(*finding.verdict));
}

/// Its title and numbers, and on request the cause and the remedy.
QWidget* make_finding_card(const Finding& finding, bool opened) {
  const bool warns = finding.severity == Severity::warning;
  auto* const card = new QFrame;
  card->setProperty("role", "card");
  card->setAccessibleName(qt_text(name_of(finding.severity) + ": " + finding.title));
  QVBoxLayout* const column = make_column(card, 10, 5);
  QLabel* const title =
      selectable_label((warns ? "⚠ " : "") + card_title(finding), warns ? "warning" : nullptr);
  title->setFont(scaled_font(1, true));
  column->addWidget(title);
  column->addWidget(selectable_label(finding.observation));

  auto* const details = new QWidget;
  QVBoxLayout* const lines = make_column(details, 0, 5);
  std::vector<std::string> parts;
  for (const Finding& part : finding.parts) parts.push_back(part.title + ": " + part.observation);
  if (!parts.empty()) {
    QToolButton* const each =
        make_link("each", qt_text(format_plural(parts.size(), "case") + ", one by one"),
                  "Show what was found of each.");
    lines->addWidget(each);
    QObject::connect(each, &QToolButton::clicked, details, [=] {
      lines->insertWidget(0, selectable_label(join(parts, "\n\n")));
      each->hide();
    });
  }
  lines->addWidget(selectable_label("Why: " + finding.cause, "muted"));
  lines->addWidget(selectable_label("What to do: " + finding.remedy, "muted"));
  column->addWidget(details);
  if (opened) return card;

  details->hide();
  QToolButton* const more =
      make_link("more", "Why, and what to do", "Show the cause and the remedy.");
  column->addWidget(more);
  QObject::connect(more, &QToolButton::clicked, details, &QWidget::show);
  QObject::connect(more, &QToolButton::clicked, more, &QWidget::hide);
  return card;
}

}  // namespace

FindingsPanel::FindingsPanel(const QString& heading, QWidget* parent)
    : QWidget(parent),
      cards_(make_column(nullptr, 0, 8)),
      empty_(make_label({}, "muted")),
      footnote_(make_label({}, "muted")) {
  setObjectName("findings");
  auto* const content = new QWidget;
  QVBoxLayout* const column = make_column(content, 12, 8);
  column->addWidget(make_label(heading, "heading"));
  column->addWidget(empty_);
  column->addLayout(cards_);
  column->addWidget(footnote_);
  column->addStretch();
  make_column(this, 0, 0)->addWidget(make_scroller(content));
}

void FindingsPanel::set_footnote(const QString& text) { footnote_->setText(text); }

void FindingsPanel::set_findings(const std::vector<Finding>& findings, const QString& when_empty) {
  empty_->setText(when_empty);
  empty_->setVisible(findings.empty());
  if (findings == shown_) return;
  shown_ = findings;
  while (const std::unique_ptr<QLayoutItem> item{cards_->takeAt(0)}) delete item->widget();
  std::vector<Finding> warnings_first = findings;
  std::ranges::stable_sort(warnings_first, std::greater{}, &Finding::severity);
  for (const Finding& finding : warnings_first)
    cards_->addWidget(make_finding_card(finding, cards_->count() == 0));
}

}  // namespace syncscope
