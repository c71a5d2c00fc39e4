#pragma once

class QAction;
class QTabBar;

namespace syncscope {

class MainWindow;

/// Gives the action that exports.
QAction* add_file_menu(MainWindow& window);
void add_edit_menu(MainWindow& window);
void add_view_menu(MainWindow& window, QTabBar& pages);
void add_help_menu(MainWindow& window);

}  // namespace syncscope
