#include "core/os/temporary_folder.h"

#include <cstdlib>
#include <system_error>

namespace syncscope {

TemporaryFolder::TemporaryFolder(const std::string& purpose, const std::filesystem::path& parent) {
  std::string name = parent / ("syncscope-" + purpose + "-XXXXXX");
  if (!mkdtemp(name.data()))
    throw std::system_error(errno, std::generic_category(),
                            "cannot make a folder in " + parent.string());
  path_ = std::filesystem::absolute(name);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace syncscope
