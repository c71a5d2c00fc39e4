#pragma once

#include <filesystem>
#include <variant>

#include "core/io/import/options.h"
#include "core/model/column_use.h"
#include "core/model/recording.h"

namespace syncscope {

using Document = std::variant<Plan, Recording>;

/// Tells a plan, a recording and the tables and files of other tools apart by what is in them.
/// `name` names what it imports. Throws InputError, or an Ambiguity that `options` can settle.
Document parse_document(std::string_view text, const std::string& name,
                        const ImportOptions& options = {});

struct TablePreview {
  std::vector<ColumnUse> columns;
  std::vector<std::vector<std::string>> rows;  ///< The first few.
};

/// How a table's columns would be taken, even if reading it would then fail. None for other texts.
std::optional<TablePreview> preview_table(std::string_view text, ImportOptions options);

/// "run" for run.csv and for run.csv.gz.
std::string document_name(const std::filesystem::path& path);

// Each throws an InputError that starts with the path. Opening a file never runs anything.
std::string read_document_text(const std::filesystem::path& path, const ImportOptions& options);
Document open_document(const std::filesystem::path& path, const ImportOptions& options = {});
Plan open_plan(const std::filesystem::path& path);
Recording open_recording(const std::filesystem::path& path, const ImportOptions& options = {});

}  // namespace syncscope
