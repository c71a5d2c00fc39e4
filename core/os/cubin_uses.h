#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <map>

#include "core/os/elf_view.h"

namespace syncscope {

/// What a kernel's SASS shows of the memory that it may touch.
struct KernelUses {
  static constexpr std::size_t kWords = 512;

  std::bitset<kWords> loaded;  ///< The 8-byte words of its arguments.
  bool has_atomics = false;    ///< On global memory.
  bool has_variables = false;  ///< It uses __device__ or __constant__ data.
  bool has_calls = false;
  bool has_volatile_loads = false;  ///< On Turing, any load counts.

  /// It may wait for the host or for another kernel.
  bool may_poll() const { return has_volatile_loads || has_atomics || has_calls; }

  bool loads(std::size_t word) const { return loaded[std::min(word, kWords - 1)]; }

  /// From Volta on an instruction has 16 bytes, of which the lowest 12 bits are its opcode.
  void add_instruction(std::uint64_t low, std::uint64_t high, std::size_t first_argument) {
    constexpr std::uint64_t kLdc = 0xB82, kLdcu = 0x7AC, kIndexedUldc = 0xABB, kCall = 0x943;
    const std::uint64_t opcode = low & 0xFFF;
    const auto is_any = [](std::uint64_t value, auto... all) { return ((value == all) || ...); };
    // ATOM, RED and ATOMG, in their integer, float and CAS forms.
    has_atomics = has_atomics || is_any(opcode & 0x1FF, 0x18AU, 0x18BU, 0x18EU, 0x1A2U, 0x1A3U,
                                        0x1A6U, 0x1A8U, 0x1A9U);
    has_calls = has_calls || opcode == kCall;
    // LD and LDG, unless they are weak or constant.
    has_volatile_loads = has_volatile_loads || (is_any(opcode & 0x1FF, 0x180U, 0x181U) &&
                                                !is_any(high >> 13 & 15, 0U, 3U, 4U));
    const bool is_load = is_any(opcode, kLdc, kLdcu);
    if (!is_load && !is_any(opcode >> 8, 0x6U, 0xAU)) return;
    const std::uint64_t bank = low >> 54 & 31;
    has_variables = has_variables || is_any(bank, 3U, 4U);
    if (bank != 0) return;
    const std::size_t offset = opcode == kLdcu ? low >> 37 & 0x1FFFF : low >> 38 & 0xFFFF;
    const std::size_t word = (std::max(offset, first_argument) - first_argument) / 8;
    const bool is_indexed = opcode == kIndexedUldc || (is_load && (low >> 24 & 0xFF) != 0xFF);
    if (is_indexed) loaded |= ~std::bitset<kWords>() << std::min(word, kWords - 1);
    if (offset < first_argument) return;
    loaded.set(std::min(word, kWords - 1));
    if (is_load && (high >> 9 & 7) == 6) loaded.set(std::min(word + 1, kWords - 1));
  }
};

/// Where the arguments start in constant bank 0, from a kernel's .nv.info section.
inline std::size_t first_argument_in(std::string_view attributes) {
  const auto number = [&](std::size_t at) {
    return std::size_t{static_cast<std::uint8_t>(attributes[at + 1])} << 8 |
           static_cast<std::uint8_t>(attributes[at]);
  };
  while (attributes.size() >= 12 && !attributes.starts_with("\x04\x0A"))
    attributes.remove_prefix(std::min(attributes.size(), 4 + (attributes[0] == 4 ? number(2) : 0)));
  return attributes.size() >= 12 ? number(8) : 0;
}

/// By the kernels' symbols, which point into the cubin.
inline std::map<std::string_view, KernelUses> kernel_uses(const ElfView& cubin) {
  constexpr std::string_view kInfo = ".nv.info.";
  constexpr std::string_view kCode = ".text.";
  std::map<std::string_view, std::size_t> first_arguments;
  cubin.visit_sections([&](std::string_view name, std::string_view attributes) {
    if (name.starts_with(kInfo))
      first_arguments[name.substr(kInfo.size())] = first_argument_in(attributes);
  });
  std::map<std::string_view, KernelUses> kernels;
  bool has_atomic_function = false;
  cubin.visit_sections([&](std::string_view name, std::string_view code) {
    if (!name.starts_with(kCode)) return;
    KernelUses& uses = kernels[name.substr(kCode.size())];
    const std::size_t first_argument = first_arguments[name.substr(kCode.size())];
    for (std::array<std::uint64_t, 2> bits{}; code.size() >= sizeof(bits);
         code.remove_prefix(sizeof(bits))) {
      std::memcpy(bits.data(), code.data(), sizeof(bits));
      uses.add_instruction(bits[0], bits[1], first_argument);
    }
    has_atomic_function = has_atomic_function || (uses.has_atomics && first_argument == 0);
  });
  // With -G, atomicAdd is a function of its own, and a variable's address is relocated.
  cubin.visit_sections([&](std::string_view name, std::string_view relocations) {
    if (name.starts_with(".rel") && name.find(kCode) != name.npos && !relocations.empty())
      kernels[name.substr(name.find(kCode) + kCode.size())].has_variables = true;
  });
  for (auto& [symbol, uses] : kernels)
    uses.has_atomics = uses.has_atomics || (uses.has_calls && has_atomic_function);
  return kernels;
}

inline bool has_managed_variables(const ElfView& cubin) {
  constexpr unsigned kManaged = 4;
  bool found = false;
  cubin.visit_symbols([&](const Elf64_Sym& symbol, std::string_view, std::string_view) {
    found =
        found || (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT && (symbol.st_other & kManaged) != 0);
  });
  return found;
}

}  // namespace syncscope
