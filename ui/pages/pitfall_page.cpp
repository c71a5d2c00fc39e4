#include "ui/pages/pitfall_page.h"

#include <fmt/format.h>

#include <QFormLayout>
#include <QListWidget>
#include <QPushButton>
#include <QResizeEvent>
#include <QSpinBox>
#include <QTabWidget>
#include <QTimer>
#include <algorithm>
#include <utility>

#include "core/model/format.h"
#include "ui/charts/chart_view.h"
#include "ui/panels/code_view.h"
#include "ui/panels/controls.h"
#include "ui/panels/page_head.h"
#include "ui/panels/pitfall_item.h"
#include "ui/panels/timeline_panel.h"
#include "ui/text.h"

namespace syncscope {
namespace {

const Finding* finding_of(const Run& run, const Pitfall& pitfall) {
  const auto found = std::ranges::find(run.findings, pitfall.name, &Finding::id);
  return found != run.findings.end() ? &*found : nullptr;
}

std::optional<Verdict> verdict_on(const HeldRun* held, const Pitfall& pitfall) {
  const Finding* const finding = held ? finding_of(held->run, pitfall) : nullptr;
  return finding ? finding->verdict : std::nullopt;
}

bool belongs_to(const Chart& chart, const Pitfall& pitfall) {
  return chart.id.starts_with(pitfall.name + "/");
}

bool has_tried(const Run& run, const Pitfall& pitfall) {
  const std::vector<PitfallChoice>& planned = run.start.plan.pitfalls;
  if (planned.size() == 1 && planned.front().name == pitfall.name) return true;
  const auto is_its = [&](const Chart& chart) { return belongs_to(chart, pitfall); };
  return !planned.empty() && (finding_of(run, pitfall) || std::ranges::any_of(run.charts, is_its));
}

Parameters with_defaults(Parameters given, const Pitfall& pitfall, const DeviceInfo& device) {
  given.merge(default_parameters(pitfall, device));
  return given;
}

Parameters parameters_in(const Run& run, const Pitfall& pitfall) {
  const std::vector<PitfallChoice>& planned = run.start.plan.pitfalls;
  const auto choice = std::ranges::find(planned, pitfall.name, &PitfallChoice::name);
  return with_defaults(choice != planned.end() ? choice->parameters : Parameters(), pitfall,
                       run.start.device);
}

}  // namespace

PitfallPage::PitfallPage(const PageKind& kind, Workbench& workbench)
    : Page(kind, workbench),
      list_(described(new QListWidget, "pitfall-list", "Pitfalls",
                      "Choose the problem that sounds like yours.")),
      wrong_(new CodeView("wrong-code", "The wrong way", "warning")),
      right_(new CodeView("right-code", "The right way", "accent")),
      timeline_(new TimelinePanel) {
  head_->layout()->addWidget(make_code());
  auto* const details = new QTabWidget;
  details->setAccessibleName("Details");
  details->addTab(timeline_, "Timeline");
  lay_out({"Pitfalls", make_list(), charts_, details, make_side(), 240});
  connect(list_, &QListWidget::currentRowChanged, this, &PitfallPage::show_chosen);
  list_->setCurrentRow(0);
}

QWidget* PitfallPage::make_list() {
  list_->setItemDelegate(new PitfallItem(list_));
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
  list_->setResizeMode(QListView::Adjust);
  for (const Pitfall& pitfall : pitfalls()) list_->addItem(qt_text(pitfall.title));
  auto* const all = described(new QPushButton("Run all"), "run-all", "Run all pitfalls",
                              "Run every experiment with its default settings.");
  connect(all, &QPushButton::clicked, this, [this] {
    Q_EMIT run_requested({.task = task(), .device = device_.id, .pitfalls = {{"all", {}}}});
  });
  connect(&workbench_, &Workbench::running_changed, all,
          [this, all] { all->setDisabled(workbench_.is_running()); });
  auto* const panel = new QWidget;
  QVBoxLayout* const column = make_column(panel, 12, 8);
  column->setContentsMargins(12, 2, 12, 12);
  column->addWidget(list_);
  column->addWidget(all);
  return panel;
}

QWidget* PitfallPage::make_code() {
  auto* const both = new QWidget;
  make_row(both, {wrong_, right_});
  QVBoxLayout* const header = make_header({});
  header->setContentsMargins(16, 0, 16, 4);
  show_code_ =
      make_section("code", "The code", "Show or hide the wrong way and the right way.", both);
  header->addWidget(show_code_);
  header->addWidget(both);
  auto* const section = new QWidget;
  section->setLayout(header);
  return section;
}

// In a low window the code would leave the chart a sliver.
void PitfallPage::resizeEvent(QResizeEvent* event) {
  Page::resizeEvent(event);
  constexpr int kHighEnough = 560;
  const bool is_high = height() >= kHighEnough;
  if (is_high != (event->oldSize().height() >= kHighEnough)) show_code_->setChecked(is_high);
  // The rows wrap, so their heights are known only once the list has its width.
  QTimer::singleShot(0, list_, [this] {
    list_->doItemsLayout();
    list_->scrollToItem(list_->currentItem());
  });
}

QWidget* PitfallPage::make_side() {
  auto* const settings = new QWidget;
  QVBoxLayout* const lines = make_column(settings, 12, 8);
  lines->addWidget(make_label("Settings for the next run", "heading"));
  lines->addLayout(parameters_ = new QFormLayout);
  lines->addWidget(used_ = make_label({}, "muted"));
  used_->setObjectName("settings-used");
  lines->setContentsMargins(12, 12, 12, 0);
  return settings;
}

const Pitfall& PitfallPage::chosen() const {
  return pitfalls().at(static_cast<std::size_t>(std::max(list_->currentRow(), 0)));
}

const HeldRun* PitfallPage::run_of(const Pitfall& pitfall) const {
  if (front() && has_tried(front()->run, pitfall)) return front();
  return workbench_.runs().latest([&](const Run& run) { return has_tried(run, pitfall); });
}

void PitfallPage::follow_front() {
  const HeldRun* const held = front();
  if (!held || std::exchange(front_number_, held->number) == held->number ||
      has_tried(held->run, chosen()))
    return;
  const auto first = std::ranges::find_if(
      pitfalls(), [&](const Pitfall& pitfall) { return has_tried(held->run, pitfall); });
  if (first != pitfalls().end() && !workbench_.is_live(*held))
    list_->setCurrentRow(static_cast<int>(first - pitfalls().begin()));
}

void PitfallPage::show_chosen() {
  const Pitfall& pitfall = chosen();
  const QString wrong = qt_text(pitfall.wrong_code);
  const QString right = qt_text(pitfall.right_code);
  const qsizetype lines = std::max(wrong.count('\n'), right.count('\n')) + 1;
  wrong_->set_code(wrong, lines);
  right_->set_code(right, lines);

  while (parameters_->rowCount() > 0) parameters_->removeRow(0);
  const Parameters values = with_defaults(edits_[pitfall.name], pitfall, device_);
  for (const PitfallParameter& parameter : pitfall.parameters) {
    const QString name = qt_text(capitalised(parameter.name));
    auto* const box =
        described(new QSpinBox, qt_text(parameter.name), name, qt_text(parameter.description));
    box->setRange(static_cast<int>(parameter.least), static_cast<int>(parameter.most));
    box->setValue(static_cast<int>(values.at(parameter.name)));
    parameters_->addRow(name, box);
    connect(box, &QSpinBox::valueChanged, this, [this, &pitfall, &parameter](int value) {
      edits_[pitfall.name][parameter.name] = value;
      show_settings_used();
    });
  }
  charts_->reset_zoom();
  refresh();
}

void PitfallPage::show_settings_used() {
  const Pitfall& pitfall = chosen();
  const HeldRun* const held = run_of(pitfall);
  const Parameters next = with_defaults(edits_[pitfall.name], pitfall, device_);
  const Parameters used = held ? parameters_in(held->run, pitfall) : next;
  std::vector<std::string> others;
  for (const PitfallParameter& parameter : pitfall.parameters) {
    if (const double value = used.at(parameter.name); value != next.at(parameter.name))
      others.push_back(fmt::format("{} = {}", parameter.name, value));
  }
  show_or_hide(*used_, others.empty()
                           ? ""
                           : fmt::format("The run shown, on {}, started with {}.",
                                         held->run.start.device.name, format_list(others)));
}

void PitfallPage::set_device(const DeviceInfo& device) {
  device_ = device;
  show_chosen();
}

void PitfallPage::show_plan(const Plan& plan) {
  for (const PitfallChoice& choice : plan.pitfalls) edits_[choice.name] = choice.parameters;
  if (plan.pitfalls.empty()) return;
  const auto first = std::ranges::find(pitfalls(), plan.pitfalls.front().name, &Pitfall::name);
  if (first != pitfalls().end()) list_->setCurrentRow(static_cast<int>(first - pitfalls().begin()));
  show_chosen();
}

Plan PitfallPage::plan() const {
  return {.task = task(),
          .device = device_.id,
          .pitfalls = {{chosen().name, edits_.at(chosen().name)}}};
}

void PitfallPage::show_verdicts() {
  int row = 0;
  for (const Pitfall& pitfall : pitfalls()) {
    const std::optional<Verdict> verdict = verdict_on(run_of(pitfall), pitfall);
    QListWidgetItem* const item = list_->item(row++);
    item->setData(Qt::AccessibleDescriptionRole,
                  qt_text(join({pitfall.name, verdict ? name_of(*verdict) : ""}, " · ")));
    item->setData(PitfallItem::kReproducedRole, verdict == Verdict::reproduced);
  }
}

// A run may hold many experiments, and the page shows its report's part on the chosen one.
void PitfallPage::refresh() {
  follow_front();
  show_verdicts();
  show_settings_used();
  const Pitfall& pitfall = chosen();
  const HeldRun* const held = run_of(pitfall);
  Report report = report_on(held);
  report.headline = pitfall.title;
  report.summary = pitfall.explanation;
  report.key_figures.clear();
  std::erase_if(report.findings, [&](const Finding& one) { return one.id != pitfall.name; });
  if (!held) report.title.clear();
  report.when_no_charts =
      held && workbench_.is_live(*held) && report.findings.empty() ? "Measuring…"
      : pitfall.needs_gpu && !device_.is_gpu
          ? "This experiment needs a GPU. To see results from one, choose Help → Open example."
          : kind_.no_charts;

  std::vector<Chart> charts = report.charts({}, {}).charts;
  std::erase_if(charts, [&](const Chart& chart) { return !belongs_to(chart, pitfall); });
  charts_->set_charts(std::move(charts));
  const Timeline* timeline = nullptr;
  if (held) {
    const auto found = std::ranges::find(held->run.timelines, pitfall.name, &Timeline::id);
    if (found != held->run.timelines.end()) timeline = &*found;
  }
  timeline_->view().set_timeline(timeline);
  workspace().set_has_details(timeline != nullptr);
  show_report(report, false);
}

Sheet PitfallPage::sheet() const {
  Sheet sheet = Page::sheet();
  if (const std::optional<Verdict> verdict = verdict_on(shown_run(), chosen()))
    sheet.subtitle += " · " + name_of(*verdict);
  timeline_->view().add_to(sheet);
  return sheet;
}

}  // namespace syncscope
