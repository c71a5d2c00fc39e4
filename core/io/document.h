#pragma once

#include <filesystem>
#include <variant>

#include "core/model/recording.h"

namespace syncscope {

using Document = std::variant<Plan, Recording>;

// Each throws an InputError that starts with the path. Opening a file never runs anything.

/// Tells a plan from a recording by what is in it.
Document open_document(const std::filesystem::path& path);
Plan open_plan(const std::filesystem::path& path);
Recording open_recording(const std::filesystem::path& path);

}  // namespace syncscope
