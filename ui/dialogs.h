#pragma once

#include <QSize>
#include <QStringList>
#include <optional>
#include <string>

class QWidget;

namespace syncscope {

/// Empty if the user cancels. A name with no extension gets that of the chosen filter.
std::string ask_where_to_save(QWidget& parent, const QString& title, const QString& name,
                              const QStringList& filters);

/// In pixels; a height of 0 is what the charts need. None if the user cancels.
std::optional<QSize> ask_picture_size(QWidget& parent);

}  // namespace syncscope
