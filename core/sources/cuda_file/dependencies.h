#pragma once

#include "core/sources/source_files.h"

namespace syncscope {

// What a file needs beyond itself, and that its user should not have to name.

/// The folders called Common, common or include beside a file's folder and its nearest parents.
std::vector<std::filesystem::path> neighbouring_folders(const std::filesystem::path& file);

bool is_of_pytorch(std::string_view header);
/// The header folders of the PyTorch that the default Python finds, if any of the texts includes
/// one of them.
std::vector<std::string> pytorch_folders(const SourceTexts& texts);
/// Whether the PyTorch with that include folder builds its extensions as C++20.
bool needs_cpp20(const std::filesystem::path& include);

std::vector<std::string> toolkit_library_folders(const std::filesystem::path& nvcc);
/// Those that the user names, and NVIDIA's whose headers were read. Throws InputError.
std::vector<std::string> libraries_for(const KernelSource& source,
                                       const std::vector<std::string>& headers);

}  // namespace syncscope
