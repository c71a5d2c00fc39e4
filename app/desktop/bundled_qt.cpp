#include "app/desktop/bundled_qt.h"

#include <QCoreApplication>
#include <QFile>

#include "core/os/installation.h"
#include "core/os/shared_library.h"

namespace syncscope {
namespace {

void use_font_configuration(const std::filesystem::path& file) {
  const SharedLibrary fontconfig("libfontconfig.so.1");
  auto* const create = fontconfig.find<void*()>("FcConfigCreate");
  auto* const load = fontconfig.find<int(void*, const char*, int)>("FcConfigParseAndLoad");
  auto* const make_current = fontconfig.find<int(void*)>("FcConfigSetCurrent");
  if (!create || !load || !make_current) return;
  if (void* const configuration = create(); load(configuration, file.c_str(), 1) != 0)
    make_current(configuration);
}

}  // namespace

void use_bundled_qt() {
  const std::optional<std::filesystem::path> folder = desktop_libraries_of();
  if (!folder) return;
  // Only these: QT_PLUGIN_PATH would lead to the plugins of another Qt.
  QCoreApplication::setLibraryPaths({QFile::decodeName((*folder / "plugins").c_str())});
  use_font_configuration(*folder / "fonts.conf");
}

}  // namespace syncscope
