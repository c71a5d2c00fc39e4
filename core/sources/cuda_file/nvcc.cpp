#include "core/sources/cuda_file/nvcc.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/os/environment.h"
#include "core/os/files.h"
#include "core/os/process.h"
#include "core/os/temporary_folder.h"
#include "core/sources/cuda_file/compiler_options.h"
#include "core/sources/cuda_file/cpp_text.h"

namespace syncscope {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::minutes kLongestCompilation{10};
constexpr std::size_t kMostMessageLines = 40;

/// Where nvcc runs. The user's folders appear in it as links with plain names.
class BuildFolder : public TemporaryFolder {
 public:
  explicit BuildFolder(const Compilation& compilation)
      : TemporaryFolder("nvcc"), compilation_(compilation) {}

  void write(const fs::path& file, std::string_view text) const {
    fs::create_directories((path() / file).parent_path());
    if (!(std::ofstream(path() / file, std::ios::binary) << text << std::flush))
      throw InputError(fmt::format("Cannot write {}.", (path() / file).string()));
  }

  /// Where a path of the other machine lies here. No ".." leads out of it.
  static fs::path shipped(const fs::path& path) {
    return "shipped" / ("/" / path).lexically_normal().relative_path();
  }

  std::string link(const fs::path& folder) {
    std::string name = fmt::format("syncscope-folder-{}", links_.size());
    if (compilation_.is_shipped) fs::create_directories(path() / shipped(folder));
    fs::create_directory_symlink(compilation_.is_shipped ? shipped(folder) : folder, path() / name);
    links_[name + "/"] = folder / "";
    return name;
  }

  /// A text with the user's own paths in place of the links.
  std::string unlinked(std::string text) const {
    for (const auto& [name, folder] : links_) text = replaced_everywhere(text, name, folder);
    return text;
  }

 private:
  const Compilation& compilation_;

  std::map<std::string, std::string> links_;
};

/// "file(12): error" becomes "file:12: error", which editors and terminals follow.
std::string with_colon_position(std::string_view line) {
  const std::size_t close = line.find("): ");
  const std::size_t open = line.find_last_not_of("0123456789", close - 1);
  if (close == std::string_view::npos || open == std::string_view::npos || line[open] != '(' ||
      open + 1 == close)
    return std::string(line);
  return fmt::format("{}:{}{}", line.substr(0, open), line.substr(open + 1, close - open - 1),
                     line.substr(close + 1));
}

std::string readable_messages(std::string_view messages) {
  std::vector<std::string> lines;
  bool in_warning = false;
  for (const std::string_view line : split(messages, '\n')) {
    const auto has = [&](const char* part) { return line.find(part) != std::string_view::npos; };
    // Warnings would bury the errors. Their quoted source lines are indented.
    if (!line.starts_with(' ')) in_warning = has("): warning") || has(": warning: ");
    if (in_warning || has("unit.cu") || has("ptxas info") || line.starts_with("Remark:") ||
        line.starts_with("In file included from defines"))
      continue;
    if (!trimmed(line).empty()) lines.push_back(with_colon_position(line));
  }
  if (lines.size() > kMostMessageLines) {
    lines.resize(kMostMessageLines);
    lines.emplace_back("…");
  }
  return lines.empty() ? std::string(trimmed(messages)) : join(lines, "\n");
}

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

}  // namespace

fs::path find_nvcc() {
  const std::string search_path = environment_text("PATH");
  std::vector<fs::path> places{environment_text("CUDACXX")};
  for (const std::string_view folder : split(search_path, ':'))
    places.push_back(fs::path(folder) / "nvcc");
  for (const std::string& toolkit : {environment_text("CUDA_HOME"), environment_text("CUDA_PATH"),
                                     std::string("/usr/local/cuda"), std::string("/opt/cuda")})
    places.push_back(fs::path(toolkit) / "bin/nvcc");
  for (const fs::path& place : places) {
    if (place.is_absolute() && access(place.c_str(), X_OK) == 0) return place;
  }
  throw InputError(
      "nvcc was not found, and a .cu file needs it. Install the CUDA Toolkit, and put its bin "
      "folder on PATH or set CUDA_HOME.");
}

CompilerOutput run_nvcc(const Compilation& compilation, const std::stop_token& stop) {
  const KernelSource& source = compilation.source;
  BuildFolder folder(compilation);
  if (compilation.is_shipped) {
    for (const auto& [path, text] : *compilation.texts)
      folder.write(BuildFolder::shipped(path), text);
  }
  const fs::path file = source.file;
  folder.write("unit.cu", wrapper_source(folder.link(file.parent_path()) / file.filename(),
                                         source.defines, compilation.instances));
  std::vector<std::string> command{
      compilation.nvcc, "-cubin", "--keep",     "-Xptxas=-v", "-MD", "-MF",
      "unit.d",         "-o",     "unit.cubin", "unit.cu"};
  for (const std::string& include : source.includes) command.push_back("-I" + folder.link(include));
  command.insert(command.end(), source.flags.begin(), source.flags.end());

  Process nvcc(
      command,
      {.environment = {"TMPDIR=.", "LC_ALL=C"}, .folder = folder.path(), .own_group = true});
  nvcc.close_input();
  CompilerOutput output;
  const auto deadline = std::chrono::steady_clock::now() + kLongestCompilation;
  while (nvcc.exchange(output.messages, std::chrono::milliseconds(10))) {
    throw_if_stopped(stop);
    if (std::chrono::steady_clock::now() < deadline) continue;
    throw InputError(fmt::format("{} was still compiling after {} minutes.", source.file,
                                 kLongestCompilation.count()));
  }
  const std::string ending = nvcc.finish();
  output.messages += nvcc.errors();
  if (nvcc.exit_status() != 0) {
    const std::string said = readable_messages(folder.unlinked(output.messages));
    throw CompileError(fmt::format("{} does not compile:\n{}", file.filename().string(),
                                   said.empty() ? "nvcc " + ending : said),
                       output.messages);
  }
  output.cubin = read_text_file(folder.path() / "unit.cubin");
  output.ptx = read_text_file(folder.path() / "unit.ptx");
  output.preprocessed = read_text_file(folder.path() / "unit.cpp1.ii");
  output.stubs = read_text_file(folder.path() / "unit.cudafe1.stub.c");
  output.headers = prerequisites_in(read_text_file(folder.path() / "unit.d"), folder);
  return output;
}

}  // namespace syncscope
