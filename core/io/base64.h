#pragma once

#include <string>
#include <string_view>

namespace syncscope {

std::string to_base64(std::string_view bytes);
/// It stops at the first character that is not Base64.
std::string from_base64(std::string_view text);

}  // namespace syncscope
