#pragma once

#include <vector>

#include "ui/models/preferences.h"
#include "ui/pages/page.h"

namespace syncscope {

// The window's size, its splitters, and each page's plan. Restoring a plan runs nothing.

void restore_layout(const Preferences& preferences, QWidget& window,
                    const std::vector<Page*>& pages);
void remember_layout(Preferences& preferences, const QWidget& window,
                     const std::vector<Page*>& pages);

}  // namespace syncscope
