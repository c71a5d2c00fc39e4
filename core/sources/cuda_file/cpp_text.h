#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/words.h"

namespace syncscope {

/// A function's name and parameter types, from its symbol.
struct Demangled {
  std::string name;  ///< "ns::negate<double>". Empty for a symbol that is not C++'s.
  std::vector<std::string> types;
};

Demangled demangle_symbol(const std::string& symbol);

/// "ns::negate" for "ns::negate<double>".
inline std::string_view template_name(std::string_view name) {
  return name.substr(0, name.find_first_of("<("));
}

/// "negate" for "ns::negate<double>".
inline std::string_view unqualified_name(std::string_view name) {
  name = template_name(name);
  return name.substr(name.rfind(':') + 1);
}

}  // namespace syncscope
