#pragma once

#include <QStringList>
#include <string>

class QWidget;

namespace syncscope {

/// Empty if the user cancels. A name with no extension gets that of the chosen filter.
std::string ask_where_to_save(QWidget& parent, const QString& title, const QString& name,
                              const QStringList& filters);

}  // namespace syncscope
