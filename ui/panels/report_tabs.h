#pragma once

#include <QTabWidget>
#include <map>

#include "core/report/report.h"

class QLineEdit;

namespace syncscope {

class RowView;
class TablePanel;

/// The tabs under a chart: one for each section of a report that has rows, and a page's own.
class ReportTabs : public QTabWidget {
  Q_OBJECT

 public:
  ReportTabs();

 Q_SIGNALS:
  /// `row` is its index in its table, however that is sorted. The location may be empty.
  void row_chosen(std::string_view section, int row, const syncscope::Location& location);
  /// A row with a location has had a double click, or Enter.
  void row_opened(const syncscope::Location& location);

 protected:
  void add_tab(QWidget* page, const QString& title, const QString& tip);
  /// Shows or hides a tab.
  void offer_tab(QWidget* page, bool is_offered) { setTabVisible(indexOf(page), is_offered); }
  /// Lets the filter act on a table.
  void add_filtered(RowView& view);
  /// The sections' tabs stand before the tab `next`. Notes that the page shows `elsewhere` are left
  /// out.
  void show_sections(const std::vector<Section>& sections, QWidget* next,
                     const std::vector<std::string>& elsewhere = {});
  /// Null until that section has been shown.
  TablePanel* section_tab(std::string_view id) const {
    return panels_.contains(id) ? panels_.at(id) : nullptr;
  }
  const std::vector<TablePanel*>& section_tabs() const { return shown_; }

  QLineEdit* filter_;  ///< For a subclass to put in the corner.

 private:
  TablePanel& panel_for(const Section& section);

  std::map<std::string_view, TablePanel*> panels_;
  std::vector<TablePanel*> shown_;
};

}  // namespace syncscope
