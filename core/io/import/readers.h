#pragma once

#include <span>

#include "core/io/import/plain_table.h"
#include "core/io/json.h"
#include "core/model/recording.h"

namespace syncscope {

// One reader for each kind of file. Each gives none for a file of another kind, and throws an
// InputError for a broken one of its own.

std::optional<Recording> read_nvbench_json(const Json& json);
std::optional<Recording> read_google_benchmark(const Json& json);
std::optional<Recording> read_kernel_tuner(const Json& json);
/// A Chrome trace, as PyTorch's profiler writes.
std::optional<Recording> read_trace_events(const Json& json);
std::optional<Recording> read_nvbandwidth(const Json& json, const ImportOptions& options);

/// An SQLite export.
std::optional<Recording> read_nsight_systems(std::string_view bytes);

/// It has no limit of size, since whatever we write must open.
std::optional<Recording> read_own_csv(std::string_view text, const ImportOptions& options);

using Lines = std::span<const Row>;
std::optional<Recording> read_bandwidth_test(Lines lines, const ImportOptions& options);
std::optional<Recording> read_nvbandwidth_text(Lines lines, const ImportOptions& options);
std::optional<Recording> read_nvbench_csv(Lines lines, const ImportOptions& options);
std::optional<Recording> read_nvbench_markdown(Lines lines, const ImportOptions& options);
std::optional<Recording> read_google_benchmark_table(Lines lines, const ImportOptions& options);
/// Of Nsight Systems or nvprof.
std::optional<Recording> read_kernel_summary(Lines lines, const ImportOptions& options);
std::optional<Recording> read_nsight_compute(Lines lines, const ImportOptions& options);

/// Adds what the headings of a known tool's table leave unsaid, before the user's own choices.
ImportOptions with_tool_columns(std::string_view text, ImportOptions options);
/// Throws an InputError for the output of a tool that no reader is for, with what to do instead.
void refuse_other_tools(std::string_view text);

/// Any table of sizes and times. `name` is the workload's, where the table gives none.
Recording read_plain_table(const PlainTable& table, const std::string& name,
                           const ImportOptions& options);

}  // namespace syncscope
