#pragma once

#include <string>
#include <string_view>

namespace syncscope {

/// As it stands for a symbol that is not C++'s, and empty for null.
std::string demangled(const char* symbol);

/// "add" for "void ns::add<float>(const float*)".
std::string_view bare_name(std::string_view function);

}  // namespace syncscope
