#include "core/os/symbols.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace syncscope {
namespace {

constexpr std::string_view kUnnamed = "(anonymous namespace)::";

/// A template's name begins with its return type, which may have arguments of its own.
std::string_view without_return_type(std::string_view function) {
  std::size_t from = 0;
  int angles = 0;
  int rounds = 0;
  for (std::size_t i = 0; i < function.size(); ++i) {
    const char c = function[i];
    if (c == '(' && angles == 0 && !function.substr(i).starts_with(kUnnamed)) break;
    rounds += (c == '(') - (c == ')');
    if (rounds == 0) angles += (c == '<') - (c == '>');
    if (c == ' ' && angles == 0 && rounds == 0) from = i + 1;
  }
  return function.substr(from);
}

}  // namespace

std::string demangled(const char* symbol) {
  if (!symbol) return {};
  // The demangler would read a plain name such as "f" as a type.
  if (!std::string_view(symbol).starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

std::string_view bare_name(std::string_view function) {
  function = without_return_type(function);
  for (std::size_t at = 0;
       (at = function.find(kUnnamed)) <= function.find_first_of("(<") && at != function.npos;)
    function.remove_prefix(at + kUnnamed.size());
  function = function.substr(0, function.find_first_of("(<"));
  return function.substr(function.find_last_of(": ") + 1);
}

}  // namespace syncscope
