#pragma once

#include <QSize>
#include <QStringList>
#include <optional>
#include <string>

#include "core/io/import/options.h"

class QWidget;

namespace syncscope {

/// Empty if the user cancels. A name with no extension gets that of the chosen filter.
std::string ask_where_to_save(QWidget& parent, const QString& title, const QString& name,
                              const QStringList& filters);

/// In pixels; a height of 0 is what the charts need. None if the user cancels.
std::optional<QSize> ask_picture_size(QWidget& parent);

/// Asks what a table leaves open, and puts the answer in `options`. False if the user cancels.
bool settle(QWidget& parent, const Ambiguity& doubt, ImportOptions& options);

}  // namespace syncscope
