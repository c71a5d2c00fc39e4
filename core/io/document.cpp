#include "core/io/document.h"

#include <fmt/core.h>

#include "core/io/files.h"
#include "core/io/plan_file.h"
#include "core/io/recording_file.h"
#include "core/model/errors.h"

namespace syncscope {

Document open_document(const std::filesystem::path& path) {
  const std::string text = read_text_file(path);
  try {
    // No plan has this key, and looking for it spares parsing a large recording twice.
    if (text.find("\"runs\"") != std::string::npos || path.extension() == ".syncscope") {
      return parse_recording(text);
    }
    return parse_plan(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

Plan open_plan(const std::filesystem::path& path) {
  Document document = open_document(path);
  if (auto* const plan = std::get_if<Plan>(&document)) return std::move(*plan);
  throw InputError(path.string() + ": it is a recording, and a plan is needed here.");
}

Recording open_recording(const std::filesystem::path& path) {
  Document document = open_document(path);
  if (auto* const recording = std::get_if<Recording>(&document)) return std::move(*recording);
  throw InputError(path.string() + ": it is a plan, which has no results until it is run.");
}

}  // namespace syncscope
