#pragma once

#include <QSize>
#include <filesystem>

#include "core/model/recording.h"
#include "ui/charts/pictures.h"

namespace syncscope {

/// Throws an InputError unless the extension is one that can be written, and the place is too.
void require_exportable(const std::filesystem::path& path);

/// Writes the picture or the data, as the extension says. Throws an InputError that names the
/// path, and leaves any old file whole.
void export_file(const std::filesystem::path& path, const Sheet& sheet, const Recording& recording,
                 QSize picture_size = {kDefaultPictureWidth, 0});

}  // namespace syncscope
