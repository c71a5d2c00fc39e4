#include "ui/program/line_pair.h"

#include <QGridLayout>

#include "ui/panels/controls.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {

LinePair::LinePair() {
  setObjectName("line-pair");
  auto* const grid = new QGridLayout(this);
  grid->setContentsMargins(16, 0, 16, 5);
  grid->setHorizontalSpacing(8);
  grid->setVerticalSpacing(0);
  grid->setColumnStretch(2, 1);
  for (int index = 0; Row & row : rows_) {
    const QString id = index == 0 ? "first-line" : "second-line";
    row.role = make_label({}, "muted");
    row.role->setWordWrap(false);
    row.role->setMinimumWidth(0);
    row.link = make_link(id, "Source line", "Show this line in the Source tab.");
    row.code = make_line(id + "-code");
    row.code->setFont(fixed_font());
    grid->addWidget(row.role, index, 0);
    grid->addWidget(row.link, index, 1, Qt::AlignLeft);
    grid->addWidget(row.code, index++, 2);
    connect(row.link, &QToolButton::clicked, this,
            [this, &row] { Q_EMIT line_wanted(Location(row.location)); });
  }
  hide();
}

void LinePair::show_lines(const std::array<Line, 2>& lines) {
  for (std::size_t index = 0; Row & row : rows_) {
    const auto& [role, location, code] = lines.at(index++);
    row.location = location;
    row.role->setText(role);
    row.link->setText(fontMetrics().elidedText(as_menu_text(location.text), Qt::ElideLeft,
                                               scaled_font(18).pixelSize()));
    row.link->setEnabled(location.line > 0);
    row.code->setText(qt_text(code).simplified());
    row.code->setToolTip(code.empty() ? QString() : as_markup(row.code->text()));
    for (QWidget* part : std::array<QWidget*, 3>{row.role, row.link, row.code})
      part->setHidden(location.text.empty());
  }
  setHidden(lines[0].location.text.empty());
}

}  // namespace syncscope
