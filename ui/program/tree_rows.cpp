#include "ui/program/tree_rows.h"

#include <algorithm>

#include "core/report/step_comparison.h"
#include "ui/text.h"

namespace syncscope {

void TreeRows::show_tree(Contents contents) {
  beginResetModel();
  contents_ = std::move(contents);
  items_.clear();
  largest_change_ = Duration{1e-3};
  if (contents_.root) items_.push_back({contents_.root.get()});
  for (std::size_t next = 0; next < items_.size(); ++next) {
    items_[next].first_child = items_.size();
    for (const ProfileNode& child : items_[next].node->children) {
      items_.push_back({&child, next});
      largest_change_ = std::max(largest_change_, std::chrono::abs(child.change()));
    }
  }
  endResetModel();
}

QModelIndex TreeRows::index_of(const TreeBranch& branch) const {
  QModelIndex found;
  for (const std::size_t row : branch) found = index(static_cast<int>(row), 0, found);
  return found;
}

TreeBranch TreeRows::branch_of(QModelIndex index) {
  TreeBranch branch;
  for (; index.isValid(); index = index.parent())
    branch.insert(branch.begin(), static_cast<std::size_t>(index.row()));
  return branch;
}

QModelIndex TreeRows::index(int row, int column, const QModelIndex& parent) const {
  if (!hasIndex(row, column, parent)) return {};
  return createIndex(row, column,
                     items_[parent.isValid() ? parent.internalId() : 0].first_child +
                         static_cast<std::size_t>(row));
}

QModelIndex TreeRows::parent(const QModelIndex& index) const {
  const std::size_t above = index.isValid() ? items_[index.internalId()].parent : 0;
  return above == 0
             ? QModelIndex()
             : createIndex(static_cast<int>(above - items_[items_[above].parent].first_child), 0,
                           above);
}

int TreeRows::rowCount(const QModelIndex& parent) const {
  return items_.empty() || parent.column() > 0 ? 0
                                               : static_cast<int>(node_at(parent).children.size());
}

Cell TreeRows::cell_of(const ProfileNode& node, int column) const {
  const auto time_cell = [](Duration time) {
    return time > Duration{} ? duration_cell(time) : Cell("–", 0);
  };
  switch (column) {
    case kName:
      return node.name;
    case kTime:
      return time_cell(node.time);
    case kBar:
      return contents_.compares ? Cell(format_time_change(node.change()), node.change().count())
                                : share_cell(node.time / contents_.step);
    case kCount:
      return contents_.compares ? time_cell(node.baseline)
             : node.count > 0   ? quantity_cell(Quantity::plain, node.count)
                                : Cell("", 0);
    default:
      return node.location.text;
  }
}

QColor TreeRows::bar_color_of(const ProfileNode& node) const {
  const Theme& theme = current_theme();
  if (contents_.compares)
    return theme.color(node.change() > Duration{} ? Color::red : Color::green);
  if (node.kind == ProfileNode::Kind::idle) return theme.color(Color::orange);
  return node.kind == ProfileNode::Kind::work && contents_.rows
             ? contents_.rows->color_of_kernel(theme, node.name)
             : theme.color(Color::blue);
}

QVariant TreeRows::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const ProfileNode& node = node_at(index);
  const int column = index.column();
  if (role == Qt::TextAlignmentRole) return headerData(column, Qt::Horizontal, role);
  if (role == Qt::ForegroundRole && column == kLine) return current_theme().muted;
  if (role == Qt::ToolTipRole && column == kName && node.name.size() > 30)
    return as_markup(qt_text(node.name));
  if (role == kBarRole && column == kBar)
    return contents_.compares ? node.change() / largest_change_ : node.time / contents_.step;
  if (role == kIsChangeRole) return contents_.compares;
  if (role == kBarColorRole) return bar_color_of(node);
  if (role != Qt::DisplayRole && role != Qt::UserRole) return {};
  const Cell cell = cell_of(node, column);
  return role == Qt::UserRole && cell.number ? QVariant(*cell.number) : qt_text(cell.text);
}

QVariant TreeRows::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= kColumns) return {};
  if (role == Qt::TextAlignmentRole)
    return QVariant::fromValue(
        Qt::AlignVCenter |
        (section == kTime || section == kCount ? Qt::AlignRight : Qt::AlignLeft));
  const QStringList headings =
      contents_.compares
          ? QStringList{"Name", "This run", "Lost or gained", "Baseline", "Source location"}
          : QStringList{"Name", "Time", "Share " + qt_text(contents_.share_heading), "Launches",
                        "Source location"};
  return role == Qt::DisplayRole ? headings[section] : QVariant();
}

}  // namespace syncscope
