#pragma once

#include <dlfcn.h>
#include <glob.h>
#include <link.h>
#include <sys/auxv.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

// Where NVIDIA's libraries and programs are. The audit's library uses it too, so it throws nothing
// and needs nothing else of ours.

namespace syncscope {

inline bool is_python_process() { return dlsym(RTLD_DEFAULT, "Py_IsInitialized") != nullptr; }

/// Only `pattern` has wildcards.
inline void add_matches(std::vector<std::string>& paths, std::string_view folder,
                        const std::string& pattern) {
  std::string escaped;
  for (const char c : folder) escaped += c == '/' ? std::string(1, c) : std::string{'\\', c};
  glob_t found{};
  if (glob((escaped + pattern).c_str(), 0, nullptr, &found) == 0)
    paths.insert(paths.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
}

/// The site-packages of the Python environment that has this bin folder.
inline void add_packages_beside(std::vector<std::string>& folders, std::string_view bin) {
  if (!bin.empty()) add_matches(folders, bin, "/../lib/python3*/*-packages");
}

/// The site-packages that this process has loaded code from, and those of its executable. Asking
/// Python would need its lock, which a thread that waits for CUDA may hold.
inline std::vector<std::string> own_package_folders() {
  std::vector<std::string> files;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* all) {
        static_cast<std::vector<std::string>*>(all)->emplace_back(object->dlpi_name);
        return 0;
      },
      &files);
  // As it was started: a virtual environment's Python is a link to the system's.
  const std::string program = std::bit_cast<const char*>(getauxval(AT_EXECFN));
  files.push_back(program);
  std::vector<std::string> folders;
  // The last first, since a preloaded library may belong to another environment.
  std::reverse(files.begin(), files.end());
  for (const std::string& file : files) {
    constexpr std::string_view kEnd = "-packages/";
    const std::size_t end = file.rfind(kEnd);
    if (end == std::string::npos) continue;
    const std::string folder = file.substr(0, end + kEnd.size() - 1);
    if (std::ranges::count(folders, folder) == 0) folders.push_back(folder);
  }
  add_packages_beside(folders, std::string_view(program).substr(0, program.rfind('/')));
  return folders;
}

/// Those, and then the site-packages of each environment on PATH.
inline std::vector<std::string> all_package_folders() {
  std::vector<std::string> folders = own_package_folders();
  const char* const path = std::getenv("PATH");
  for (std::string_view rest = path ? path : ""; !rest.empty();) {
    const std::size_t end = std::min(rest.find(':'), rest.size());
    if (rest.starts_with('/')) add_packages_beside(folders, rest.substr(0, end));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return folders;
}

/// A file such as "bin/nvcc" in NVIDIA's wheels, which unpack to nvidia/cu13 or nvidia/cuda_cupti.
inline std::vector<std::string> in_nvidia_wheels(const std::vector<std::string>& package_folders,
                                                 const std::string& file) {
  std::vector<std::string> paths;
  for (const std::string& folder : package_folders) add_matches(paths, folder, "/nvidia/*/" + file);
  return paths;
}

inline void* loaded_library(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (void* const library = dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD)) return library;
  }
  return nullptr;
}

/// One of the names, or null. A process gets one library of a name, so a copy that is loaded comes
/// first, and then the running Python's wheel: PyTorch cannot be imported beside an older one.
inline void* open_nvidia_library(const std::vector<std::string>& names,
                                 const std::vector<std::string>& toolkit_folders) {
  if (void* const library = loaded_library(names)) return library;
  std::vector<std::string> paths;
  const auto add_wheels = [&](const std::vector<std::string>& package_folders) {
    for (const std::string& folder : package_folders) {
      for (const std::string& name : names)
        std::ranges::move(in_nvidia_wheels({folder}, "lib/" + name), std::back_inserter(paths));
    }
  };
  if (is_python_process()) add_wheels(own_package_folders());
  for (const std::string& name : names) {
    paths.push_back(name);
    for (const std::string& folder : toolkit_folders) (paths.emplace_back(folder) += '/') += name;
  }
  add_wheels(all_package_folders());
  for (const std::string& path : paths) {
    if (void* const library = dlopen(path.c_str(), RTLD_LAZY)) return library;
  }
  return nullptr;
}

/// For a build with that CUDA_VERSION, its own first.
inline std::vector<std::string> cupti_names(int cuda_version) {
  return {"libcupti.so." + std::to_string(cuda_version / 1000), "libcupti.so.13", "libcupti.so.12"};
}

/// `root` is where the build found CUPTI.
inline void* open_cupti_library(int cuda_version, const std::string& root) {
  return open_nvidia_library(cupti_names(cuda_version),
                             {root + "/lib64", root + "/lib", "/usr/local/cuda/lib64",
                              "/usr/local/cuda/extras/CUPTI/lib64"});
}

}  // namespace syncscope
