#pragma once

class QWidget;

namespace syncscope {

/// Opens the manual, which is built in, in a window of its own.
void show_manual(QWidget& parent);

}  // namespace syncscope
