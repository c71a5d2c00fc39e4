#include "ui/program/program_tabs.h"

#include <QComboBox>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <algorithm>

#include "core/report/audit_tables.h"
#include "core/report/focus_details.h"
#include "core/report/profile_tables.h"
#include "ui/panels/controls.h"
#include "ui/panels/source_pane.h"
#include "ui/panels/table_panel.h"
#include "ui/panels/text_table.h"
#include "ui/program/output_pane.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

/// The details pane has these, and the names need the room.
std::vector<Table> without_details(std::vector<Table> tables) {
  for (Table& table : tables) {
    for (const char* const detail : {"NVTX range", "registers", "shared memory", "function"}) {
      const auto column = std::ranges::find(table.header, detail);
      if (column == table.header.end()) continue;
      for (std::vector<Cell>& row : table.rows) row.begin()[column - table.header.begin()] = {};
    }
    drop_empty_columns(table);
  }
  return tables;
}

/// Here there is room for what each timer holds in its own row.
std::vector<Table> with_contents(std::vector<Table> timers, const Table& contents) {
  if (timers.empty() || timers.front().rows.size() != contents.rows.size()) return timers;
  timers.front().header.emplace_back("what it holds");
  for (std::size_t i = 0; std::vector<Cell> & row : timers.front().rows)
    row.push_back(contents.rows[i++].at(1));
  return timers;
}

}  // namespace

ProgramTabs::ProgramTabs(Workbench& workbench, ProgramSelection& selection)
    : workbench_(workbench),
      selection_(selection),
      tree_(new TreePanel(selection)),
      changes_(new TablePanel("kernel-changes", "The kernels against the baseline's")),
      output_(new OutputPane),
      source_(new SourcePane) {
  add_tab(tree_, "Tree", "Where the GPU's time goes, and why it is idle, from the top down.");
  add_tab(changes_, "Changes",
          "The steps, the kernels and the idle time, against the pinned baseline's.");
  add_tab(source_, "Source", "The program's source, with each finding at its line.");
  add_tab(output_, "Output", "What the program printed.");
  offer_tab(tree_, false);
  offer_tab(changes_, false);
  filter_->setFixedWidth(scaled_font(8.5).pixelSize());
  auto* const corner = new QWidget;
  make_row(corner, {tree_->tools(), filter_}, 8);
  corner->setContentsMargins(0, 2, 8, 1);
  setCornerWidget(corner);
  add_filtered(changes_->table());

  connect(filter_, &QLineEdit::textChanged, tree_, &TreePanel::filter);
  const auto offer_tools = [this] {
    filter_->setEnabled(currentWidget() != source_ && currentWidget() != output_);
    tree_->tools()->setVisible(currentWidget() == tree_);
  };
  connect(this, &QTabWidget::currentChanged, this, offer_tools);
  offer_tools();
  connect(this, &ReportTabs::row_chosen, this, &ProgramTabs::choose_row);
  connect(&selection, &ProgramSelection::focus_changed, this, &ProgramTabs::follow_focus);
  connect(output_, &OutputPane::timer_chosen, this, [this](const Location& timer) {
    selection_.select(selection_.maker().on_host_at(timer), output_);
  });
  connect(source_, &SourcePane::edit_requested, this, &ProgramTabs::edit_requested);
  connect(source_, &SourcePane::line_chosen, this, &ProgramTabs::choose_line);
  connect(this, &ReportTabs::row_opened, this, &ProgramTabs::turn_to_line);
}

void ProgramTabs::choose_line(const Location& line) {
  const auto has_line = [&](const Finding& race) {
    const Occurrence where = race.occurrence.value_or(Occurrence{});
    const SourceMark mark{line.path, line.line};
    return source_of_location(selection_.run(), where.location) == mark ||
           source_of_location(selection_.run(), where.other_location) == mark;
  };
  // A line can be in several races.
  if (const std::optional<Finding>& race = selection_.race(); race && has_line(*race)) return;
  const std::vector<Finding> races = selection_.races();
  if (const auto race = std::ranges::find_if(races, has_line); race != races.end())
    return selection_.select_race(*race, source_);
  const std::optional<Location> known = location_of_line(selection_.shown(), line.path, line.line);
  selection_.select(known ? std::optional(selection_.maker().on_line(*known)) : std::nullopt,
                    source_);
}

std::string ProgramTabs::code_at(const Location& location) const {
  const std::optional<SourceMark> line = source_of_location(selection_.run(), location);
  return line ? source_->code_at(line->file, line->line) : "";
}

void ProgramTabs::show_run(const HeldRun* held, const Report& report,
                           const std::vector<std::string>& elsewhere) {
  {
    const QScopedValueRollback following(is_following_, true);
    // The tree has the first two, and the timers' table gets the third.
    std::vector<Section> sections = report.sections;
    std::erase_if(sections, [](const Section& section) {
      return section.id == kTreeSection || section.id == kTotalsSection ||
             section.id == kContentsSection;
    });
    if (const auto timers = std::ranges::find(sections, kTimersSection, &Section::id);
        timers != sections.end())
      timers->tables = [&report, all = timers->tables](Detail detail) {
        return with_contents(all(detail), report.table(kContentsSection));
      };
    if (const auto kernels = std::ranges::find(sections, kKernelsSection, &Section::id);
        kernels != sections.end())
      kernels->tables = [all = kernels->tables](Detail detail) {
        return without_details(all(detail));
      };
    show_sections(sections, changes_, elsewhere);
    for (const std::string_view with_reasons : {kSyncsSection, kCoverageSection}) {
      if (TablePanel* const panel = section_tab(with_reasons))
        panel->table().set_wraps(selection_.run().start.plan.audit.finds_races);
    }
  }
  offer_tab(tree_, last_profile(selection_.run()) != nullptr);
  output_->mark_times(selection_.run().audit ? selection_.run().audit->printed
                                             : std::vector<PrintedTime>());
  source_->set_run(held);
  source_->show_notes(program_notes(selection_.shown()), {},
                      QDateTime::fromString(qt_text(selection_.run().start.date), Qt::ISODate));
  offer_tab(source_, !source_->is_empty());
  follow_focus(nullptr);
}

void ProgramTabs::show_changes(const Report& comparison) {
  const Section* const changes = comparison.section(kChangesSection);
  offer_tab(changes_, changes != nullptr);
  if (!changes) return;
  changes_->show_tables(changes->tables(Detail::full));
  turn_to_result();
}

void ProgramTabs::turn_to_result() {
  if (isTabVisible(indexOf(changes_)) && !isTabVisible(indexOf(tree_)))
    return setCurrentWidget(changes_);
  int first = 0;
  while (first + 1 < count() && (!isTabVisible(first) || widget(first) == source_)) ++first;
  setCurrentIndex(first);
}

bool ProgramTabs::turn_to_line(const Location& location) {
  const std::optional<SourceMark> line = source_of_location(selection_.run(), location);
  if (!line) return false;
  source_->go_to(line->file, line->line);
  offer_tab(source_, true);
  setCurrentWidget(source_);
  return true;
}

void ProgramTabs::choose_row(std::string_view section, int row, const Location& location) {
  const Run& shown = selection_.shown();
  if (is_following_ || !shown.audit) return;
  const auto index = static_cast<std::size_t>(row);
  const FocusMaker maker = selection_.maker();
  const ProgramProfile* const profile = last_profile(shown);
  const TablePanel* const panel = section_tab(section);
  if (const std::vector<Finding> races = selection_.races();
      section == kRacesSection && index < races.size()) {
    selection_.select_race(races[index], panel);
  } else if (section == kKernelsSection && index < shown.audit->kernels.size()) {
    selection_.select(maker.on_kernel(shown.audit->kernels[index]), panel);
  } else if (section == kIdleSection && profile && panel->choices().currentIndex() == 0 &&
             index < profile->loops.front().idle.size()) {
    selection_.select(maker.on_node({.name = describe_activity(profile->loops.front().idle[index]),
                                     .location = location,
                                     .causes = {index}}),
                      panel);
  } else if (!location.text.empty()) {
    selection_.select(maker.on_host_at(location), panel);
  }
}

void ProgramTabs::follow_focus(const QObject* source) {
  const QScopedValueRollback following(is_following_, true);
  const Focus focus = selection_.focus().value_or(Focus());
  const Run& shown = selection_.shown();
  for (TablePanel* panel : section_tabs()) {
    if (panel == source) continue;
    if (panel == section_tab(kRacesSection)) {
      const std::vector<Finding> races = selection_.races();
      const auto row =
          std::ranges::find_if(races, [&](const Finding& one) { return selection_.race() == one; });
      panel->table().select_row(row != races.end() ? static_cast<int>(row - races.begin()) : -1);
      continue;
    }
    if (panel != section_tab(kKernelsSection) || !shown.audit) {
      focus.location.text.empty() ? panel->table().select_row(-1)
                                  : panel->table().select_location(focus.location);
      continue;
    }
    const std::vector<KernelTotals>& kernels = shown.audit->kernels;
    const auto row = std::ranges::find_if(kernels, [&](const KernelTotals& one) {
      return focus.kernel && is_same_row(one, *focus.kernel);
    });
    panel->table().select_row(row != kernels.end() ? static_cast<int>(row - kernels.begin()) : -1);
  }
  const std::optional<Occurrence> race = selection_.race().value_or(Finding()).occurrence;
  if (const auto line = source_of_location(shown, race ? race->location : focus.location);
      line && source != source_)
    source_->go_to(line->file, line->line);
}

void ProgramTabs::show_output(const HeldRun* held) {
  const int number = held ? held->number : 0;
  if (std::exchange(shown_number_, number) != number) {
    output_->start_over();
    setCurrentWidget(output_);
  }
  if (!held) return;
  const Run& run = held->run;
  const bool is_live = workbench_.is_live(*held);
  if (!is_live && run.output.empty() && run.audit)
    return output_->show_output(lines_with_times(*run.audit), false);
  output_->show_output(run.output, is_live);
}

}  // namespace syncscope
