#include "core/model/own_kernel.h"

#include <algorithm>

#include "core/model/names.h"

namespace syncscope {

KernelSource anchored(KernelSource source, const std::filesystem::path& folder) {
  const auto anchor = [&](std::string& path) {
    path = std::filesystem::absolute(folder / path).lexically_normal();
  };
  anchor(source.file);
  for (auto* paths : {&source.includes, &source.sources, &source.library_folders})
    std::ranges::for_each(*paths, anchor);
  return source;
}

KernelChoice anchored_choice(KernelChoice choice, const std::filesystem::path& folder) {
  choice.source = anchored(choice.source, folder);
  for (auto& [key, text] : choice.arguments) {
    const auto [length, fill] = split_buffer_text(text);
    if (is_array_file(fill)) text = length + ":" + anchored({fill}, folder).file;
  }
  return choice;
}

BufferText split_buffer_text(std::string_view text) {
  text = trimmed(text);
  const std::size_t colon = text.find(':');
  if (colon != std::string_view::npos) {
    return {std::string(trimmed(text.substr(0, colon))),
            std::string(trimmed(text.substr(colon + 1)))};
  }
  const bool is_fill = text == "random" || text == "zero" || text == "ramp" ||
                       text.starts_with("index") || text.starts_with("range(") ||
                       is_array_file(text);
  return is_fill ? BufferText{"", std::string(text)} : BufferText{std::string(text), ""};
}

}  // namespace syncscope
