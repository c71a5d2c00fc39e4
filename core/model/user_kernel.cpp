#include "core/model/user_kernel.h"

#include <algorithm>
#include <array>

#include "core/model/names.h"
#include "core/model/words.h"

namespace syncscope {

std::string file_name_of(const KernelChoice& choice) {
  return std::filesystem::path(choice.source.file).filename();
}

FileAndName split_file_and_name(std::string_view text) {
  for (std::size_t colon = 0; (colon = text.find(':', colon + 1)) != text.npos;) {
    if (is_kernel_file(text.substr(0, colon)))
      return {std::string(text.substr(0, colon)), std::string(text.substr(colon + 1))};
  }
  return {"", std::string(text)};
}

bool is_referred_to(const KernelChoice& kernel, std::string_view reference) {
  const std::string wanted = without_spaces(reference);
  // A plan's files have become absolute by now, and its references have not.
  std::string tail = std::filesystem::path(reference).lexically_normal();
  while (tail.starts_with("../")) tail.erase(0, 3);
  if (kernel.source.file.ends_with("/" + tail)) return true;
  if (const auto [file, name] = split_file_and_name(reference); !file.empty())
    return is_referred_to(kernel, file) && without_spaces(name) == without_spaces(kernel.name);
  return std::ranges::any_of(
      std::array{kernel.name, kernel.source.file},
      [&](const std::string& spelling) { return without_spaces(spelling) == wanted; });
}

KernelSource anchored(KernelSource source, const std::filesystem::path& folder) {
  const auto anchor = [&](std::string& path) {
    path = std::filesystem::absolute(folder / path).lexically_normal();
  };
  if (source.file != kCallersFile) anchor(source.file);
  if (source.python.find('/') != std::string::npos && !source.python.starts_with('~'))
    anchor(source.python);
  for (auto* paths : {&source.includes, &source.sources, &source.library_folders})
    std::ranges::for_each(*paths, anchor);
  return source;
}

KernelChoice anchored_choice(KernelChoice choice, const std::filesystem::path& folder) {
  choice.source = anchored(choice.source, folder);
  if (const auto [file, name] = split_file_and_name(choice.inputs); !file.empty())
    choice.inputs = anchored({file}, folder).file + ":" + name;
  if (!choice.capture.empty()) choice.capture = anchored({choice.capture}, folder).file;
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
                       text == "sorted" || text.starts_with("sorted(") ||
                       text.starts_with("offsets(") || is_array_file(text);
  return is_fill ? BufferText{"", std::string(text)} : BufferText{std::string(text), ""};
}

}  // namespace syncscope
