#include "ui/panels/instruction_list.h"

#include <QAbstractProxyModel>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <algorithm>
#include <map>

#include "core/report/explanation_report.h"
#include "ui/panels/controls.h"
#include "ui/panels/share_bar.h"
#include "ui/panels/text_table.h"

namespace syncscope {
namespace {

/// The samples, the SASS and the stall always fit. The later columns show as there is room.
class SassTable : public TextTable {
 public:
  SassTable() : TextTable("instructions", "SASS and PTX") {
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  }

  void fit_width() {
    const int digit = QFontMetrics(fixed_font()).horizontalAdvance('0');
    const std::map<QString, int> letters{
        {"Samples", 11}, {"Stall", 18}, {"PTX", 32}, {"Line", 18}, {"Offset", 9}};
    int room = viewport()->width();
    int sass = -1;
    bool fits = true;
    horizontalHeader()->setStretchLastSection(false);
    for (int column = 0; column < model()->columnCount(); ++column) {
      const auto wanted = letters.find(model()->headerData(column, Qt::Horizontal).toString());
      if (wanted == letters.end()) {
        sass = column;
        continue;
      }
      fits = fits && (column < 3 || room - wanted->second * digit >= 40 * digit);
      setColumnHidden(column, !fits);
      setColumnWidth(column, wanted->second * digit);
      room -= fits ? wanted->second * digit : 0;
    }
    if (sass >= 0) setColumnWidth(sass, std::max(room, 14 * digit));
  }

 protected:
  void resizeEvent(QResizeEvent* event) override {
    TextTable::resizeEvent(event);
    fit_width();
  }
};

}  // namespace

/// Draws the samples as bars, and tints the rows of the current source line.
class InstructionList::Rows : public QStyledItemDelegate {
 public:
  explicit Rows(InstructionList& list) : QStyledItemDelegate(&list), list_(list) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    const auto* const sorted = static_cast<const QAbstractProxyModel*>(index.model());
    const InstructionSamples& one =
        list_.instructions_.at(static_cast<std::size_t>(sorted->mapToSource(index).row()));
    if (one.line > 0 && one.line == list_.tinted_.line && one.file == list_.tinted_.path)
      painter->fillRect(option.rect, with_alpha(current_theme().accent, 0.09));
    QStyledItemDelegate::paint(painter, option, index);
    if (!is_share(index)) return;
    painter->save();
    painter->setFont(option.font);
    paint_share_bar(*painter, option.rect.adjusted(4, 2, -4, -2), one.share,
                    index.data().toString());
    painter->restore();
  }

 protected:
  void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
    QStyledItemDelegate::initStyleOption(option, index);
    if (is_share(index)) option->text.clear();
    if (index.model()->headerData(index.column(), Qt::Horizontal) != "Stall") return;
    option->font = scaled_font(1);
    option->palette.setColor(QPalette::Text, current_theme().muted);
  }

 private:
  static bool is_share(const QModelIndex& index) {
    return index.column() == 0 && index.data().toString().endsWith('%');
  }

  const InstructionList& list_;
};

InstructionList::InstructionList()
    : table_(new SassTable), ptx_(make_line("instruction-ptx", "muted")) {
  table_->setFont(fixed_font());
  table_->horizontalHeader()->setFont(scaled_font(1));
  table_->setAlternatingRowColors(false);
  table_->setItemDelegate(new Rows(*this));
  table_->verticalHeader()->setMinimumSectionSize(1);
  table_->verticalHeader()->setDefaultSectionSize(QFontMetrics(fixed_font()).height() + 2);
  ptx_->setFont(fixed_font());
  ptx_->setContentsMargins(8, 4, 8, 4);
  QVBoxLayout* const column = make_column(this, 0, 0);
  column->addWidget(table_, 1);
  column->addWidget(ptx_);
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          &InstructionList::take_selection);
  hide();
}

void InstructionList::show_instructions(std::vector<InstructionSamples> instructions) {
  instructions_ = std::move(instructions);
  table_->show_table(instruction_table(instructions_));
  static_cast<SassTable*>(table_)->fit_width();
  setHidden(instructions_.empty());
}

void InstructionList::follow_line(const std::string& file, int line) {
  const auto is_here = [&](const InstructionSamples& one) {
    return file.empty() || (one.file == file && one.line == line);
  };
  const auto hottest = std::ranges::max_element(
      instructions_, {},
      [&](const InstructionSamples& one) { return is_here(one) ? one.share : -1; });
  if (is_following_ || hottest == instructions_.end()) return;
  const QScopedValueRollback following(is_following_, true);
  table_->select_row(is_here(*hottest) ? static_cast<int>(hottest - instructions_.begin()) : -1);
  table_->scrollTo(table_->currentIndex(), QAbstractItemView::PositionAtCenter);
}

void InstructionList::take_selection() {
  // Its column is often out of sight.
  const auto row = static_cast<std::size_t>(table_->current_row());
  const std::string ptx = row < instructions_.size() ? instructions_[row].ptx : "";
  show_or_hide(*ptx_, ptx.empty() ? "" : "PTX: " + ptx);
  tinted_ = table_->current_location().value_or(Location{});
  table_->viewport()->update();
  if (is_following_ || tinted_.line == 0) return;
  const QScopedValueRollback following(is_following_, true);
  Q_EMIT line_wanted(Location(tinted_));
}

}  // namespace syncscope
