#pragma once

#include "core/io/import/cell_grid.h"
#include "core/io/json.h"
#include "core/model/recording.h"

namespace syncscope {

// One reader for each kind of file. Each gives none for a file of another kind, and throws an
// InputError for a broken one of its own.

std::optional<Recording> read_own_csv(const CellGrid& grid, const ImportOptions& options);
std::optional<Recording> read_nvbench_csv(const CellGrid& grid, const ImportOptions& options);
std::optional<Recording> read_nvbench_json(const Json& json);
std::optional<Recording> read_google_benchmark(const Json& json);
std::optional<Recording> read_nvbandwidth(const Json& json, const ImportOptions& options);
std::optional<Recording> read_bandwidth_test(std::string_view text, const ImportOptions& options);

/// Any table of sizes and times. `name` is the workload's, where the table gives none.
Recording read_plain_table(const CellGrid& grid, const std::string& name,
                           const ImportOptions& options);

}  // namespace syncscope
