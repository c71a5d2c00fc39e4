#pragma once

#include <QAbstractItemModel>
#include <memory>

#include "core/report/table.h"
#include "ui/charts/flame_graph.h"

namespace syncscope {

/// A profile's tree as an item model. Under Qt::UserRole, a cell is a value to sort by.
class TreeRows : public QAbstractItemModel {
 public:
  /// The signed share of the bar in a cell, its colour, and whether it is a change.
  static constexpr int kBarRole = Qt::UserRole + 1;
  static constexpr int kBarColorRole = Qt::UserRole + 2;
  static constexpr int kIsChangeRole = Qt::UserRole + 3;
  enum Column { kName, kTime, kBar, kCount, kLine, kColumns };

  struct Contents {
    std::shared_ptr<const ProfileNode> root;
    std::shared_ptr<const TimelineRows> rows;  ///< For the kernels' colours. It may be null.
    Duration step{};
    std::string share_heading;
    bool compares = false;  ///< Then the bar is the change, and the count is the baseline's time.
  };

  using QAbstractItemModel::QAbstractItemModel;

  void show_tree(Contents contents);
  const Contents& contents() const { return contents_; }
  const ProfileNode& node_at(const QModelIndex& index) const {
    return *items_[index.isValid() ? index.internalId() : 0].node;
  }
  QModelIndex index_of(const TreeBranch& branch) const;
  static TreeBranch branch_of(QModelIndex index);

  QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
  QModelIndex parent(const QModelIndex& index) const override;
  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& /*parent*/ = {}) const override { return kColumns; }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  /// A node's children follow each other.
  struct Item {
    const ProfileNode* node = nullptr;
    std::size_t parent = 0;
    std::size_t first_child = 0;
  };

  Cell cell_of(const ProfileNode& node, int column) const;
  QColor bar_color_of(const ProfileNode& node) const;

  Contents contents_;
  std::vector<Item> items_;
  Duration largest_change_{};
};

}  // namespace syncscope
