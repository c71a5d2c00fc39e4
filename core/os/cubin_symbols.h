#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/os/elf_view.h"

namespace syncscope {

/// The symbols of a cubin's __device__ and __constant__ variables. The compiler's own strings and
/// tables are left out: they never change, and CUDA may not know them by name.
inline std::vector<std::string> variables_of(std::string_view cubin) {
  std::vector<std::string> symbols;
  ElfView(cubin).visit_symbols(
      [&](const Elf64_Sym& symbol, std::string_view name, std::string_view section) {
        const bool is_compilers = name.starts_with("$str") || name.starts_with("__unnamed") ||
                                  name.starts_with("__cudart_") || name.starts_with("__const") ||
                                  name.find(".const_opt.") != name.npos;
        if (symbol.st_size > 0 && !is_compilers &&
            (section.starts_with(".nv.global") || section == ".nv.constant3"))
          symbols.emplace_back(name);
      });
  return symbols;
}

}  // namespace syncscope
