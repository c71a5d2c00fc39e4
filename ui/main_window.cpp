#include "ui/main_window.h"

#include <QComboBox>
#include <QDropEvent>
#include <QFile>
#include <QMenuBar>
#include <QMimeData>
#include <QStackedWidget>
#include <QTabBar>
#include <algorithm>

#include "core/engine/pitfall_runner.h"
#include "core/engine/schedule.h"
#include "core/io/document.h"
#include "core/io/recording_file.h"
#include "ui/export.h"
#include "ui/menus.h"
#include "ui/pages/device_page.h"
#include "ui/pages/pitfall_page.h"
#include "ui/pages/sweep_page.h"
#include "ui/panels/controls.h"
#include "ui/panels/notice_bar.h"
#include "ui/panels/status_strip.h"
#include "ui/panels/top_bar.h"
#include "ui/text.h"

namespace syncscope {

MainWindow::MainWindow(Backend& backend, QWidget* parent)
    : QMainWindow(parent),
      workbench_(backend),
      top_(new TopBar),
      notice_(new NoticeBar),
      stack_(new QStackedWidget),
      status_(new StatusStrip(workbench_)) {
  setWindowTitle("SyncScope");
  setWindowIcon(QIcon(":/syncscope.svg"));
  setAcceptDrops(true);
  resize(1360, 840);
  auto* const body = new QWidget;
  QVBoxLayout* const column = make_column(body, 0, 0);
  column->addWidget(top_);
  column->addWidget(notice_);
  column->addWidget(stack_, 1);
  setCentralWidget(body);
  setStatusBar(status_);

  add_page(new SweepPage(Task::sweep, workbench_), "Sweep", "Time kernels over a range of sizes.");
  add_page(new SweepPage(Task::bandwidth, workbench_), "Bandwidth",
           "Time copies, and find out why a link is slow.");
  add_page(new PitfallPage(workbench_), "Pitfalls",
           "Reproduce common timing mistakes on this device.");
  add_page(new DevicePage(workbench_), "Device",
           "The device's properties, and each timer's error on it.");
  add_file_menu(*this);
  add_run_menu();
  add_view_menu(*this, top_->tabs());
  add_help_menu(*this);

  const auto refresh = [this] { page().refresh(); };
  connect(&top_->tabs(), &QTabBar::currentChanged, this, [this](int index) {
    stack_->setCurrentIndex(index);
    page().refresh();
    update_actions();
  });
  connect(&top_->devices(), &QComboBox::currentIndexChanged, this, &MainWindow::choose_device);
  connect(notice_, &NoticeBar::example_requested, this,
          [this] { attempt([this] { open_example(); }); });
  connect(&workbench_, &Workbench::surveyed, this, &MainWindow::show_devices);
  connect(&workbench_, &Workbench::runs_changed, this, refresh);
  connect(&workbench_, &Workbench::running_changed, this, &MainWindow::update_actions);
  connect(&workbench_, &Workbench::finished, this, [this](const RunFinished& finish) {
    if (!finish.error.empty()) notice_->show_error(qt_text(finish.error));
  });
  refresh();
  update_actions();
}

// The pages refer to the workbench, so they go before it does.
MainWindow::~MainWindow() { delete takeCentralWidget(); }

void MainWindow::add_page(Page* page, const QString& title, const QString& tip) {
  pages_.push_back(page);
  stack_->addWidget(page);
  top_->tabs().setTabToolTip(top_->tabs().addTab(title), tip);
  connect(page, &Page::plan_changed, this, &MainWindow::update_actions);
  connect(page, &Page::run_requested, &workbench_, &Workbench::start);
}

void MainWindow::add_run_menu() {
  QMenu* const menu = menuBar()->addMenu("&Run");
  run_ = menu->addAction("&Run", this,
                         [this] { attempt([this] { workbench_.start(page().plan()); }); });
  run_->setShortcuts({Qt::CTRL | Qt::Key_Return, Qt::CTRL | Qt::Key_Enter});
  stop_ = menu->addAction("&Stop", Qt::Key_Escape, this, &MainWindow::stop);
  stop_->setToolTip("Stop after the launch in flight, and keep what was measured (Esc)");
  top_->set_actions(run_, stop_);
}

Page& MainWindow::page() const {
  return *pages_.at(static_cast<std::size_t>(stack_->currentIndex()));
}

Page& MainWindow::turn_to(Task task) {
  const auto found = std::ranges::find(pages_, task, &Page::task);
  top_->tabs().setCurrentIndex(found == pages_.end() ? 0
                                                     : static_cast<int>(found - pages_.begin()));
  return page();
}

void MainWindow::update_actions() {
  QString obstacle;
  try {
    page().plan();
  } catch (const InputError& error) {
    obstacle = qt_text(error.what());
  }
  const bool running = workbench_.is_running();
  run_->setEnabled(!running && obstacle.isEmpty() && top_->devices().currentIndex() >= 0);
  run_->setToolTip(obstacle.isEmpty() ? "Measure what this page is set up for (Ctrl+Return)"
                                      : as_markup(obstacle));
  stop_->setEnabled(running);
  top_->devices().setEnabled(!running);
}

void MainWindow::show_devices() {
  const Survey& survey = workbench_.survey();
  QComboBox& devices = top_->devices();
  for (const DeviceInfo& device : survey.devices) {
    const bool needs_id = device.gpu_count > 1;
    devices.addItem(qt_text(needs_id ? device.id + " · " + device.name : device.name),
                    qt_text(device.id));
  }
  devices.setCurrentIndex(std::max(0, devices.findData(qt_text(wanted_device_))));
  if (!survey.notice.empty() && !notice_->isVisible()) {
    const bool no_gpu = !survey.devices.front().is_gpu;
    notice_->show_notice(qt_text((no_gpu ? "Running on the CPU queue. " : "") + survey.notice),
                         no_gpu);
  }
}

void MainWindow::choose_device() {
  const DeviceInfo& device =
      workbench_.survey().devices.at(static_cast<std::size_t>(top_->devices().currentIndex()));
  for (Page* const each : pages_) each->set_device(device);
  update_actions();
}

void MainWindow::show_plan(const Plan& plan) {
  schedule(plan, workbench_.catalogue(), {});
  schedule_pitfalls(plan, {});
  wanted_device_ = plan.device;
  if (const int index = top_->devices().findData(qt_text(plan.device)); index >= 0) {
    top_->devices().setCurrentIndex(index);
  }
  turn_to(plan.task).show_plan(plan);
  update_actions();
}

void MainWindow::run(const Plan& plan) {
  show_plan(plan);
  workbench_.start(plan);
}

void MainWindow::show_recording(Recording recording) {
  const Plan plan = recording.runs.front().start.plan;
  workbench_.add(std::move(recording));
  Page& shown = turn_to(plan.task);
  if (plan.task == Task::pitfalls) shown.show_plan(plan);
}

void MainWindow::open(const std::filesystem::path& path) {
  Document document = open_document(path);
  if (const auto* const plan = std::get_if<Plan>(&document)) {
    show_plan(*plan);
  } else {
    show_recording(std::get<Recording>(std::move(document)));
  }
  status_->say(qt_text("Opened " + path.string()));
}

void MainWindow::open_example() {
  QFile file(":/example.syncscope");
  file.open(QIODevice::ReadOnly);
  Recording example = parse_recording(file.readAll().toStdString());
  const std::string source = describe_run(example.runs.back());
  workbench_.add(std::move(example));
  notice_->show_notice(
      qt_text("Every page now shows an example recording, measured on " + source + "."));
}

void MainWindow::export_page(const std::filesystem::path& path, QSize picture_size) {
  export_file(path, page().sheet(), page().shown_runs(), picture_size);
  status_->say(qt_text("Wrote " + path.string()));
}

void MainWindow::attempt(const std::function<void()>& action) {
  notice_->clear_error();
  try {
    action();
  } catch (const InputError& error) {
    notice_->show_error(qt_text(error.what()));
  }
}

void MainWindow::closeEvent(QCloseEvent* event) {
  stop();
  QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  const QList<QUrl> urls = event->mimeData()->urls();
  if (!urls.isEmpty() && urls.front().isLocalFile()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  attempt([&] {
    for (const QUrl& url : event->mimeData()->urls()) open(url.toLocalFile().toStdString());
  });
}

}  // namespace syncscope
