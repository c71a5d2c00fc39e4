#include "ui/menus.h"

#include <QActionGroup>
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QTabBar>

#include "core/io/files.h"
#include "core/io/plan_file.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "ui/charts/pictures.h"
#include "ui/main_window.h"
#include "ui/pages/page.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

void add_attempt(MainWindow& window, QMenu& menu, const char* id, const QString& text,
                 const QKeySequence& keys, const std::function<void()>& action) {
  menu.addAction(text, keys, &window, [&window, action] { window.attempt(action); })
      ->setObjectName(id);
}

/// Empty if the user cancels. A name with no extension gets that of the chosen filter.
std::string ask_where_to_save(MainWindow& window, const QString& title,
                              const QStringList& filters) {
  QFileDialog dialog(&window, title);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters(filters);
  const auto use_suffix = [&](const QString& filter) {
    dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
  };
  QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, use_suffix);
  use_suffix(filters.front());
  dialog.selectFile(qt_text(name_of(window.page().task())));
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front().toStdString()
                                            : std::string();
}

void add_export(MainWindow& window, QMenu& menu, const char* id, const QString& text,
                const QKeySequence& keys, const QStringList& filters) {
  add_attempt(window, menu, id, text + "…", keys, [&window, text, filters] {
    const std::string path = ask_where_to_save(window, QString(text).remove('&'), filters);
    if (!path.empty()) window.export_page(path, {kDefaultPictureWidth, 0});
  });
}

}  // namespace

void add_file_menu(MainWindow& window) {
  QMenu& menu = *window.menuBar()->addMenu("&File");
  add_attempt(window, menu, "open", "&Open…", QKeySequence::Open, [&window] {
    const QString path = QFileDialog::getOpenFileName(
        &window, "Open", {}, "Recordings and plans (*.syncscope *.json);;All files (*)");
    if (!path.isEmpty()) window.open(path.toStdString());
  });
  add_export(window, menu, "save", "&Save recording", QKeySequence::Save,
             {"Recording (*.syncscope)"});
  add_attempt(window, menu, "save-plan", "Save &plan…", {}, [&window] {
    const Plan plan = window.page().plan();
    const std::string path = ask_where_to_save(window, "Save plan", {"Plan (*.json)"});
    if (!path.empty()) write_file(path, format_plan(plan) + "\n");
  });
  menu.addSeparator();
  add_export(window, menu, "export-chart", "Export &chart", Qt::CTRL | Qt::Key_E,
             {"PNG picture (*.png)", "SVG drawing (*.svg)", "PDF document (*.pdf)"});
  add_export(window, menu, "export-table", "Export &table", Qt::CTRL | Qt::SHIFT | Qt::Key_E,
             {"CSV table (*.csv)"});
  add_export(window, menu, "export-report", "Export &report", {}, {"Web page (*.html)"});
  add_attempt(window, menu, "copy-chart", "Cop&y chart", Qt::CTRL | Qt::SHIFT | Qt::Key_C,
              [&window] {
                const Sheet sheet = window.page().sheet();
                if (sheet.empty()) throw InputError("There is no chart to copy yet.");
                QGuiApplication::clipboard()->setImage(sheet_image(sheet));
              });
  menu.addSeparator();
  menu.addAction("&Quit", Qt::CTRL | Qt::Key_Q, &window, &QWidget::close);
}

void add_view_menu(MainWindow& window, QTabBar& pages) {
  QMenu& menu = *window.menuBar()->addMenu("&View");
  for (int index = 0; index < pages.count(); ++index) {
    menu.addAction(pages.tabText(index), QKeySequence(QString("Ctrl+%1").arg(index + 1)), &pages,
                   [&pages, index] { pages.setCurrentIndex(index); });
  }
  menu.addSeparator();
  auto* const themes = new QActionGroup(&menu);
  for (const ThemeChoice choice : {ThemeChoice::system, ThemeChoice::light, ThemeChoice::dark}) {
    QAction* const action = menu.addAction(qt_text(capitalised(name_of(choice)) + " theme"),
                                           &window, [choice] { apply_theme(choice); });
    action->setObjectName(qt_text("theme-" + name_of(choice)));
    action->setCheckable(true);
    action->setChecked(choice == ThemeChoice::system);
    themes->addAction(action);
  }
}

void add_help_menu(MainWindow& window) {
  QMenu& menu = *window.menuBar()->addMenu("&Help");
  add_attempt(window, menu, "open-example", "Open &example", {},
              [&window] { window.open_example(); });
  menu.addAction("&Moving round a chart", &window, [&window] {
    QMessageBox::about(
        &window, "Moving round a chart",
        "<p>The <b>wheel</b> zooms; over an axis, only that axis. Where the charts scroll, hold "
        "Ctrl.</p>"
        "<p><b>Drag</b> to zoom to a box, and <b>Shift+drag</b> to pan. <b>Backspace</b> goes "
        "back, and a <b>double click</b> or <b>Home</b> resets.</p>"
        "<p><b>Click</b> a point to select it, or a name in the legend to hide its series.</p>");
  });
  menu.addAction("&About SyncScope", &window, [&window] {
    QMessageBox::about(
        &window, "About SyncScope",
        "<p><b>SyncScope " SYNCSCOPE_VERSION
        "</b></p>"
        "<p>Times CUDA work properly, and shows what a naive timer would have said.</p>"
        "<p>The source is under the MIT licence. This program uses Qt Charts, and so is "
        "distributed under the GNU GPL, version 3.</p>");
  });
}

}  // namespace syncscope
