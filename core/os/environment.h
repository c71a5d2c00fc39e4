#pragma once

#include <cstdlib>
#include <string>

namespace syncscope {

/// Empty for a variable that is not set.
inline std::string environment_text(const char* name) {
  const char* const value = std::getenv(name);
  return value ? value : "";
}

}  // namespace syncscope
