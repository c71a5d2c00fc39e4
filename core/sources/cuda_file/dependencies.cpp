#include "core/sources/cuda_file/dependencies.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/model/errors.h"
#include "core/model/words.h"
#include "core/os/files.h"
#include "core/os/nvidia_files.h"
#include "core/os/process.h"
#include "core/sources/python/python_child.h"

namespace syncscope {
namespace {

/// It finds the package without importing it, which takes seconds.
std::vector<std::string> ask_python_for_pytorch() try {
  Process python(
      {std::filesystem::absolute(find_python()), "-c",
       "import importlib.util, sysconfig\n"
       "root = importlib.util.find_spec('torch').submodule_search_locations[0] + '/include'\n"
       "print(root, root + '/torch/csrc/api/include', sysconfig.get_path('include'), sep='\\n')"},
      {.folder = "/"});
  python.close_input();
  std::string printed;
  for (bool is_running = true; is_running;)
    is_running = python.exchange(printed, std::chrono::milliseconds(100));
  const std::vector<std::string_view> lines = split(trimmed(printed), '\n');
  return lines.size() == 3 ? std::vector<std::string>(lines.begin(), lines.end())
                           : std::vector<std::string>();
} catch (const std::runtime_error&) {
  return {};  // With no Python, the compiler says which header is missing.
}

/// As -l takes it, if it is installed beside its header. NVIDIA's wheels have only a file with the
/// version in its name, and no stub of the driver.
std::optional<std::string> installed_library(const std::filesystem::path& header,
                                             const std::string& name) {
  std::vector<std::string> files;
  for (const char* folder : {"lib", "lib/stubs", "lib64", "lib/*-linux-gnu"})
    add_matches(files, header.parent_path().native(),
                fmt::format("/../{}/lib{}.so*", folder, name));
  if (name == "cuda") add_matches(files, "/usr", "/lib*/*-linux-gnu/libcuda.so*");
  if (name == "cuda") add_matches(files, "/usr", "/lib64/libcuda.so*");
  if (files.empty()) return std::nullopt;
  if (std::ranges::any_of(files, [](const std::string& file) { return file.ends_with(".so"); }))
    return name;
  return ":" + std::filesystem::path(files.front()).filename().string();
}

}  // namespace

std::vector<std::filesystem::path> neighbouring_folders(const std::filesystem::path& file) {
  std::vector<std::filesystem::path> folders;
  std::filesystem::path folder = file.parent_path();
  // Not the system's own, such as /usr/include.
  for (int level = 0; level < 5 && folder.parent_path() != folder.root_path();
       ++level, folder = folder.parent_path()) {
    for (const char* name : {"Common", "common/inc", "common", "include"})
      folders.push_back(folder / name);
  }
  return folders;
}

bool is_of_pytorch(std::string_view header) {
  return header.starts_with("torch/") || header.starts_with("ATen/") || header.starts_with("c10/");
}

std::vector<std::string> pytorch_folders(const SourceTexts& texts) {
  for (const auto& [path, text] : texts) {
    for (const Inclusion& one : inclusions_in(text)) {
      if (is_of_pytorch(one.name)) return ask_python_for_pytorch();
    }
  }
  return {};
}

bool needs_cpp20(const std::filesystem::path& include) {
  const std::filesystem::path builder = include / "../utils/cpp_extension.py";
  return exists(builder) && read_text_file(builder).find("-std=c++20") != std::string::npos;
}

std::vector<std::string> toolkit_library_folders(const std::filesystem::path& nvcc) {
  const std::filesystem::path root = std::filesystem::canonical(nvcc).parent_path().parent_path();
  std::vector<std::string> folders;
  for (const char* name : {"lib64", "lib", "lib64/stubs", "lib/stubs"}) {
    if (std::filesystem::is_directory(root / name)) folders.push_back(root / name);
  }
  return folders;
}

std::vector<std::string> libraries_for(const KernelSource& source,
                                       const std::vector<std::string>& headers) {
  static const std::map<std::string, std::string> by_header{
      {"cublas_api.h", "cublas"}, {"cublasLt.h", "cublasLt"}, {"cufft.h", "cufft"},
      {"curand.h", "curand"},     {"cusparse.h", "cusparse"}, {"cusolverDn.h", "cusolver"},
      {"cudnn.h", "cudnn"},       {"nvrtc.h", "nvrtc"},       {"cuda.h", "cuda"}};
  std::vector<std::string> libraries = source.libraries;
  for (const std::string& name : libraries) {
    const auto is_plain = [](char c) {
      return (is_word_character(c) && c != '$') || c == '.' || c == '-' || c == '+';
    };
    if (name.empty() || !std::ranges::all_of(name, is_plain))
      throw InputError(fmt::format(
          "libraries: expected a name such as \"cufft\", but found {}. Give its folder with -L.",
          in_quotes(name)));
  }
  for (const std::filesystem::path header : headers) {
    const auto found = by_header.find(header.filename());
    if (found == by_header.end()) continue;
    // Many files include a header that they never use, and its library may not be installed.
    if (auto library = installed_library(header, found->second))
      libraries.push_back(*std::move(library));
  }
  return libraries;
}

}  // namespace syncscope
