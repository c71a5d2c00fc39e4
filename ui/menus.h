#pragma once

class QTabBar;

namespace syncscope {

class MainWindow;

void add_file_menu(MainWindow& window);
void add_view_menu(MainWindow& window, QTabBar& pages);
void add_help_menu(MainWindow& window);

}  // namespace syncscope
