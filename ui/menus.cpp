#include "ui/menus.h"

#include <QActionGroup>
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QInputDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QTabBar>

#include "core/io/plan_file.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/os/files.h"
#include "ui/charts/pictures.h"
#include "ui/dialogs.h"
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

std::string ask_for_page(MainWindow& window, const QString& title, const QStringList& filters) {
  return ask_where_to_save(window, QString(title).remove('&'),
                           qt_text(name_of(window.page().task())), filters);
}

using PublicationOf = Publication (Documents::*)() const;

void add_export(MainWindow& window, QMenu& menu, const char* id, const QString& text,
                const QKeySequence& keys, const QStringList& filters,
                PublicationOf source = &Documents::publication) {
  add_attempt(window, menu, id, text + "…", keys, [&window, text, filters, source] {
    std::string path = ask_for_page(window, text, filters);
    if (path.empty()) return;
    // The format goes by the name, so "all.csv" would hold summaries though samples were asked for.
    const QString ending = filters.front().section('*', 1).chopped(1);
    if (ending.count('.') > 1 && !qt_text(path).endsWith(ending, Qt::CaseInsensitive))
      throw InputError(("That file's name must end in " + ending + ".").toStdString());
    Publication what = (window.documents().*source)();
    if (lower_case(path).ends_with(".png") && !what.sheet.empty()) {
      const std::optional<QSize> size = ask_picture_size(window);
      if (!size) return;
      what.picture_size = *size;
    }
    window.documents().publish(path, what);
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

void add_exports(MainWindow& window, QMenu& menu) {
  add_export(window, menu, "export-chart", "Export c&hart", Qt::CTRL | Qt::Key_E,
             {"PNG picture (*.png)", "SVG drawing (*.svg)", "PDF document (*.pdf)"});
  add_export(window, menu, "export-table", "Export &table", Qt::CTRL | Qt::SHIFT | Qt::Key_E,
             {"CSV table (*.csv)"});
  add_export(window, menu, "export-samples", "Export ra&w samples", {},
             {"CSV table (*.samples.csv)"});
  add_export(window, menu, "export-report", "Export &report", {},
             {"Web page (*.html)", "Markdown (*.md)"});
  add_export(window, menu, "export-trace", "Export time&lines for Perfetto", {},
             {"Chrome trace (*.trace.json)"}, &Documents::publication_of_all);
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

}  // namespace

void add_file_menu(MainWindow& window) {
  QMenu& menu = *window.menuBar()->addMenu("&File");
  add_attempt(window, menu, "open", "&Open…", QKeySequence::Open, [&window] {
    const QString path =
        QFileDialog::getOpenFileName(&window, "Open", {},
                                     "Recordings, plans, tables and kernels (*.syncscope *.json "
                                     "*.csv *.tsv *.txt *.cu);;All files (*)");
    if (!path.isEmpty()) window.documents().open(path.toStdString());
  });
  add_recent_files(window, menu);
  add_attempt(window, menu, "paste", "P&aste table", QKeySequence::Paste, [&window] {
    window.documents().open_text(QGuiApplication::clipboard()->text().toStdString());
  });
  menu.addSeparator();
  add_export(window, menu, "save", "&Save all runs", QKeySequence::Save,
             {"Recording (*.syncscope)"}, &Documents::publication_of_all);
  add_export(window, menu, "save-shown", "Sa&ve shown runs", Qt::CTRL | Qt::SHIFT | Qt::Key_S,
             {"Recording (*.syncscope)"});
  add_attempt(window, menu, "save-plan", "Save &plan…", {}, [&window] {
    const Plan plan = window.page().plan();
    const std::string path = ask_for_page(window, "Save plan", {"Plan (*.json)"});
    if (!path.empty()) write_file(path, format_plan(plan) + "\n");
  });
  menu.addSeparator();
  add_exports(window, menu);
  add_attempt(window, menu, "picture-title", "&Title of exported charts…", {}, [&window] {
    std::string& title = window.documents().title;
    bool accepted = false;
    const QString typed = QInputDialog::getText(&window, "Title of exported charts",
                                                "Leave it empty for the headline.",
                                                QLineEdit::Normal, qt_text(title), &accepted);
    if (accepted) title = typed.trimmed().toStdString();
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
  add_attempt(window, menu, "open-example", "Open &example", {},
              [&window] { window.documents().open_example(); });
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
