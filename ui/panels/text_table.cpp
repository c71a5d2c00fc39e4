#include "ui/panels/text_table.h"

#include <QHeaderView>

#include "ui/text.h"

namespace syncscope {

TextTable::TextTable(const QString& id, const QString& name, QWidget* parent)
    : QTableWidget(parent) {
  setObjectName(id);
  setAccessibleName(name);
  setFrameShape(NoFrame);
  setShowGrid(false);
  setAlternatingRowColors(true);
  setTabKeyNavigation(false);
  setEditTriggers(NoEditTriggers);
  setSelectionBehavior(SelectRows);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
  horizontalHeader()->setHighlightSections(false);
  horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
}

void TextTable::show_table(const Table& table) {
  const auto cell = [](const std::string& text, int column) {
    auto* const made = new QTableWidgetItem(qt_text(text));
    made->setTextAlignment(Qt::AlignVCenter | (column == 0 ? Qt::AlignLeft : Qt::AlignRight));
    return made;
  };
  setColumnCount(static_cast<int>(table.header.size()));
  setRowCount(static_cast<int>(table.rows.size()));
  for (int column = 0; column < columnCount(); ++column) {
    const auto place = static_cast<std::size_t>(column);
    setHorizontalHeaderItem(column, cell(table.header[place], column));
    int row = 0;
    for (const auto& cells : table.rows) setItem(row++, column, cell(cells.at(place), column));
  }
}

}  // namespace syncscope
