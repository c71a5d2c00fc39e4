#include "core/io/output_guard.h"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "core/io/json.h"
#include "core/io/recording_file.h"
#include "core/model/errors.h"
#include "core/os/files.h"

namespace syncscope {
namespace {

bool has_extension(const std::filesystem::path& path,
                   std::initializer_list<std::string_view> extensions) {
  std::error_code ignored;
  const auto matches = [&](const std::filesystem::path& name) {
    return std::ranges::count(extensions, lower_case(name.extension().string())) > 0;
  };
  return matches(path) || matches(std::filesystem::canonical(path, ignored));
}

bool holds_a_plan(const std::filesystem::path& path, std::string_view start) {
  if (!trimmed(start).starts_with('{')) return false;
  try {
    return plan_from_json(parse_json(read_text_file(path, Bytes{kMi}))) != Plan();
  } catch (const InputError&) {
    return false;
  }
}

/// What writing there would destroy; empty if it is nothing, or an earlier output of the kind.
std::string what_is_lost(const OutputFile& output) {
  const std::string start = start_of_file(output.path);
  if (start.empty()) return {};
  if (is_recording_text(start) || has_extension(output.path, {".syncscope"}))
    return output.is_recording ? "" : "a recording";
  if (has_extension(output.path, {".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp",
                                  ".inl", ".ptx", ".py", ".ipynb", ".sh"}) ||
      start.starts_with("#!") || start.starts_with("#include"))
    return "source code";
  if (start.starts_with("\177ELF")) return "a program";
  if (start.starts_with("\x93NUMPY")) return "an array";
  if (output.is_recording && has_extension(output.path, {".csv", ".tsv"})) return "a table";
  return holds_a_plan(output.path, start) ? "a plan" : "";
}

}  // namespace

void require_harmless(const std::vector<OutputFile>& outputs,
                      const std::vector<std::filesystem::path>& inputs) {
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    const std::string name = output->path.string();
    const auto is_this = [&](const std::filesystem::path& other) {
      return is_same_file(output->path, other);
    };
    if (std::ranges::any_of(inputs, is_this))
      throw InputError(fmt::format(
          "Cannot write {}: it is also an input, which would be lost. Name another file.", name));
    if (const auto twin = std::ranges::find_if(outputs.begin(), output, is_this, &OutputFile::path);
        twin != output)
      throw InputError(
          fmt::format("Two outputs name the same file, {}.",
                      twin->path == output->path ? name : twin->path.string() + " and " + name));
    require_writable(output->path);
    // A stream is only added to.
    if (descriptor_named_by(output->path)) continue;
    if (const std::string lost = what_is_lost(*output); !lost.empty())
      throw InputError(
          fmt::format("Cannot write {}: it holds {}, which would be lost. Name another file, or "
                      "remove it first.",
                      name, lost));
  }
}

std::filesystem::path partial_name(const std::filesystem::path& path, int attempt) {
  std::string name = path.filename();
  const bool has_two_endings = name.ends_with(".samples.csv") || name.ends_with(".trace.json");
  const std::filesystem::path stem = has_two_endings ? path.stem().stem() : path.stem();
  name.insert(stem.string().size(), ".partial" + (attempt > 1 ? std::to_string(attempt) : ""));
  return path.parent_path() / name;
}

std::vector<std::filesystem::path> files_named_in(const Plan& plan) {
  std::vector<std::filesystem::path> files;
  for (const KernelChoice& kernel : plan.kernels) {
    files.emplace_back(kernel.source.file);
    if (!kernel.capture.empty()) files.emplace_back(kernel.capture);
    files.insert(files.end(), kernel.source.sources.begin(), kernel.source.sources.end());
    for (const auto& [name, text] : kernel.arguments) {
      if (const std::string fill = split_buffer_text(text).fill; is_array_file(fill))
        files.emplace_back(fill);
    }
  }
  for (const std::string& word : plan.audit.command) {
    const std::filesystem::path file = std::filesystem::path(plan.audit.folder) / word;
    if (std::error_code ignored; std::filesystem::is_regular_file(file, ignored))
      files.push_back(file);
  }
  return files;
}

}  // namespace syncscope
