#include "ui/panels/timeline_panel.h"

#include <fmt/format.h>

#include <QHBoxLayout>

#include "core/model/format.h"
#include "ui/charts/timeline_overview.h"
#include "ui/panels/controls.h"
#include "ui/text.h"

namespace syncscope {

TimelinePanel::TimelinePanel()
    : view_(new TimelineView),
      overview_(new TimelineOverview(*view_)),
      search_(described(
          new QLineEdit, "span-search", "Search the timeline",
          "Find calls, kernels and timers by name. Press Enter to go to the next match.")),
      count_(make_line("span-count", "muted")),
      readout_(make_line("span-readout")) {
  search_->setPlaceholderText("Find by name");
  search_->setClearButtonEnabled(true);
  search_->setFixedWidth(scaled_font(12).pixelSize());

  auto* const tools = new QWidget;
  QVBoxLayout* const lines = make_column(tools, 0, 3);
  lines->setContentsMargins(16, 0, 16, 4);
  lines->addWidget(overview_);
  QHBoxLayout* const row = make_row(nullptr, {{readout_, 1}, count_, search_}, 8);
  lines->addLayout(row);
  QVBoxLayout* const column = make_column(this, 0, 0);
  column->addWidget(view_, 1);
  column->addWidget(tools);
  tools->hide();

  connect(view_, &TimelineView::readout_changed, this, &TimelinePanel::show_readout);
  connect(view_, &TimelineView::timeline_changed, this, [this, tools] {
    tools->setVisible(view_->rows() != nullptr);
    search();
    show_readout();
  });
  connect(search_, &QLineEdit::textChanged, this, &TimelinePanel::search);
  connect(search_, &QLineEdit::returnPressed, this, &TimelinePanel::show_next_match);
}

void TimelinePanel::search() {
  const std::string text = view_->rows() ? lower_case(search_->text().trimmed().toStdString()) : "";
  const auto has_it = [&](const std::string& name) {
    return lower_case(name).find(text) != std::string::npos;
  };
  matches_ = text.empty() ? trace::SpanSet()
                          : trace::SpanSet(view_->rows()->index(), [&](const SpanLabel& label) {
                              return has_it(label.name) || has_it(label.full_name.value_or("")) ||
                                     has_it(label.location.value_or(Location{}).text);
                            });
  shown_match_.reset();
  view_->set_matches(text.empty() ? std::nullopt : std::optional(matches_), true);
  count_->setText(text.empty() ? QString() : qt_text(format_plural(matches_.size(), "span")));
}

void TimelinePanel::show_next_match() {
  if (matches_.empty()) return;
  const trace::TimelineIndex& index = view_->rows()->index();
  if (shown_match_) shown_match_ = trace::neighbour_of(index, matches_, *shown_match_, true);
  if (!shown_match_)
    shown_match_ = trace::neighbour_of(index, matches_,
                                       {{.start = index.whole().from - trace::Time{1}}}, true);
  if (!shown_match_) return;
  view_->show_span(*shown_match_);
  Q_EMIT view_->span_chosen(trace::FoundSpan(*shown_match_));
}

void TimelinePanel::show_readout() {
  QString text = view_->readout();
  readout_->setToolTip(text.isEmpty() ? text : as_markup(text));
  set_role(readout_, text.isEmpty() ? "muted" : nullptr);
  readout_->setText(text.isEmpty()
                        ? "Click a bar for details, drag to select a range, or Shift+drag to pan."
                        : text.replace('\n', " · "));
}

}  // namespace syncscope
