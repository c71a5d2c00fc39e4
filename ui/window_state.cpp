#include "ui/window_state.h"

#include <QSplitter>

#include "core/model/errors.h"

namespace syncscope {
namespace {

QString splitter_key(const Page& page, const QSplitter& splitter) {
  return page.objectName() + "-" + splitter.objectName();
}

}  // namespace

void restore_layout(const Preferences& preferences, QWidget& window,
                    const std::vector<Page*>& pages) {
  window.restoreGeometry(preferences.layout("window"));
  for (Page* const page : pages) {
    for (QSplitter* const splitter : page->findChildren<QSplitter*>())
      splitter->restoreState(preferences.layout(splitter_key(*page, *splitter)));
    page->workspace().restore_folds(preferences.layout(page->objectName() + "-folds"));
    try {
      if (const auto plan = preferences.last_plan(page->task())) page->show_plan(*plan);
    } catch (const InputError&) {
      continue;  // It names something that this build lacks, so the page keeps its default.
    }
  }
}

void remember_layout(Preferences& preferences, const QWidget& window,
                     const std::vector<Page*>& pages) {
  preferences.set_layout("window", window.saveGeometry());
  for (const Page* const page : pages) {
    for (const QSplitter* const splitter : page->findChildren<QSplitter*>()) {
      // Folded details keep the height that they last had.
      if (splitter->orientation() == Qt::Horizontal || page->workspace().is_open(Side::lower))
        preferences.set_layout(splitter_key(*page, *splitter), splitter->saveState());
    }
    preferences.set_layout(page->objectName() + "-folds", page->workspace().folds());
    try {
      preferences.set_last_plan(page->plan());
    } catch (const InputError&) {
      continue;  // Half filled in: the last whole plan stays.
    }
  }
}

}  // namespace syncscope
