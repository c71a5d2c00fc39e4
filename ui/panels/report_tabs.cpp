#include "ui/panels/report_tabs.h"

#include <algorithm>
#include <utility>

#include "ui/panels/controls.h"
#include "ui/panels/table_panel.h"
#include "ui/panels/text_table.h"
#include "ui/text.h"

namespace syncscope {

ReportTabs::ReportTabs()
    : filter_(described(new QLineEdit, "filter", "Filter the table",
                        "Show only the rows that contain this text.")) {
  setObjectName("details");
  setAccessibleName("Details");
  filter_->setPlaceholderText("Filter");
  filter_->setClearButtonEnabled(true);
}

void ReportTabs::add_tab(QWidget* page, const QString& title, const QString& tip) {
  setTabToolTip(addTab(page, title), tip);
}

void ReportTabs::add_filtered(RowView& view) {
  view.filter(filter_->text());
  connect(filter_, &QLineEdit::textChanged, &view, &RowView::filter);
}

TablePanel& ReportTabs::panel_for(const Section& section) {
  TablePanel*& panel = panels_[section.id];
  if (panel) return *panel;
  panel = new TablePanel(qt_text(section.id), qt_text(section.title));
  TextTable* const table = &panel->table();
  add_filtered(*table);
  connect(table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this, table, id = section.id] {
            if (table->current_row() >= 0)
              Q_EMIT row_chosen(id, table->current_row(),
                                table->current_location().value_or(Location{}));
          });
  connect(table, &QAbstractItemView::activated, this, [this, table] {
    if (const std::optional<Location> location = table->current_location())
      Q_EMIT row_opened(*location);
  });
  return *panel;
}

void ReportTabs::show_sections(const std::vector<Section>& sections, QWidget* next,
                               const std::vector<std::string>& elsewhere) {
  std::vector<TablePanel*> wanted;
  for (const Section& section : sections) {
    // The device has a page of its own.
    if (section.id == kDeviceSection) continue;
    std::vector<Table> tables = section.tables(Detail::full);
    std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
    if (tables.empty()) continue;
    wanted.emplace_back(&panel_for(section))->show_tables(std::move(tables), elsewhere);
  }
  if (wanted == shown_) return;
  QWidget* const current = currentWidget();
  for (TablePanel* panel : std::exchange(shown_, wanted)) removeTab(indexOf(panel));
  for (TablePanel* panel : wanted) insertTab(indexOf(next), panel, panel->table().accessibleName());
  if (indexOf(current) >= 0) setCurrentWidget(current);
}

}  // namespace syncscope
