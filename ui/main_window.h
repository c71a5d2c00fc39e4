#pragma once

#include <QMainWindow>
#include <filesystem>
#include <vector>

#include "ui/models/workbench.h"

class QStackedWidget;

namespace syncscope {

class NoticeBar;
class Page;
class StatusStrip;
class TopBar;

/// Wires the pages, the bars and the workbench together.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(Backend& backend, QWidget* parent = nullptr);

  ~MainWindow() override;

  const Workbench& workbench() const { return workbench_; }
  Page& page() const;
  Page& turn_to(Task task);
  void show_recording(Recording recording);

  // These throw InputError.

  /// Shows a recording, or fills in a plan without running it.
  void open(const std::filesystem::path& path);
  void show_plan(const Plan& plan);
  void open_example();
  void export_page(const std::filesystem::path& path, QSize picture_size);

  /// Runs a plan as it is, on its page.
  void run(const Plan& plan);
  void stop() { workbench_.stop(); }
  /// Does something for the user, and shows its InputError if it throws one.
  void attempt(const std::function<void()>& action);

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void add_page(Page* page, const QString& title, const QString& tip);
  void add_run_menu();
  void show_devices();
  void choose_device();
  void update_actions();

  Workbench workbench_;
  TopBar* top_;
  NoticeBar* notice_;
  QStackedWidget* stack_;
  StatusStrip* status_;
  std::vector<Page*> pages_;
  QAction* run_ = nullptr;
  QAction* stop_ = nullptr;
  std::string wanted_device_;
};

}  // namespace syncscope
