#pragma once

#include <QWidget>
#include <array>
#include <optional>

class QAbstractButton;
class QSplitter;
class QTabWidget;

namespace syncscope {

enum class Side { left, right, lower };

/// A page's chart and the panels around it. Panels fold by the user's choice, or else by themselves
/// where the chart would be too small.
class Workspace : public QWidget {
  Q_OBJECT

 public:
  struct Parts {
    QString left_title;
    QWidget* left = nullptr;
    QWidget* chart = nullptr;
    QTabWidget* lower = nullptr;  ///< It folds down to its tabs.
    QWidget* right = nullptr;
    int lower_height = 205;
    /// Of the height. With it, the tabs are part of the result, and the sides fold before they do.
    double lower_share = 0;
    QWidget* head = nullptr;  ///< Over the chart.
  };

  explicit Workspace(const Parts& parts);

  /// While it has a result to show, a chart claims half of the window.
  void set_has_result(bool has_result);
  void set_right_title(const QString& title);
  void set_has_details(bool has_details);
  /// If not, it folds unless the user has opened it.
  void set_needs_left(bool needs_left);
  /// For a chart that shares its room, the details fold sooner. It acts with the next change.
  void set_needs_height(bool needs_height) { needs_height_ = needs_height; }
  void set_chart_only(bool is_only);

  bool is_open(Side side) const { return pane(side).is_open; }
  /// As the user's choice, which is remembered.
  void toggle(Side side);
  /// Until the user folds it.
  void hold_open(Side side);
  void widen_left(int least);

  /// The user's choices.
  QByteArray folds() const;
  void restore_folds(const QByteArray& folds);

 Q_SIGNALS:
  /// Panels may have been shown or hidden.
  void arranged();

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void showEvent(QShowEvent* event) override;

 private:
  struct Pane {
    QWidget* widget = nullptr;
    QAbstractButton* button = nullptr;  ///< A side's rail, or the tabs' fold button.
    int size = 0;                       ///< While it is open.
    std::optional<bool> chosen;
    bool is_held = false;
    bool is_open = true;
  };

  Pane& pane(Side side) { return panes_.at(static_cast<std::size_t>(side)); }
  const Pane& pane(Side side) const { return panes_.at(static_cast<std::size_t>(side)); }
  void make_side(Side side, const QString& title, QWidget* content, int width);
  void make_lower(int height);
  void arrange();
  bool wants_room_of(Side folding) const;
  void show_panes();

  std::array<Pane, 3> panes_;
  QWidget* head_;
  QTabWidget* tabs_;
  QSplitter* columns_ = nullptr;
  int head_height_ = 0;  ///< The most since the last resize, so that panels do not come and go.
  bool has_result_ = false;
  double lower_share_;
  bool is_lower_sized_ = false;  ///< By the user.
  bool needs_height_ = false;
  bool needs_left_ = true;
  bool has_details_ = true;
  bool is_chart_only_ = false;
};

}  // namespace syncscope
