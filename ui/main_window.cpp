#include "ui/main_window.h"

#include <QApplication>
#include <QDragEnterEvent>
#include <QKeyEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QStackedWidget>
#include <QTabBar>
#include <QVBoxLayout>
#include <algorithm>

#include "core/engine/pitfall_runner.h"
#include "core/engine/schedule.h"
#include "core/sources/source.h"
#include "ui/editor.h"
#include "ui/manual.h"
#include "ui/menus.h"
#include "ui/pages/page.h"
#include "ui/panels/controls.h"
#include "ui/panels/device_picker.h"
#include "ui/panels/notice_bar.h"
#include "ui/panels/status_strip.h"
#include "ui/panels/top_bar.h"
#include "ui/text.h"
#include "ui/window_state.h"

namespace syncscope {

MainWindow::MainWindow(Backend& backend, const Home& home)
    : preferences_(home.settings),
      workbench_(backend, home),
      picker_(new DevicePicker(workbench_, preferences_)),
      top_(new TopBar(picker_)),
      notice_(new NoticeBar("notice")),
      stack_(new QStackedWidget),
      status_(new StatusStrip(workbench_)),
      documents_(*this, workbench_, *notice_, *status_),
      capture_and_edit_(*this, *notice_) {
  // With a style sheet on, Qt styles a whole panel again each time that it is put in another.
  const QString style_sheet = qApp->styleSheet();
  qApp->setStyleSheet({});
  setWindowTitle("SyncScope");
  setWindowIcon(QIcon(":/syncscope.svg"));
  setAcceptDrops(true);
  resize(1600, 960);

  auto* const body = new QWidget;
  QVBoxLayout* const column = make_column(body, 0, 0);
  column->addWidget(top_);
  column->addWidget(notice_);
  column->addWidget(stack_, 1);
  setCentralWidget(body);
  setStatusBar(status_);

  for (const PageKind& kind : page_kinds()) {
    if (kind.make) add_page(kind);
  }
  export_ = add_file_menu(*this);
  add_edit_menu(*this);
  add_run_menu();
  add_view_menu(*this, top_->tabs());
  add_help_menu(*this);
  qApp->setStyleSheet(style_sheet);
  connect_parts();
  restore_layout(preferences_, *this, pages_);
  if (const auto plan = preferences_.last_plan(page().task()); plan && plan->device != kCpuDeviceId)
    picker_->want_device(plan->device);
  workbench_.runs().restore(home.journals);
  qApp->installEventFilter(this);
  page().refresh();
  update_actions();
}

// The pages refer to the workbench, so they go before it does.
MainWindow::~MainWindow() {
  qApp->removeEventFilter(this);
  delete takeCentralWidget();
}

void MainWindow::connect_parts() {
  connect(&top_->tabs(), &QTabBar::currentChanged, this, [this](int index) {
    stack_->setCurrentIndex(index);
    page().refresh();
    update_actions();
  });
  connect(picker_, &DevicePicker::device_changed, this, [this] {
    for (Page* const each : pages_) each->set_device(picker_->device().value_or(DeviceInfo()));
    update_actions();
  });
  connect(picker_, &DevicePicker::refused, notice_, &NoticeBar::show_error);
  connect(&workbench_.runs(), &RunLibrary::changed, this, [this] { page().refresh(); });
  connect(&workbench_.runs(), &RunLibrary::removed, this,
          [this] { std::ranges::for_each(pages_, &Page::refresh); });
  connect(&workbench_, &Workbench::surveyed, this, &MainWindow::greet, Qt::SingleShotConnection);
  connect(&workbench_, &Workbench::running_changed, this, &MainWindow::update_actions);
  connect(&workbench_, &Workbench::problem_reported, notice_, &NoticeBar::show_error);
  connect(&workbench_, &Workbench::finished, this,
          [this](const RunFinished& finish, const Run* run) {
            try {
              capture_and_edit_.follow(run);
            } catch (const InputError& error) {
              notice_->show_error(qt_text(error.what()));
            }
            explain_end(finish, run);
          });
  connect(&workbench_, &Workbench::started, notice_, &NoticeBar::clear_hint);
}

void MainWindow::add_page(const PageKind& kind) {
  Page* const page = kind.make(kind, workbench_);
  pages_.push_back(page);
  stack_->addWidget(page);
  top_->tabs().setTabToolTip(top_->tabs().addTab(kind.tab), qt_text(kind.description));
  connect(page, &Page::plan_changed, this, &MainWindow::update_actions);
  connect(page, &Page::plan_wanted, this,
          [this](const Plan& plan) { attempt([&] { show_plan(plan); }); });
  connect(page, &Page::edit_requested, this, [this](const QString& file, int line) {
    attempt([&] { open_in_editor(*this, preferences_, file, line); });
  });
  connect(page, &Page::capture_requested, this,
          [this](const HeldRun& held, const KernelTotals& kernel) {
            attempt([&] { capture_and_edit_.begin(held, kernel); });
          });
  connect(page, &Page::follow_up_requested, this, [this](const HeldRun& held, const Plan& plan) {
    attempt([&] { follow_up(held, plan); });
  });
  connect(page, &Page::run_requested, this, &MainWindow::start);
  connect(page, &Page::rerun_requested, this, [this](const Plan& plan, int beside) {
    attempt([&] { workbench_.start(plan, picker_->launchers(), beside); });
  });
  connect(page, &Page::repeat_requested, this,
          [this](const HeldRun& held) { attempt([&] { repeat(held); }); });
}

void MainWindow::add_run_menu() {
  QMenu* const menu = menuBar()->addMenu("&Run");
  run_ = menu->addAction("&Run", this, [this] { attempt([this] { start(page().plan()); }); });
  run_->setShortcuts({Qt::CTRL | Qt::Key_Return, Qt::CTRL | Qt::Key_Enter});
  stop_ = menu->addAction("&Stop", Qt::Key_Escape, this, &MainWindow::stop);
  stop_->setToolTip("Stop after the current launch, and keep the results so far (Esc)");
  top_->set_actions(run_, stop_, export_);
}

Page& MainWindow::page() const {
  return *pages_.at(static_cast<std::size_t>(stack_->currentIndex()));
}

Page& MainWindow::turn_to(Task task) {
  const auto found = std::ranges::find(pages_, job_of(task).listed_with, &Page::task);
  top_->tabs().setCurrentIndex(found == pages_.end() ? 0
                                                     : static_cast<int>(found - pages_.begin()));
  return page();
}

void MainWindow::update_actions() {
  QString problem;
  try {
    page().plan();
  } catch (const InputError& error) {
    problem = qt_text(error.what());
  }
  const bool running = workbench_.is_running();
  run_->setEnabled(!running && problem.isEmpty() && picker_->device());
  run_->setToolTip(problem.isEmpty() ? "Run with the settings on this page (Ctrl+Return)"
                                     : as_markup(problem));
  stop_->setEnabled(running);
  picker_->setEnabled(!running);
}

void MainWindow::greet() {
  if (notice_->isVisible() || picker_->launchers() != std::vector{kThisMachine}) return;
  const Survey& survey = workbench_.survey();
  const bool has_gpu = survey.notice.empty() || survey.devices.front().is_gpu;
  if (has_gpu && !survey.notice.empty()) return notice_->show_notice(qt_text(survey.notice));
  const std::vector<NoticeBar::Offer> offers{
      {"first-steps", "Read the tutorial", "Open a short tutorial, from a first sweep to an audit.",
       [this] { show_manual(*this, "tutorial"); }},
      {"example", "See example results", "Open a recording from a real GPU.",
       [this] { attempt([this] { documents_.open_example(); }); }}};
  if (has_gpu) {
    if (workbench_.runs().all().empty() && !workbench_.is_running())
      notice_->show_hint("New to SyncScope? Press Run to time a first kernel.", offers);
  } else if (workbench_.runs().front(page().task())) {
    status_->say(qt_text("New runs will use the CPU queue. " + survey.notice));
  } else {
    notice_->show_hint(qt_text("Running on the CPU queue. " + survey.notice), offers);
  }
}

void MainWindow::explain_end(const RunFinished& finish, const Run* run) {
  if (!finish.error.empty()) {
    if (!page().take_error(finish.error)) notice_->show_error(qt_text(finish.error));
  } else if (run && !run->start.device.is_gpu &&
             !std::ranges::all_of(run->start.plan.kernels, is_python)) {
    const bool has_gpu = workbench_.survey(picker_->launchers().front()).devices.size() > 1;
    notice_->show_hint(
        has_gpu ? "Your own kernels need a GPU. Choose one at the top, in place of the CPU queue."
                : "Your own kernels need a GPU, and this machine has none.",
        {{"add-machine", "Add a machine…",
          "Run them on another machine, through ssh, srun or a container.",
          [this] { picker_->add_target(); }}});
  }
}

void MainWindow::set_chart_only(bool is_only) {
  top_->setHidden(is_only);
  status_->setHidden(is_only);
  for (const Page* const each : pages_) each->workspace().set_chart_only(is_only);
}

void MainWindow::show_plan(const Plan& plan) {
  if (!plan.job().runs_program) schedule(plan, workbench_.catalogue(), {});
  schedule_pitfalls(plan, {});
  picker_->want_device(plan.device);
  turn_to(plan.task).show_plan(plan);
  update_actions();
}

void MainWindow::start(const Plan& plan) {
  preferences_.set_last_plan(plan);
  workbench_.start(plan, picker_->launchers());
}

void MainWindow::run(const Plan& plan) {
  show_plan(plan);
  start(plan);
}

void MainWindow::repeat(const HeldRun& held) {
  const Plan& plan = held.run.start.plan;
  show_plan(plan);
  if (held.launcher) return workbench_.start(plan, {*held.launcher});
  // A file's run came from another machine, and may name a program that the user has not seen.
  if (!plan.job().runs_program && !runs_users_code(plan)) return start(page().plan());
  offer_plan(plan);
}

void MainWindow::follow_up(const HeldRun& held, const Plan& plan) {
  held.launcher ? workbench_.start(plan, {*held.launcher}) : offer_plan(plan);
}

void MainWindow::offer_plan(const Plan& plan) {
  show_plan(plan);
  page().workspace().hold_open(Side::left);
  notice_->show_notice(
      "This run was opened from a file, and would run the code that the file names. Check the "
      "settings, and then press Run.");
}

void MainWindow::attempt(const std::function<void()>& action) {
  notice_->clear_error();
  try {
    action();
  } catch (const InputError& error) {
    notice_->show_error(qt_text(error.what()));
  } catch (const std::bad_alloc&) {
    notice_->show_error("There is not enough memory for that. No run in the window was lost.");
  }
}

void MainWindow::closeEvent(QCloseEvent* event) {
  stop();
  remember_layout(preferences_, *this, pages_);
  QMainWindow::closeEvent(event);
}

void MainWindow::changeEvent(QEvent* event) {
  QMainWindow::changeEvent(event);
  if (event->type() == QEvent::ActivationChange && isActiveWindow()) workbench_.runs().catch_up();
}

// On X11 a text field takes Ctrl+E for "end of line".
bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride ||
      QKeySequence(static_cast<QKeyEvent*>(event)->keyCombination()) != export_->shortcut())
    return QMainWindow::eventFilter(watched, event);
  event->ignore();
  return true;
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  const QList<QUrl> urls = event->mimeData()->urls();
  if (!urls.isEmpty() && urls.front().isLocalFile()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  attempt([&] {
    for (const QUrl& url : event->mimeData()->urls())
      documents_.open(url.toLocalFile().toStdString());
  });
}

}  // namespace syncscope
