#include "core/sources/cuda_file/cpp_text.h"

#include "core/model/names.h"
#include "core/os/symbols.h"

namespace syncscope {

Demangled demangle_symbol(const std::string& symbol) {
  const std::string plain = demangled(symbol.c_str());
  if (plain == symbol) return {};
  const std::string whole = replaced_everywhere(plain, "(anonymous namespace)::", "");
  std::string_view text = whole;
  // Only a template's symbol holds its return type.
  if (text.starts_with("void ")) text.remove_prefix(5);
  if (!text.ends_with(')')) return {std::string(text), {}};
  std::size_t open = text.size() - 1;
  for (int depth = 1; depth > 0 && open > 0;) {
    const char c = text[--open];
    depth += static_cast<int>(c == ')') - static_cast<int>(c == '(');
  }
  const auto types = split_outside_brackets(text.substr(open + 1, text.size() - open - 2));
  return {std::string(text.substr(0, open)), {types.begin(), types.end()}};
}

}  // namespace syncscope
