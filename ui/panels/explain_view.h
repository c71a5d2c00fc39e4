#pragma once

#include <QWidget>

#include "core/report/explanation_figures.h"
#include "ui/panels/explanation_picture.h"

class QBoxLayout;
class QFrame;
class QLabel;
class QPushButton;
class QStackedWidget;
class QTabWidget;

namespace syncscope {

class ChartView;
struct HeldRun;
class MeterList;
class SourcePane;
class TextTable;

/// A page's main view of why one case takes its time: the evidence and the remedy, the units and
/// the stalls, and the source beside its SASS. The page shows explanation_headline above it.
class ExplainView : public QWidget {
  Q_OBJECT

 public:
  ExplainView();

  /// It keeps no pointer to any of them, and does not scroll when it is given the same again.
  void show_explanation(const HeldRun& held, const Explanation& explanation,
                        const Explanation* baseline = nullptr,
                        const std::string& baseline_name = "Baseline");
  /// With a `button` text, it has a button that emits explain_requested.
  void show_placeholder(const QString& text, const QString& button = {}, bool is_enabled = true);
  /// Puts what it shows in place of the sheet's charts and timeline.
  void add_to(Sheet& sheet) const;

 Q_SIGNALS:
  void explain_requested();
  void edit_requested(const QString& file, int line);

 private:
  QWidget* make_placeholder();
  QWidget* make_result();
  void offer_tabs(bool has_source, const QString& chart_title);

  QStackedWidget* pages_;
  QLabel* placeholder_;
  QPushButton* explain_;
  QLabel* answer_;
  QBoxLayout* body_;
  QWidget* numbers_;
  QFrame* rule_;
  MeterList* units_;
  MeterList* stalls_;
  TextTable* evidence_;
  QTabWidget* tabs_;
  SourcePane* source_;
  ChartView* chart_;
  ExplanationPicture picture_;  ///< Without its code, which is read when it is exported.
  SourceNotes notes_;
};

}  // namespace syncscope
