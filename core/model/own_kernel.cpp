#include "core/model/own_kernel.h"

#include <algorithm>

namespace syncscope {

KernelSource anchored(KernelSource source, const std::filesystem::path& folder) {
  const auto anchor = [&](std::string& path) {
    path = std::filesystem::absolute(folder / path).lexically_normal();
  };
  anchor(source.file);
  std::ranges::for_each(source.includes, anchor);
  return source;
}

}  // namespace syncscope
