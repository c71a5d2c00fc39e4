#include "core/os/symbols.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace syncscope {

std::string demangled(const char* symbol) {
  if (!symbol) return {};
  // The demangler would read a plain name such as "f" as a type.
  if (!std::string_view(symbol).starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

std::string_view bare_name(std::string_view function) {
  constexpr std::string_view kUnnamed = "(anonymous namespace)::";
  for (std::size_t at = 0;
       (at = function.find(kUnnamed)) <= function.find_first_of("(<") && at != function.npos;)
    function.remove_prefix(at + kUnnamed.size());
  function = function.substr(0, function.find_first_of("(<"));
  return function.substr(function.find_last_of(": ") + 1);
}

}  // namespace syncscope
