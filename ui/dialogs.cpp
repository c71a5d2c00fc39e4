#include "ui/dialogs.h"

#include <QFileDialog>

namespace syncscope {

std::string ask_where_to_save(QWidget& parent, const QString& title, const QString& name,
                              const QStringList& filters) {
  QFileDialog dialog(&parent, title);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters(filters);
  const auto use_suffix = [&](const QString& filter) {
    dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
  };
  QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, use_suffix);
  use_suffix(filters.front());
  // With its ending, so that it cannot be the name of a folder.
  dialog.selectFile(name + "." + dialog.defaultSuffix());
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front().toStdString()
                                            : std::string();
}

}  // namespace syncscope
