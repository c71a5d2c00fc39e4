#pragma once

namespace syncscope {

/// In an archive, has Qt use the plugins and the fonts that came with it. It sets no environment
/// variable, since users' programs and editors would inherit it. It must come before QApplication.
void use_bundled_qt();

}  // namespace syncscope
