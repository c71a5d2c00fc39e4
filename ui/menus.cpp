#include "ui/menus.h"

#include <QActionGroup>
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QTabBar>
#include <tuple>

#include "core/io/plan_file.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/os/files.h"
#include "ui/charts/pictures.h"
#include "ui/editor.h"
#include "ui/export_dialog.h"
#include "ui/main_window.h"
#include "ui/manual.h"
#include "ui/pages/page.h"
#include "ui/panels/controls.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

QAction* add_attempt(MainWindow& window, QMenu& menu, const char* id, const QString& text,
                     const QKeySequence& keys, const std::function<void()>& action) {
  QAction* const added =
      menu.addAction(text, keys, &window, [&window, action] { window.attempt(action); });
  added->setObjectName(id);
  return added;
}

/// Empty if the user cancels. A name with no extension gets that of the chosen filter.
std::string ask_where_to_save(MainWindow& window, const QString& title,
                              const QStringList& filters) {
  QFileDialog dialog(&window, QString(title).remove('&'));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters(filters);
  const auto use_suffix = [&](const QString& filter) {
    dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
  };
  QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, use_suffix);
  use_suffix(filters.front());
  // With its ending, so that it cannot be the name of a folder.
  dialog.selectFile(qt_text(name_of(window.page().task())) + "." + dialog.defaultSuffix());
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front().toStdString()
                                            : std::string();
}

using PublicationOf = Publication (Documents::*)() const;

void add_export(MainWindow& window, QMenu& menu, const char* id, const QString& text,
                const QKeySequence& keys, const QStringList& filters,
                PublicationOf source = &Documents::publication) {
  add_attempt(window, menu, id, text + "…", keys, [&window, text, filters, source] {
    std::string path = ask_where_to_save(window, text, filters);
    if (path.empty()) return;
    // The format goes by the name, so "all.csv" would hold summaries though samples were asked for.
    const QString ending = filters.front().section('*', 1).chopped(1);
    if (ending.count('.') > 1 && !qt_text(path).endsWith(ending, Qt::CaseInsensitive))
      throw InputError(("That file's name must end in " + ending + ".").toStdString());
    window.documents().publish(path, (window.documents().*source)());
  });
}

void add_recent_files(MainWindow& window, QMenu& file_menu) {
  QMenu* const menu = file_menu.addMenu("Open re&cent");
  menu->setObjectName("recent-files");
  QObject::connect(menu, &QMenu::aboutToShow, &window, [&window, menu] {
    menu->clear();
    const QStringList paths = window.preferences().recent_files();
    for (const QString& path : paths)
      add_attempt(window, *menu, "", as_menu_text(path.toStdString()), {},
                  [&window, path] { window.documents().open(path.toStdString()); });
    menu->addSeparator();
    menu->addAction("Clear this list", &window,
                    [&window] { window.preferences().clear_recent_files(); })
        ->setEnabled(!paths.isEmpty());
  });
}

void export_with_preview(MainWindow& window) {
  Documents& documents = window.documents();
  Publication what = documents.publication();
  if (what.recording.runs.empty())
    throw InputError("There is nothing to export yet. Run something, or open a file.");
  what.sheet.title = window.page().sheet().title;
  ExportDialog dialog(window, std::move(what), documents.title);
  if (dialog.exec() != QDialog::Accepted) return;
  if (const std::string path = ask_where_to_save(window, "Export", {dialog.filter()});
      !path.empty())
    documents.publish(path, dialog.publication());
}

void add_exports(MainWindow& window, QMenu& menu) {
  add_export(window, menu, "export-table", "Export &table", Qt::CTRL | Qt::SHIFT | Qt::Key_E,
             {"CSV table (*.csv)"});
  add_export(window, menu, "export-samples", "Export ra&w samples", {},
             {"CSV table (*.samples.csv)"});
  add_export(window, menu, "export-report", "Export &report", {},
             {"Web page (*.html)", "Markdown (*.md)"});
  add_export(window, menu, "export-trace", "Export time&lines for Perfetto", {},
             {"Chrome trace (*.trace.json)"}, &Documents::publication_of_all);
  add_export(window, menu, "export-sarif", "Export &findings for a pull request", {},
             {"SARIF (*.sarif)"});
}

void add_copying(MainWindow& window, QMenu& menu) {
  add_attempt(window, menu, "copy-chart", "Cop&y chart", Qt::CTRL | Qt::SHIFT | Qt::Key_C,
              [&window] {
                const Sheet sheet = window.documents().sheet();
                if (sheet.empty()) throw InputError("There is no chart to copy yet.");
                QGuiApplication::clipboard()->setImage(sheet_image(sheet));
              });
  add_attempt(window, menu, "copy-markdown", "Copy as &Markdown", {}, [&window] {
    const Publication what = window.documents().publication();
    if (what.recording.runs.empty()) throw InputError("There is no result to copy yet.");
    QGuiApplication::clipboard()->setText(qt_text(markdown_of(what)));
  });
}

void add_folds(MainWindow& window, QMenu& menu) {
  for (const auto& [side, text, key] :
       {std::tuple{Side::left, "Show or hide the le&ft panel", Qt::Key_F7},
        {Side::lower, "Show or hide the d&etails", Qt::Key_F8},
        {Side::right, "Show or hide the &runs", Qt::Key_F9}})
    menu.addAction(text, key, &window,
                   [&window, which = side] { window.page().workspace().toggle(which); });
  QAction* const only = menu.addAction("&Chart only", Qt::Key_F11);
  only->setObjectName("chart-only");
  only->setCheckable(true);
  QToolButton* const back = make_link("show-panels", "Show the panels (F11)  ",
                                      "Show the panels around the chart again.");
  window.menuBar()->setCornerWidget(back);
  back->hide();
  QObject::connect(back, &QToolButton::clicked, only, &QAction::toggle);
  QObject::connect(only, &QAction::toggled, back, &QWidget::setVisible);
  QObject::connect(only, &QAction::toggled, &window, &MainWindow::set_chart_only);
}

}  // namespace

QAction* add_file_menu(MainWindow& window) {
  QMenu& menu = *window.menuBar()->addMenu("&File");
  add_attempt(window, menu, "open", "&Open…", QKeySequence::Open, [&window] {
    const QString path = QFileDialog::getOpenFileName(
        &window, "Open", {},
        "Recordings, plans, tables and kernels (*.syncscope *.json "
        "*.csv *.tsv *.txt *.md *.log *.gz *.cu *.py *.launch);;All files (*)");
    if (!path.isEmpty()) window.documents().open(path.toStdString());
  });
  add_recent_files(window, menu);
  add_attempt(window, menu, "paste", "P&aste table", QKeySequence::Paste, [&window] {
    window.documents().open_text(QGuiApplication::clipboard()->text().toStdString());
  });
  menu.addSeparator();
  add_export(window, menu, "save", "&Save open runs", QKeySequence::Save,
             {"Recording (*.syncscope)"}, &Documents::publication_of_all);
  add_export(window, menu, "save-shown", "Sa&ve shown runs", Qt::CTRL | Qt::SHIFT | Qt::Key_S,
             {"Recording (*.syncscope)"});
  add_attempt(window, menu, "save-plan", "Save &plan…", {}, [&window] {
    const Plan plan = window.page().plan();
    const std::string path = ask_where_to_save(window, "Save plan", {"Plan (*.json)"});
    if (!path.empty()) write_file(path, format_plan(plan) + "\n");
  });
  menu.addSeparator();
  QAction* const export_chart =
      add_attempt(window, menu, "export-chart", "&Export…", Qt::CTRL | Qt::Key_E,
                  [&window] { export_with_preview(window); });
  export_chart->setToolTip("Export this page as a picture, a report or a table (Ctrl+E)");
  add_exports(window, menu);
  menu.addSeparator();
  add_attempt(window, menu, "editor", "E&ditor…", {},
              [&window] { choose_editor(window, window.preferences()); });
  menu.addSeparator();
  menu.addAction("&Quit", Qt::CTRL | Qt::Key_Q, &window, &QWidget::close);
  return export_chart;
}

void add_edit_menu(MainWindow& window) {
  QMenu& menu = *window.menuBar()->addMenu("&Edit");
  RunLibrary& runs = window.runs();
  QAction* const undo =
      add_attempt(window, menu, "undo", "&Undo delete", QKeySequence::Undo, [&window, &runs] {
        window.turn_to(runs.last_removed()->task());
        runs.undo_remove();
      });
  undo->setEnabled(false);
  QObject::connect(&runs, &RunLibrary::changed, undo,
                   [undo, &runs] { undo->setEnabled(runs.last_removed() != nullptr); });
  add_copying(window, menu);
}

void add_view_menu(MainWindow& window, QTabBar& pages) {
  QMenu& menu = *window.menuBar()->addMenu("&View");
  for (int index = 0; index < pages.count(); ++index) {
    menu.addAction(pages.tabText(index), QKeySequence(QString("Ctrl+%1").arg(index + 1)), &pages,
                   [&pages, index] { pages.setCurrentIndex(index); });
  }
  menu.addSeparator();
  add_folds(window, menu);
  menu.addSeparator();
  auto* const themes = new QActionGroup(&menu);
  for (const ThemeChoice choice : {ThemeChoice::system, ThemeChoice::light, ThemeChoice::dark}) {
    QAction* const action = menu.addAction(qt_text("&" + capitalised(name_of(choice)) + " theme"),
                                           &window, [&window, choice] {
                                             apply_theme(choice);
                                             window.preferences().set_theme(choice);
                                             window.page().refresh();
                                           });
    action->setObjectName(qt_text("theme-" + name_of(choice)));
    action->setCheckable(true);
    action->setChecked(choice == window.preferences().theme());
    themes->addAction(action);
  }
}

void add_help_menu(MainWindow& window) {
  QMenu& menu = *window.menuBar()->addMenu("&Help");
  add_attempt(window, menu, "tutorial", "&Tutorial", {},
              [&window] { show_manual(window, "tutorial"); });
  add_attempt(window, menu, "manual", "&Manual", Qt::Key_F1,
              [&window] { show_manual(window, "window"); });
  add_attempt(window, menu, "glossary", "&Glossary", {},
              [&window] { show_manual(window, "glossary"); });
  menu.addSeparator();
  add_attempt(window, menu, "open-example", "Open &example", {},
              [&window] { window.documents().open_example(); });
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
