#pragma once

#include <string>
#include <vector>

namespace syncscope {

// A file is compiled for one architecture, since it runs on one device, such as "sm_90".

/// With all the device's instructions: from Hopper on, some such as wgmma need the suffix "a".
std::string default_architecture_flag(const std::string& device);

/// Of the values of a build's -gencode flags, the one flag that serves the device best. Throws
/// InputError.
std::string gencode_flag_for(const std::vector<std::string>& values, const std::string& device);

/// For a library. There -arch=sm_90a would also compile for plain sm_90, which has no wgmma.
std::string without_plain_fallback(const std::string& flag);

}  // namespace syncscope
