#include "core/os/cuda_tools.h"

#include <unistd.h>

#include <vector>

#include "core/model/names.h"
#include "core/os/environment.h"
#include "core/os/nvidia_files.h"

namespace syncscope {

std::filesystem::path find_cuda_tool(const std::string& name) {
  namespace fs = std::filesystem;
  const std::string search_path = environment_text("PATH");
  std::vector<fs::path> places{environment_text("CUDACXX")};
  if (name != "nvcc") places.front().replace_filename(name);
  for (const std::string_view folder : split(search_path, ':'))
    places.push_back(fs::path(folder) / name);
  for (const std::string& toolkit : {environment_text("CUDA_HOME"), environment_text("CUDA_PATH"),
                                     std::string("/usr/local/cuda"), std::string("/opt/cuda")})
    places.push_back(fs::path(toolkit) / "bin" / name);
  for (const std::string& wheel : in_nvidia_wheels(all_package_folders(), "bin/" + name))
    places.push_back(fs::absolute(wheel));
  for (const fs::path& place : places) {
    if (place.is_absolute() && access(place.c_str(), X_OK) == 0) return place;
  }
  return {};
}

}  // namespace syncscope
