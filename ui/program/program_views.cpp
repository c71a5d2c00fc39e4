#include "ui/program/program_views.h"

#include <QStackedWidget>
#include <QToolButton>
#include <algorithm>

#include "ui/charts/chart_view.h"
#include "ui/charts/flame_graph.h"
#include "ui/charts/step_strip.h"
#include "ui/panels/controls.h"
#include "ui/panels/explain_view.h"
#include "ui/panels/timeline_panel.h"
#include "ui/text.h"

namespace syncscope {
namespace {

class TimelineKey : public QWidget {
 public:
  explicit TimelineKey(const TimelineView& view) : view_(view) {}

 protected:
  void paintEvent(QPaintEvent*) override {
    QPainter painter(this);
    painter.setFont(scaled_font(0.88));
    if (view_.rows() && view_.isVisible())
      paint_timeline_key(painter, *view_.rows(), current_theme(), rect());
  }

 private:
  const TimelineView& view_;
};

}  // namespace

ProgramViews::ProgramViews(ProgramSelection& selection, ChartView* charts, QWidget* settings)
    : selection_(selection),
      strip_(new StepStrip),
      timeline_(new TimelinePanel),
      flame_(new FlameGraph),
      charts_(charts),
      explanation_(new ExplainView),
      settings_(settings),
      stack_(new QStackedWidget),
      clear_(make_link("clear-selection", "Clear the selection",
                       "Show the steady steps again, with nothing selected.")) {
  for (QWidget* view : std::initializer_list<QWidget*>{timeline_, flame_, charts_, explanation_})
    stack_->addWidget(view);
  // Or the tallest would set the least height of them all.
  stack_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  timeline_->view().set_has_header(false);
  QVBoxLayout* const column = make_column(this, 0, 0);
  column->addWidget(choice_row_ = make_choices());
  column->addWidget(strip_);
  column->addWidget(settings_);
  column->addWidget(stack_, 1);
  connect_timeline();
  connect(strip_, &StepStrip::chosen, this, [this](StepRange steps) {
    frame_steps(steps);
    selection_.select_stretch(trace::stretch_of_steps(*selection_.index(), steps));
  });
  connect(clear_, &QToolButton::clicked, &selection, &ProgramSelection::clear);
  connect(&selection, &ProgramSelection::stretch_changed, this, &ProgramViews::follow_stretch);
  connect(&selection, &ProgramSelection::focus_changed, this, &ProgramViews::follow_focus);
  offer_controls();
}

QWidget* ProgramViews::make_choices() {
  choices_ = {
      make_choice("audit-timeline", "Timeline",
                  "Show the CUDA calls and the GPU's work over time."),
      make_choice("view-flame-graph", "Flame graph",
                  "Show the tree with each branch as wide as its time."),
      make_choice("audit-curves", "Charts",
                  "Show an audit's timers against the true time, or a profile's longest kernels."),
      make_choice("view-explanation", "Explain", "Show what limits the selected kernel."),
      make_choice("view-comparison", "Compare",
                  "Show what this profile gains and loses against the pinned baseline.")};
  auto* const choices = new QWidget;
  QHBoxLayout* const row = make_row(choices, {}, 2);
  row->setContentsMargins(12, 2, 16, 0);
  for (int index = 0; QToolButton* const choice : choices_) {
    choice->setAutoExclusive(true);
    row->addWidget(choice);
    connect(choice, &QToolButton::clicked, this,
            [this, view = static_cast<ProgramView>(index++)] { turn_to(view); });
  }
  choices_[0]->setChecked(true);
  row->addSpacing(12);
  row->addWidget(clear_);
  row->addWidget(key_ = new TimelineKey(timeline_->view()), 1);
  return choices;
}

void ProgramViews::connect_timeline() {
  TimelineView* const view = &timeline_->view();
  connect(view, &TimelineView::moved, this, [this] { has_moved_ = true; });
  connect(view, &TimelineView::range_changed, this,
          [this, view] { strip_->set_view(view->range()); });
  connect(view, &TimelineView::nothing_chosen, &selection_, &ProgramSelection::clear);
  connect(view, &TimelineView::range_chosen, this, [this](Range range) {
    selection_.select_stretch(
        trace::Stretch{{time_of_position(range.low), time_of_position(range.high)}});
  });
  connect(view, &TimelineView::race_chosen, this,
          [this, view](const MissingEdge& race) { selection_.select_race(race, view); });
  connect(view, &TimelineView::span_chosen, this, [this, view](const trace::FoundSpan& span) {
    const trace::TimelineIndex& index = *selection_.index();
    const SpanLabel& label = index.label_of(span);
    const std::size_t step = index.steps().first_after(span.end - trace::Time{1});
    if (label.kind == SpanKind::step && index.timeline().lanes[label.lane].loop == 0 &&
        step < index.steps().size())
      return selection_.select_stretch(trace::stretch_of_steps(index, {step, step + 1}));
    if (label.kind == SpanKind::step)
      return selection_.select_stretch(trace::Stretch{{span.start, span.end}});
    selection_.select(selection_.maker().on_span(span), view);
  });
}

void ProgramViews::frame_steps(StepRange positions) {
  const Range time = range_of(trace::stretch_of_steps(*selection_.index(), positions).time);
  timeline_->view().show_range(time.zoomed(0.94, (time.low + time.high) / 2));
}

/// A whole run is a blur, so a loop opens on a typical step or two. A live one shows its latest.
void ProgramViews::frame_run(bool is_live) {
  constexpr std::size_t kLiveSteps = 4;
  const std::size_t count = selection_.index()->steps().size();
  const std::optional<std::size_t> typical = selection_.typical_step();
  if (!typical) return timeline_->view().show_range(selection_.rows()->whole());
  frame_steps(is_live ? StepRange{count - std::min(count, kLiveSteps), count}
                      : StepRange{*typical, *typical + 2});
}

void ProgramViews::show_run(ProgramSelection::Change change, bool is_live,
                            const QString& placeholder) {
  is_live_ = is_live;
  TimelineView& view = timeline_->view();
  view.set_placeholder(selection_.error().empty() ? placeholder : qt_text(selection_.error()));
  has_moved_ = has_moved_ && change != ProgramSelection::Change::other_run;
  if (view.rows() != selection_.rows().get()) {
    view.set_rows(selection_.rows(), change != ProgramSelection::Change::other_run);
    strip_->set_rows(selection_.rows());
    strip_->set_view(view.range());
    if (selection_.rows() && !has_moved_ && !selection_.stretch()) frame_run(is_live);
    key_->update();
  }
  follow_stretch();
}

void ProgramViews::follow_stretch() {
  const std::optional<trace::Stretch>& stretch = selection_.stretch();
  strip_->mark(stretch ? stretch->steps : std::nullopt);
  timeline_->view().mark_range(stretch ? std::optional(range_of(stretch->time)) : std::nullopt);
  follow_focus(&timeline_->view());
}

void ProgramViews::follow_focus(const QObject* source) {
  TimelineView& view = timeline_->view();
  const std::optional<Focus>& focus = selection_.focus();
  view.set_matches(focus && !focus->spans.empty() ? std::optional(focus->spans) : std::nullopt);
  view.mark_span(focus ? focus->span : std::nullopt);
  const std::optional<MissingEdge> race = selection_.edge();
  view.mark_race(race);
  offer_controls();
  if (race && source != &view) view.show_race(*race);
  if (!focus || !focus->span || source == &view) return;
  const trace::FoundSpan& span = *focus->span;
  const SpanLabel& label = selection_.index()->label_of(span);
  if (label.kind != SpanKind::timer) return view.reveal_span(span);
  // The work that a timer missed is the point of it.
  const std::vector<AuditedTimer> timers = selection_.run().audit.value_or(AuditReport()).timers;
  const auto timer = std::find_if(timers.rbegin(), timers.rend(), [&](const AuditedTimer& one) {
    return one.location.text == focus->location.text;
  });
  view.show_span(span, timer != timers.rend() ? timer->truth.value_or(Duration{}) : Duration{});
}

void ProgramViews::offer(ProgramView view, bool is_offered) {
  choices_.at(static_cast<std::size_t>(view))->setVisible(is_offered);
  if (!is_offered && view_ == view) turn_to(ProgramView::timeline);
  offer_controls();
}

void ProgramViews::turn_to(ProgramView view) {
  choices_.at(static_cast<std::size_t>(view))->setChecked(true);
  if (std::exchange(view_, view) == view) return;
  stack_->setCurrentIndex(
      static_cast<int>(view == ProgramView::comparison ? ProgramView::charts : view));
  key_->update();
  offer_controls();
  Q_EMIT view_changed();
}

void ProgramViews::offer_controls() {
  const bool follows_steps = view_ != ProgramView::explanation && view_ != ProgramView::comparison;
  strip_->setVisible(follows_steps && strip_->has_steps());
  settings_->setVisible(view_ == ProgramView::comparison);
  clear_->setText(is_live_ ? "Paused at the selection. Follow again" : "Clear the selection");
  clear_->setVisible(follows_steps && !selection_.is_empty());
  choice_row_->setVisible(selection_.rows() || !std::all_of(choices_.begin() + 1, choices_.end(),
                                                            std::mem_fn(&QWidget::isHidden)));
}

void ProgramViews::add_to(Sheet& sheet) const {
  strip_->add_to(sheet);
  if (view_ == ProgramView::timeline) timeline_->view().add_to(sheet);
  if (view_ == ProgramView::flame_graph) flame_->add_to(sheet);
  if (view_ == ProgramView::explanation) explanation_->add_to(sheet);
}

}  // namespace syncscope
