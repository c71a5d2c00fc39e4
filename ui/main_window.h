#pragma once

#include <QMainWindow>
#include <functional>

#include "ui/capture_and_edit.h"
#include "ui/documents.h"
#include "ui/models/preferences.h"
#include "ui/models/workbench.h"

class QStackedWidget;

namespace syncscope {

class DevicePicker;
class NoticeBar;
class Page;
struct PageKind;
class StatusStrip;
class TopBar;

/// Wires the pages, the bars and the workbench together.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(Backend& backend, const Home& home = {});
  ~MainWindow() override;

  const Workbench& workbench() const { return workbench_; }
  Workbench& workbench() { return workbench_; }
  RunLibrary& runs() { return workbench_.runs(); }
  Preferences& preferences() { return preferences_; }
  DevicePicker& device_picker() const { return *picker_; }
  Documents& documents() { return documents_; }
  Page& page() const;
  /// To the page that lists such runs, or to the first if none does.
  Page& turn_to(Task task);
  /// Hides all but the chart and the menus, or brings it back.
  void set_chart_only(bool is_only);
  // These throw InputError.

  void show_plan(const Plan& plan);
  /// Runs a plan where a run was measured. For a run from a file, it only fills in the settings.
  void follow_up(const HeldRun& held, const Plan& plan);
  /// Runs a plan as it is, on its page.
  void run(const Plan& plan);

  void stop() { workbench_.stop(); }
  /// Does something for the user, and shows its InputError if it throws one.
  void attempt(const std::function<void()>& action);

 protected:
  void closeEvent(QCloseEvent* event) override;
  void changeEvent(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void add_page(const PageKind& kind);
  void add_run_menu();
  void connect_parts();
  void start(const Plan& plan);
  void repeat(const HeldRun& held);
  /// For a plan from a file, whose code the user may not have seen.
  void offer_plan(const Plan& plan);
  /// Says what is wrong with the devices, or else how to begin.
  void greet();
  void explain_end(const RunFinished& finish, const Run* run);
  void update_actions();

  Preferences preferences_;
  Workbench workbench_;
  DevicePicker* picker_;
  TopBar* top_;
  NoticeBar* notice_;
  QStackedWidget* stack_;
  StatusStrip* status_;
  Documents documents_;
  CaptureAndEdit capture_and_edit_;
  std::vector<Page*> pages_;
  QAction* run_ = nullptr;
  QAction* stop_ = nullptr;
  QAction* export_ = nullptr;
};

}  // namespace syncscope
