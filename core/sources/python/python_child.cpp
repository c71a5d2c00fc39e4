#include "core/sources/python/python_child.h"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <set>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/os/environment.h"

namespace syncscope {
namespace {

std::string find_child_script() {
  const auto programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  // In the build folder, installed, and inside the package itself.
  for (const char* package :
       {"../python/syncscope", SYNCSCOPE_AUDIT_FROM_BIN "/python/syncscope", ".."}) {
    const auto script = (programs / package / "_child.py").lexically_normal();
    if (std::error_code ignored; exists(script, ignored)) return script;
  }
  throw InputError(
      fmt::format("SyncScope's Python package was not found near {}. Install SyncScope again.",
                  programs.string()));
}

bool can_run(const std::filesystem::path& program) {
  std::error_code ignored;
  return is_regular_file(program, ignored) && access(program.c_str(), X_OK) == 0;
}

}  // namespace

std::string find_python(std::string wanted) {
  if (wanted.empty()) wanted = environment_text("SYNCSCOPE_PYTHON");
  if (wanted.empty()) wanted = "python3";
  if (wanted.starts_with("~/")) wanted.replace(0, 1, environment_text("HOME"));
  std::vector<std::filesystem::path> places{std::filesystem::path(wanted) / "bin/python"};
  const std::string path = environment_text("PATH");
  if (wanted.find('/') != std::string::npos) {
    places.emplace_back(wanted);
  } else {
    for (const std::string_view folder : split(path, ':'))
      places.push_back(std::filesystem::path(folder) / wanted);
  }
  for (const std::filesystem::path& place : places) {
    if (can_run(place)) return place;
  }
  throw InputError(
      fmt::format("python: {} was not found. Name the interpreter that has your packages, or its "
                  "environment's folder.",
                  wanted));
}

std::vector<std::string> python_child_command(const Plan& plan) {
  std::set<std::string> wanted;
  for (const KernelChoice& choice : plan.kernels) {
    if (is_python(choice) && !choice.source.python.empty()) wanted.insert(choice.source.python);
  }
  if (wanted.size() > 1)
    throw InputError(
        fmt::format("python: a run can use only one interpreter, but this one names {}.",
                    format_list({wanted.begin(), wanted.end()})));
  // With no bytecode, a file that is saved twice in a second is still read afresh.
  return {find_python(wanted.empty() ? "" : *wanted.begin()), "-B", find_child_script()};
}

}  // namespace syncscope
