#include "ui/dialogs.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QPushButton>
#include <QSpinBox>
#include <algorithm>

#include "ui/charts/pictures.h"
#include "ui/panels/controls.h"
#include "ui/text.h"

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

std::optional<QSize> ask_picture_size(QWidget& parent) {
  QDialog dialog(&parent);
  dialog.setWindowTitle("Picture size");
  auto* const form = new QFormLayout(&dialog);
  const auto add_side = [&](const QString& name, const QString& tip, int least, int value) {
    auto* const side = described(new QSpinBox, name.toLower(), name, tip);
    side->setRange(least, kLargestPictureSide);
    side->setSingleStep(100);
    side->setSuffix(" pixels");
    side->setValue(value);
    form->addRow(name, side);
    return side;
  };
  const QSpinBox* const width = add_side("Width", "The layout is the same at any width.",
                                         kSmallestPictureSide, kDefaultPictureWidth);
  QSpinBox* const height =
      add_side("Height", "At its lowest, the charts take the height that they need.", 0, 0);
  height->setSpecialValueText("As the charts need");
  auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  form->addRow(buttons);
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  if (dialog.exec() != QDialog::Accepted) return std::nullopt;
  return QSize(width->value(),
               height->value() == 0 ? 0 : std::max(height->value(), kSmallestPictureSide));
}

}  // namespace syncscope
