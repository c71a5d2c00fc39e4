#include "core/io/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/io/import/readers.h"
#include "core/io/recording_file.h"
#include "core/model/safe_text.h"
#include "core/os/files.h"

namespace syncscope {
namespace {

bool looks_like_json(std::string_view text) {
  if (text.starts_with('{')) return true;
  // A banner or a log's date also starts with a bracket.
  return text.starts_with('[') && trimmed(text.substr(1)).find_first_of("[]{\"") == 0;
}

/// As it is copied from a page, or annotated by hand. It would be taken for a table.
void refuse_wrapped_json(std::string_view text) {
  for (const auto& [mark, what] : {std::pair{"```", "a code fence"},
                                   {"//", "a comment"},
                                   {"/*", "a comment"},
                                   {"#", "a comment"}}) {
    if (!trimmed(text).starts_with(mark)) continue;
    const std::size_t start = text.find("\n{");
    if (start != text.npos && trimmed(text.substr(start + 2)).starts_with('"'))
      throw InputError(
          fmt::format("it is JSON that starts with {}, which JSON does not allow.", what));
  }
}

/// Google Benchmark and Python write these bare, which JSON does not allow.
std::string with_nulls_for_non_numbers(std::string_view text) {
  std::string fixed(text);
  for (const std::string_view word :
       {": NaN", ": -NaN", ": Infinity", ": -Infinity", ":NaN", ":Infinity", ":-Infinity"}) {
    for (std::size_t at = 0; (at = fixed.find(word, at)) != std::string::npos; ++at) {
      // At the same length, so that an error's column stays right.
      if (fixed.find_first_of(",} \r\n", at + word.size()) == at + word.size()) {
        fixed.replace(at, word.size(), fmt::format("{:<{}}", ":[]", word.size()));
      }
    }
  }
  return fixed;
}

Document from_json_text(std::string_view text, const ImportOptions& options) {
  const bool may_hold_nan = !has(text.substr(0, 4096), "\"format\"") &&
                            (has(text, "\"real_time\"") || has(text, "\"tune_params\""));
  const Json json = may_hold_nan ? parse_json(with_nulls_for_non_numbers(text)) : parse_json(text);
  if (json.contains("format") || json.contains("runs")) return recording_from_json(json);
  if (auto recording = read_trace_events(json)) return *std::move(recording);
  if (auto recording = read_kernel_tuner(json)) return *std::move(recording);
  if (!json.contains("workloads") && !json.contains("kernels") && !json.contains("task"))
    refuse_other_tools(text);
  if (auto recording = read_nvbandwidth(json, options)) return *std::move(recording);
  if (auto recording = read_nvbench_json(json)) return *std::move(recording);
  if (auto recording = read_google_benchmark(json)) return *std::move(recording);
  return plan_from_json(json);
}

/// None for a table of no tool that we know.
std::optional<Recording> from_tools_text(std::string_view text, const ImportOptions& options) {
  const std::vector<Row> lines = lines_of(text);
  for (const auto read :
       {read_bandwidth_test, read_nvbandwidth_text, read_kernel_summary, read_nsight_compute,
        read_nvbench_csv, read_nvbench_markdown, read_google_benchmark_table}) {
    if (auto recording = read(lines, options)) return recording;
  }
  // A user who says what the columns are can read any tool's table.
  if (options.columns.empty()) refuse_other_tools(text);
  return std::nullopt;
}

/// Gives a plain table, with the options to read it by, or the document in any other text.
std::variant<Document, PlainTable> sort_text(std::string_view text, ImportOptions& options) {
  if (trimmed(text).empty()) throw InputError("it is empty.");
  if (is_record_stream(text)) return parse_record_stream(text);
  if (looks_like_json(trimmed(text))) return from_json_text(text, options);
  if (auto recording = read_nsight_systems(text)) return *std::move(recording);
  refuse_wrapped_json(text);
  if (text.find('\0') != std::string_view::npos) {
    refuse_other_tools(text.substr(0, 100));
    throw InputError(
        "it is not text. Save a spreadsheet as CSV, and UTF-16 with a byte-order mark.");
  }
  const std::string uncoloured = has(text, "\033") ? without_colors(std::string(text)) : "";
  if (!uncoloured.empty()) text = uncoloured;
  if (auto recording = read_own_csv(text, options)) return *std::move(recording);
  require_table_size(text);
  options = with_tool_columns(text, options);
  if (auto recording = from_tools_text(text, options)) return *std::move(recording);
  return find_table(text);
}

bool has_only_unicode_names(const Run& run) {
  return is_utf8(run.start.device.name) && is_utf8(run.name) &&
         std::ranges::all_of(run.points, [](const Point& point) {
           return is_utf8(point.workload) && is_utf8(point.timer) &&
                  is_utf8(format_coordinates(point.at));
         });
}

Document from_text(std::string_view text, const std::string& name, ImportOptions options) {
  auto sorted = sort_text(text, options);
  const auto* const table = std::get_if<PlainTable>(&sorted);
  Document document =
      table ? read_plain_table(*table, name, options) : std::get<Document>(std::move(sorted));
  if (auto* const recording = std::get_if<Recording>(&document)) {
    for (Run& run : recording->runs) {
      if (run.is_imported() && !has_only_unicode_names(run))
        throw InputError("a name in it is not valid UTF-8.");
      if (run.is_imported() && run.name.empty()) run.name = name;
    }
  }
  return document;
}

/// Whether a file starts as our recordings, journals and CSVs do.
bool is_our_own(std::string_view start) {
  return is_recording_text(start) || start.starts_with("workload,device,size,timer,");
}

}  // namespace

Document parse_document(std::string_view text, const std::string& name,
                        const ImportOptions& options) {
  try {
    return from_text(text, printable(name, ""), options);
  } catch (const InputError& error) {
    if (is_utf8(text) || text.find('\0') != std::string_view::npos) throw;
    const auto* const doubt = dynamic_cast<const Ambiguity*>(&error);
    throw Ambiguity(Ambiguity::Topic::encoding,
                    printable(doubt ? doubt->question() : error.what()) +
                        " The text is not UTF-8, which may be the cause. Which encoding is it in?");
  }
}

std::optional<TablePreview> preview_table(std::string_view text, ImportOptions options) try {
  constexpr std::size_t kRowsShown = 50;
  const auto sorted = sort_text(text, options);
  if (!std::holds_alternative<PlainTable>(sorted)) return std::nullopt;
  const auto& table = std::get<PlainTable>(sorted);
  TablePreview preview;
  for (const Column& column : assign_roles(table, options)) preview.columns.push_back(column.use);
  for (const Row& row : std::span(table.rows).first(std::min(table.rows.size(), kRowsShown)))
    preview.rows.push_back(row.cells);
  return preview;
} catch (const InputError&) {
  return std::nullopt;
}

std::string document_name(const std::filesystem::path& path) {
  return path == "-" ? "table" : (path.extension() == ".gz" ? path.stem() : path).stem().string();
}

std::string read_document_text(const std::filesystem::path& path, const ImportOptions& options) {
  // We write files of any size that memory holds, so only it limits those.
  const Bytes largest =
      is_our_own(start_of_file(path)) ? Bytes{std::numeric_limits<Size>::max()} : kLargestFile;
  return read_text_file(path == "-" ? "/dev/stdin" : path, largest, options.encoding);
}

Document open_document(const std::filesystem::path& path, const ImportOptions& options) try {
  if (is_capture_file(path.string()))
    throw InputError(path.string() +
                     ": it is a captured launch, which has no results until a sweep runs it.");
  const std::string text = read_document_text(path, options);
  try {
    if (is_kernel_file(path.string()))
      throw InputError("it is source code, which has no results until a sweep runs it.");
    Document document = parse_document(text, document_name(path), options);
    if (auto* const plan = std::get_if<Plan>(&document)) {
      for (KernelChoice& kernel : plan->kernels)
        kernel = anchored_choice(kernel, path.parent_path());
    }
    return document;
  } catch (const Ambiguity& doubt) {
    throw Ambiguity(doubt.topic(), fmt::format("{}: {}", path.string(), doubt.question()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
} catch (const std::bad_alloc&) {
  throw InputError(path.string() + ": there is not enough memory to open it.");
}

Plan open_plan(const std::filesystem::path& path) {
  Document document = open_document(path);
  if (auto* const plan = std::get_if<Plan>(&document)) return std::move(*plan);
  throw InputError(path.string() + ": it holds results, but this command needs a plan.");
}

Recording open_recording(const std::filesystem::path& path, const ImportOptions& options) {
  Document document = open_document(path, options);
  if (auto* const recording = std::get_if<Recording>(&document)) return std::move(*recording);
  throw InputError(path.string() + ": it is a plan, which has no results until it is run.");
}

}  // namespace syncscope
