#include <gtest/gtest.h>

#include <QApplication>

#include "tests/support/user_kernels.h"
#include "ui/theme.h"

// GoogleTest names and reports the tests, and Qt Test drives the window.
int main(int argc, char** argv) {
  syncscope::serve_if_pretend_child();
  qputenv("QT_QPA_PLATFORM", "offscreen");
  // The window must behave the same on a machine with a GPU.
  qputenv("CUDA_VISIBLE_DEVICES", "-1");
  QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  const QApplication application(argc, argv);
  syncscope::apply_theme(syncscope::ThemeChoice::light);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
