#include "core/io/document.h"

#include <fmt/format.h>

#include "core/io/import/readers.h"
#include "core/io/recording_file.h"
#include "core/os/files.h"

namespace syncscope {
namespace {

bool looks_like_json(std::string_view text) {
  if (text.starts_with('{')) return true;
  // A banner such as "[CUDA Bandwidth Test]" also starts with a bracket.
  return text.starts_with('[') && trimmed(text.substr(1)).find_first_of("[]{\"0123456789") == 0;
}

/// Google Benchmark writes these bare, which JSON does not allow.
std::string with_nulls_for_non_numbers(std::string_view text) {
  std::string mended(text);
  for (const std::string_view word :
       {": NaN", ": -NaN", ": Infinity", ": -Infinity", ":NaN", ":Infinity", ":-Infinity"}) {
    for (std::size_t at = 0; (at = mended.find(word, at)) != std::string::npos; ++at) {
      // At the same length, so that an error's column stays right.
      if (mended.find_first_of(",} \r\n", at + word.size()) == at + word.size()) {
        mended.replace(at, word.size(), fmt::format("{:<{}}", ":[]", word.size()));
      }
    }
  }
  return mended;
}

Document from_json_text(std::string_view text, const ImportOptions& options) {
  const bool may_be_google = text.substr(0, 4096).find("\"format\"") == std::string_view::npos &&
                             text.find("\"real_time\"") != std::string_view::npos;
  const Json json = may_be_google ? parse_json(with_nulls_for_non_numbers(text)) : parse_json(text);
  if (json.contains("format") || json.contains("runs")) return recording_from_json(json);
  if (auto recording = read_nvbandwidth(json, options)) return *std::move(recording);
  if (auto recording = read_nvbench_json(json)) return *std::move(recording);
  if (auto recording = read_google_benchmark(json)) return *std::move(recording);
  return plan_from_json(json);
}

Document from_text(std::string_view text, const std::string& name, const ImportOptions& options) {
  if (trimmed(text).empty()) throw InputError("it is empty.");
  if (is_record_stream(text)) return parse_record_stream(text);
  if (looks_like_json(trimmed(text))) return from_json_text(text, options);
  if (auto recording = read_bandwidth_test(text, options)) return *std::move(recording);
  const CellGrid grid = read_cell_grid(text);
  if (auto recording = read_own_csv(grid, options)) return *std::move(recording);
  if (auto recording = read_nvbench_csv(grid, options)) return *std::move(recording);
  return read_plain_table(grid, name, options);
}

}  // namespace

Document parse_document(std::string_view text, const std::string& name,
                        const ImportOptions& options) {
  Document document = from_text(text, name, options);
  if (auto* const recording = std::get_if<Recording>(&document)) {
    for (Run& run : recording->runs) {
      if (run.is_imported() && run.name.empty()) run.name = name;
    }
  }
  return document;
}

Document open_document(const std::filesystem::path& path, const ImportOptions& options) try {
  const std::string text = read_text_file(path == "-" ? "/dev/stdin" : path);
  try {
    if (is_kernel_file(path.string()))
      throw InputError("it is CUDA source, which has no results until a sweep runs it.");
    Document document = parse_document(text, path == "-" ? "table" : path.stem().string(), options);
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
  throw InputError(path.string() + ": it holds results, and a plan is needed here.");
}

Recording open_recording(const std::filesystem::path& path, const ImportOptions& options) {
  Document document = open_document(path, options);
  if (auto* const recording = std::get_if<Recording>(&document)) return std::move(*recording);
  throw InputError(path.string() + ": it is a plan, which has no results until it is run.");
}

}  // namespace syncscope
