#pragma once

#include <QString>

#include "ui/models/preferences.h"

class QWidget;

namespace syncscope {

/// Asks for the editor's command, and remembers it. False if the user cancels. Throws InputError.
bool choose_editor(QWidget& parent, Preferences& preferences);

/// Starts the user's editor, with no shell, after asking which if that is not known. Throws
/// InputError.
void open_in_editor(QWidget& parent, Preferences& preferences, const QString& file, int line);

}  // namespace syncscope
