#pragma once

#include "core/model/plan.h"

namespace syncscope {

struct OutputFile {
  std::filesystem::path path;
  bool is_recording = false;
};

/// Throws an InputError for an output that cannot be written, or that would destroy an input,
/// another output, or a file of another kind that could not be made again from the results.
void require_harmless(const std::vector<OutputFile>& outputs,
                      const std::vector<std::filesystem::path>& inputs);

/// A name beside `path` for results that must not replace it: "a.partial.csv" at the first attempt,
/// then "a.partial2.csv".
std::filesystem::path partial_name(const std::filesystem::path& path, int attempt);

/// The sources, arrays and programs that a plan names.
std::vector<std::filesystem::path> files_named_in(const Plan& plan);

}  // namespace syncscope
