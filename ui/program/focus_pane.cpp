#include "ui/program/focus_pane.h"

#include <QApplication>
#include <QClipboard>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QRegularExpression>
#include <QToolButton>

#include "ui/panels/controls.h"
#include "ui/program/contents_view.h"
#include "ui/program/histogram.h"
#include "ui/text.h"

namespace syncscope {
namespace {

/// One of them may be the button that was just clicked.
void empty_layout(QLayout& layout) {
  while (const std::unique_ptr<QLayoutItem> item{layout.takeAt(0)}) {
    item->widget()->hide();
    item->widget()->setObjectName({});
    item->widget()->deleteLater();
  }
}

/// A C++ name has hardly any spaces, so it may also break after its punctuation.
QString breakable(const std::string& text) {
  static const QRegularExpression punctuation("(::|[<(_.,/])");
  return qt_text(text).replace(punctuation, "\\1\u200B");
}

QGridLayout* make_facts() {
  auto* const grid = new QGridLayout;
  grid->setHorizontalSpacing(10);
  grid->setVerticalSpacing(2);
  grid->setColumnStretch(1, 1);
  grid->setColumnMinimumWidth(0, scaled_font(6.4).pixelSize());
  return grid;
}

void show_facts(QGridLayout& grid, const Properties& facts) {
  empty_layout(grid);
  for (int row = 0; const auto& [name, value] : facts) {
    QLabel* const heading = make_label(qt_text(name), "muted");
    heading->setWordWrap(false);
    heading->setMinimumWidth(0);
    constexpr qsizetype kMostLetters = 64;
    const bool is_code = name == "Module" || name == "Operator" || name == "Range";
    const QString text = is_code ? breakable(value) : with_units_bound(value);
    const bool is_cut = !is_code && name != "Why" && text.size() > kMostLetters;
    QLabel* const label = make_label(is_cut ? text.left(kMostLetters) + "…" : text);
    if (is_cut) label->setToolTip(as_markup(text));
    label->setObjectName("fact-" + qt_text(name));
    grid.addWidget(heading, row, 0, Qt::AlignTop);
    grid.addWidget(label, row++, 1);
  }
}

QToolButton* make_pane_button(const QString& id, const QString& name, const QString& tip) {
  auto* const button = described(new QToolButton, id, name, tip);
  button->setProperty("role", "fold");
  button->setFixedSize(22, 20);
  return button;
}

}  // namespace

FocusPane::FocusPane(ProgramSelection& selection)
    : selection_(selection),
      title_(make_line("focus-title")),
      previous_(make_pane_button("previous-span", "Previous",
                                 "Go to the previous one in the timeline (Shift+F3).")),
      next_(make_pane_button("next-span", "Next", "Go to the next one in the timeline (F3).")),
      explain_(described(new QPushButton("Explain"), "explain-kernel", "Explain",
                         "Show what limits this kernel. If that is not known yet, the program runs "
                         "again, and a launch is replayed alone.")),
      capture_(described(new QPushButton("Capture and edit"), "capture-and-edit",
                         "Capture and edit",
                         "Run the program again, and save a launch of this kernel with its data. "
                         "Each save of the kernel's file is then checked and timed on it.")),
      times_(make_facts()),
      contents_(new ContentsView),
      histogram_(new Histogram),
      kernel_(new QWidget),
      kernel_heading_(make_label({}, "heading")),
      full_name_(make_label({}, "muted")),
      launch_(make_facts()),
      stack_heading_(make_label({}, "heading")),
      stack_(make_column(nullptr, 0, 2)) {
  setObjectName("focus");
  title_->setFont(scaled_font(1, true));
  previous_->setArrowType(Qt::LeftArrow);
  previous_->setShortcut(Qt::SHIFT | Qt::Key_F3);
  next_->setArrowType(Qt::RightArrow);
  next_->setShortcut(Qt::Key_F3);
  QToolButton* const close = make_pane_button("close-focus", "Deselect", "Select nothing.");
  close->setText("×");
  auto* const header = new QFrame;
  header->setObjectName("focus-header");
  make_row(header, {{title_, 1}, previous_, next_, close}, 0)->setContentsMargins(12, 7, 6, 2);
  QVBoxLayout* const column = make_column(this, 0, 0);
  column->addWidget(header);
  column->addWidget(make_scroller(make_body()), 1);

  connect(previous_, &QToolButton::clicked, this, [this] { selection_.select_neighbour(false); });
  connect(next_, &QToolButton::clicked, this, [this] { selection_.select_neighbour(true); });
  connect(close, &QToolButton::clicked, this, [this] { selection_.select(std::nullopt); });
  for (const auto& [button, signal] : {std::pair{explain_, &FocusPane::explain_requested},
                                       {capture_, &FocusPane::capture_requested}}) {
    connect(button, &QPushButton::clicked, this, [this, wanted = signal] {
      if (const std::optional<KernelTotals> kernel = selection_.focus().value_or(Focus()).kernel)
        Q_EMIT(this->*wanted)(*kernel);
    });
  }
  connect(&selection, &ProgramSelection::focus_changed, this, &FocusPane::refresh);
  hide();
}

QWidget* FocusPane::make_body() {
  QToolButton* const copy = make_link("copy-name", "Copy name", "Copy the kernel's full name.");
  connect(copy, &QToolButton::clicked, this, [this] {
    QApplication::clipboard()->setText(
        qt_text(selection_.focus().value_or(Focus()).kernel.value_or(KernelTotals()).full_name));
  });
  full_name_->setObjectName("full-name");
  full_name_->setFont(scaled_font(0.88));
  QVBoxLayout* const kernel = make_column(kernel_, 0, 5);
  kernel->addLayout(make_row(nullptr, {{kernel_heading_, 1}, copy}));
  kernel->addLayout(launch_);
  kernel->addWidget(full_name_);

  auto* const body = new QWidget;
  QVBoxLayout* const column = make_column(body, 0, 8);
  column->setContentsMargins(12, 2, 12, 10);
  column->addLayout(make_row(nullptr, {{explain_, 2}, {capture_, 3}}, 6));
  column->addLayout(times_);
  column->addWidget(contents_);
  QVBoxLayout* const stack = make_column(nullptr, 0, 2);
  stack->addWidget(stack_heading_);
  stack->addLayout(stack_);
  column->addLayout(stack);
  column->addWidget(histogram_);
  column->addWidget(kernel_);
  column->addStretch();
  return body;
}

void FocusPane::set_can_run(bool can_run) {
  can_run_ = can_run;
  refresh();
}

void FocusPane::show_stack(const FocusDetails& details) {
  constexpr std::size_t kMostCallers = 12;
  empty_layout(*stack_);
  show_or_hide(*stack_heading_, details.stack.empty()      ? ""
                                : details.stack.size() > 1 ? "Stack"
                                                           : "Source location");
  for (const auto& [name, location] :
       std::span(details.stack).first(std::min(details.stack.size(), kMostCallers))) {
    QToolButton* const link = make_link(
        "caller", fontMetrics().elidedText(as_menu_text(name), Qt::ElideLeft, width() - 44),
        qt_text(name + "\nShow this line."));
    link->setEnabled(location.line > 0);
    connect(link, &QToolButton::clicked, this,
            [this, line = location] { Q_EMIT line_wanted(line); });
    stack_->addWidget(link);
  }
}

void FocusPane::show_kernel(const Focus& focus, const FocusDetails& details) {
  constexpr qsizetype kMostLetters = 600;
  for (QWidget* part : std::array<QWidget*, 3>{kernel_, explain_, capture_})
    part->setVisible(focus.kernel.has_value());
  if (!focus.kernel) return;
  const Run& run = selection_.run();
  kernel_heading_->setText(details.has_several_kernels ? "Its longest kernel" : "Kernel");
  show_facts(*launch_, details.launch);
  const QString name = breakable(details.full_name);
  full_name_->setText(name.size() > kMostLetters ? name.left(kMostLetters) + "…" : name);
  const bool can_run = can_run_ && !run.is_imported();
  explain_->setEnabled(can_run || explanation_of_kernel(run, *focus.kernel));
  capture_->setEnabled(can_run);
}

void FocusPane::refresh() {
  const std::optional<Focus>& focus = selection_.focus();
  setVisible(focus.has_value());
  if (!focus) return;
  FocusDetails details = describe_focus(selection_.shown(), selection_.index(), *focus);
  if (const SyncCost* const wait = selection_.judged_wait()) {
    details.times.emplace_back("Verdict", name_of(wait->verdict.value_or(WaitVerdict::unknown)));
    details.times.emplace_back("Why", wait->reason);
  }
  title_->setText(qt_text(focus->title));
  title_->setToolTip(as_markup(title_->text()));
  for (QToolButton* button : {previous_, next_})
    button->setEnabled(focus->span && focus->spans.size() > 1);
  show_facts(*times_, details.times);
  contents_->show_timers(details.timers);
  std::vector<Duration> times;
  times.reserve(selection_.instances().size());
  for (const trace::FoundSpan& span : selection_.instances()) times.emplace_back(span.length());
  histogram_->show_times(
      std::move(times), focus->span ? std::optional<Duration>(focus->span->length()) : std::nullopt,
      focus->spans.parts().size() > trace::kMostSampledBlocks);
  show_stack(details);
  show_kernel(*focus, details);
}

}  // namespace syncscope
