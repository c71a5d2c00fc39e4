#pragma once

#include <QAbstractTableModel>

#include "core/model/recording.h"

namespace syncscope {

/// A run's points, a row each.
class PointTable : public QAbstractTableModel {
  Q_OBJECT

 public:
  enum Column {
    kWorkload,
    kSize,
    kTimer,
    kMedian,
    kInterval,
    kSamples,
    kBandwidth,
    kFlopRate,
    kNote,
    kColumns
  };
  /// A cell as a number where it is one.
  static constexpr int kSortRole = Qt::UserRole;

  using QAbstractTableModel::QAbstractTableModel;

  /// Call it again when the run has grown. The run must outlive the model.
  void follow(const Run* run);

  int rowCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : rows_;
  }
  int columnCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : kColumns;
  }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  const Run* run_ = nullptr;
  int rows_ = 0;
};

}  // namespace syncscope
