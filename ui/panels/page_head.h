#pragma once

#include <QWidget>

#include "core/report/report.h"
#include "ui/charts/sheet.h"

class QLabel;
class QPushButton;
class QToolButton;

namespace syncscope {

class KeyStrip;

/// What a report says before any chart. Widgets that are added to its layout come beneath that.
class PageHead : public QWidget {
  Q_OBJECT

 public:
  PageHead();

  void show_report(const Report& report);
  /// For the next reports: their last caution only says what was checked, and so stands above the
  /// headline, and not among the warnings.
  void set_leads_with_coverage(bool leads) { leads_with_coverage_ = leads; }
  /// A link to the source location that the headline names. Empty for none.
  void offer_cause(const std::string& location);
  /// For when the list of findings is hidden.
  void set_lists_warnings(bool lists);
  /// With the alert and the headline as its title, and the cautions in its subtitle.
  Sheet sheet() const { return sheet_; }

 Q_SIGNALS:
  void ranking_wanted();
  void findings_wanted();
  void cause_wanted();

 private:
  void show_warnings(const std::vector<Finding>& findings);

  QLabel* coverage_;
  QLabel* alert_;
  QLabel* headline_;
  QLabel* subtitle_;
  QToolButton* warnings_;
  QLabel* summary_;
  QLabel* cautions_;
  KeyStrip* strip_;
  QToolButton* all_;
  QPushButton* cause_;
  bool lists_warnings_ = false;
  bool leads_with_coverage_ = false;
  Sheet sheet_;
};

}  // namespace syncscope
