#include "core/sources/cuda_file/nvcc.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>

#include "core/device/loaded_kernel.h"
#include "core/model/errors.h"
#include "core/model/symbols.h"
#include "core/model/words.h"
#include "core/os/cuda_tools.h"
#include "core/os/files.h"
#include "core/sources/cuda_file/architecture_flags.h"
#include "core/sources/cuda_file/build_folder.h"
#include "core/sources/cuda_file/compiler_options.h"
#include "core/sources/cuda_file/dependencies.h"
#include "core/sources/cuda_file/library_source.h"

namespace syncscope {
namespace {

namespace fs = std::filesystem;

/// The files in a rule for make.
std::vector<std::string> prerequisites_in(std::string_view rule, const BuildFolder& folder) {
  std::vector<std::string> files;
  for (std::string_view line : split(rule, '\n')) {
    if (!line.starts_with(' ')) continue;
    if (line.ends_with('\\')) line.remove_suffix(1);
    std::string file = folder.unlinked(replaced_everywhere(std::string(trimmed(line)), "\\ ", " "));
    if (file.starts_with('/')) files.push_back(std::move(file));
  }
  return files;
}

/// The flags that every source of a compilation gets.
std::vector<std::string> common_flags(const Compilation& compilation, BuildFolder& folder) {
  std::vector<std::string> flags;
  for (const std::string& include : compilation.source.includes)
    flags.push_back("-I" + folder.link(include));
  for (const fs::path& include : neighbouring_folders(compilation.source.file)) {
    const auto next = compilation.texts->lower_bound(include / "");
    if (next != compilation.texts->end() && next->first.starts_with((include / "").native()))
      flags.push_back("-I" + folder.link(include));
  }
  const std::vector<std::string> pytorch = pytorch_folders(*compilation.texts);
  for (const std::string& include : pytorch)
    flags.push_back("-isystem=" + folder.link(include, true));
  // As PyTorch builds its extensions.
  if (!pytorch.empty())
    flags.insert(flags.end(), {"--expt-relaxed-constexpr", "-DTORCH_EXTENSION_NAME=extension"});
  for (const std::string& flag : compilation.source.flags)
    flags.push_back(compilation.is_library ? without_plain_fallback(flag) : flag);
  const auto is_standard = [](const std::string& flag) {
    return flag.starts_with("-std=") || flag.starts_with("--std=");
  };
  if (!pytorch.empty() && needs_cpp20(pytorch.front()) && std::ranges::none_of(flags, is_standard))
    flags.emplace_back("-std=c++20");
  // Always, so that the code which is explained is the code which was timed. -G has lines already.
  if (std::ranges::count(flags, "-G") + std::ranges::count(flags, "--device-debug") == 0)
    flags.emplace_back("-lineinfo");
  if (compilation.is_library)
    flags.insert(flags.end(), {"-Xcompiler=-fPIC,-ffunction-sections,-fdata-sections"});
  const auto is_level = [](const std::string& flag) { return flag.starts_with("-O"); };
  if (compilation.is_library && std::ranges::none_of(flags, is_level)) flags.emplace_back("-O2");
  return flags;
}

std::string wrapper_source(const fs::path& file, const Compilation& compilation,
                           BuildFolder& folder) {
  std::vector<std::string> defines = compilation.source.defines;
  const std::string link = folder.link(file.parent_path());
  if (compilation.is_library && compilation.whole != Compilation::Whole::program)
    defines.push_back("main=" + replaced_everywhere(link, "-", "_") + "_main");
  return including_source(link / file.filename(), defines);
}

/// What follows the user's file.
std::string entries_of(const Compilation& compilation) {
  if (compilation.whole == Compilation::Whole::program) return {};
  if (compilation.whole == Compilation::Whole::python_module)
    return python_module_source(compilation.instances, compilation.source.setup);
  return compilation.is_library ? library_source(compilation.instances, compilation.source.setup)
                                : instances_source(compilation.instances);
}

void link_pytorch(const Compilation& compilation, std::vector<std::string>& folders,
                  std::vector<std::string>& command) {
  const std::vector<std::string> headers = pytorch_folders(*compilation.texts);
  if (headers.empty()) return;
  const fs::path folder = folders.emplace_back(fs::path(headers.front()).parent_path() / "lib");
  for (const char* name : {"c10", "c10_cuda", "torch", "torch_cpu", "torch_cuda", "torch_python"}) {
    if (exists(folder / fmt::format("lib{}.so", name)))
      command.push_back(fmt::format("-l{}", name));
  }
}

/// Only what the entries reach is kept, so that the rest of a program need not link.
void link_library(const Compilation& compilation, BuildFolder& folder,
                  std::vector<std::string> command, CompilerOutput& output) {
  std::vector<std::string>& read = output.headers;
  const KernelSource& source = compilation.source;
  command.insert(command.end(), {"-o", "unit.out", "unit.o", "-Xcompiler=@linker.txt"});
  for (const fs::path file : source.sources) {
    const std::string extension = file.extension();
    command.push_back(fmt::format("more-{}{}", command.size(),
                                  is_kernel_file(extension) ? ".cu"
                                  : extension == ".c"       ? ".c"
                                                            : ".cpp"));
    folder.write(command.back(), wrapper_source(file, compilation, folder));
  }
  // In a file, since no shell reads that.
  std::string options = "-Wl,--gc-sections,--as-needed\n";
  std::vector<std::string> folders = source.library_folders;
  if (compilation.whole == Compilation::Whole::python_module) {
    command.emplace_back("-shared");
    link_pytorch(compilation, folders, command);
  } else if (compilation.whole == Compilation::Whole::none) {
    command.emplace_back("-shared");
    folder.write("exports.txt", "{ global: syncscope_call_*; local: *; };\n");
    options += "-Wl,--version-script=exports.txt,-z,defs\n";
    for (const char* name : kWrappedFunctions) options += fmt::format("-Wl,--wrap={}\n", name);
    if (std::ranges::any_of(words_in(output.ptx), is_device_launch_symbol))
      options += fmt::format("-Wl,--defsym={}=syncscope_call_setup\n", kDeviceLaunchSymbol);
  }
  std::ranges::copy(toolkit_library_folders(compilation.nvcc), std::back_inserter(folders));
  for (const std::string& one : folders) {
    command.push_back("-L" + folder.link(one, true));
    // The stubs stand in for the driver only while linking.
    if (!one.ends_with("/stubs"))
      options +=
          fmt::format("-Xlinker -rpath -Xlinker \"{}\"\n",
                      replaced_everywhere(replaced_everywhere(one, "\\", "\\\\"), "\"", "\\\""));
  }
  folder.write("linker.txt", options);
  for (const std::string& library : libraries_for(source, read)) command.push_back("-l" + library);
  folder.run(command);
  for (const std::string& one : source.library_folders) {
    for (const std::string& library : source.libraries)
      read.push_back(fmt::format("{}/lib{}.a", one, library));
  }
}

}  // namespace

fs::path find_nvcc() {
  if (fs::path nvcc = find_cuda_tool("nvcc"); !nvcc.empty()) return nvcc;
  throw InputError(
      "nvcc was not found, and a .cu file needs it. Install the CUDA Toolkit, and put its bin "
      "folder on PATH or set CUDA_HOME.");
}

CompilerOutput run_nvcc(const Compilation& compilation, const std::stop_token& stop) {
  const KernelSource& source = compilation.source;
  const bool is_library = compilation.is_library;
  BuildFolder folder(compilation, stop);
  folder.write("unit.cu",
               wrapper_source(source.file, compilation, folder) + entries_of(compilation));
  const std::vector<std::string> flags = common_flags(compilation, folder);
  std::vector<std::string> command{
      is_library ? "-c" : "-cubin",       "--keep", "-Xptxas=-v", "-MD", "-MF", "unit.d", "-o",
      is_library ? "unit.o" : "unit.out", "unit.cu"};
  command.insert(command.end(), flags.begin(), flags.end());

  CompilerOutput output{.messages = folder.run(command)};
  output.ptx = read_text_file(folder.path() / "unit.ptx");
  output.preprocessed = read_text_file(folder.path() / "unit.cpp1.ii");
  output.stubs = read_text_file(folder.path() / "unit.cudafe1.stub.c");
  output.headers = prerequisites_in(read_text_file(folder.path() / "unit.d"), folder);
  if (is_library) link_library(compilation, folder, flags, output);
  output.cubin = read_text_file(folder.path() / "unit.out");
  return output;
}

}  // namespace syncscope
