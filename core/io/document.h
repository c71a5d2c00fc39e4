#pragma once

#include <filesystem>
#include <variant>

#include "core/io/import/options.h"
#include "core/model/recording.h"

namespace syncscope {

using Document = std::variant<Plan, Recording>;

/// Tells a plan, a recording and the tables and files of other tools apart by what is in them.
/// `name` names what it imports. Throws InputError, or an Ambiguity that `options` can settle.
Document parse_document(std::string_view text, const std::string& name,
                        const ImportOptions& options = {});

// Each throws an InputError that starts with the path. Opening a file never runs anything.
Document open_document(const std::filesystem::path& path, const ImportOptions& options = {});
Plan open_plan(const std::filesystem::path& path);
Recording open_recording(const std::filesystem::path& path, const ImportOptions& options = {});

}  // namespace syncscope
