#include "core/sources/cuda_file/source_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/os/files.h"

namespace syncscope {
namespace {

/// Every name in an #include line, whichever branch of an #if it stands in.
std::vector<std::string> included_names(std::string_view text) {
  std::vector<std::string> names;
  for (std::string_view line : split(text, '\n')) {
    line = trimmed(line);
    if (!line.starts_with('#') || !trimmed(line.substr(1)).starts_with("include")) continue;
    const std::size_t open = line.find_first_of("\"<");
    const std::size_t close = line.find_first_of("\">", open + 1);
    if (open != std::string_view::npos && close != std::string_view::npos)
      names.emplace_back(line.substr(open + 1, close - open - 1));
  }
  return names;
}

}  // namespace

SourceTexts gather_sources(const KernelSource& source) {
  const KernelSource whole = anchored(source, ".");
  SourceTexts files;
  Bytes total;
  for (std::vector<std::filesystem::path> waiting{whole.file}; !waiting.empty();) {
    const std::filesystem::path path = waiting.back();
    waiting.pop_back();
    if (files.contains(path)) continue;
    const std::string& text = files[path] = read_text_file(path, kLargestSources);
    total = total + Bytes{text.size() + path.native().size()};
    if (total > kLargestSources) {
      throw InputError(fmt::format("{} and its headers are larger than {}.", source.file,
                                   format_bytes(kLargestSources)));
    }
    std::vector<std::string> folders = whole.includes;
    folders.push_back(path.parent_path());
    for (const std::string& name : included_names(text)) {
      for (const std::filesystem::path folder : folders) {
        std::error_code missing;
        if (std::filesystem::is_regular_file(folder / name, missing))
          waiting.push_back((folder / name).lexically_normal());
      }
    }
  }
  return files;
}

std::vector<std::string> source_paths(const KernelSource& source) {
  std::vector<std::string> paths;
  try {
    for (const auto& [path, text] : gather_sources(source)) paths.push_back(path);
  } catch (const InputError&) {
    paths = {anchored(source, ".").file};
  }
  return paths;
}

}  // namespace syncscope
