#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>

namespace syncscope::recorder {

/// In the order of their numbers in an instruction: rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8...
using X86Registers = std::array<std::uint64_t, 16>;

struct MemoryOperand {
  std::uint64_t address = 0;
  bool is_after_instruction = false;  ///< The address counts from the instruction's end.
};

/// Where an instruction's operand bytes start, and which registers its prefixes extend.
struct X86Opcode {
  const std::uint8_t* modrm = nullptr;  ///< Null if it names no memory that it accesses.
  unsigned index_high = 0;
  unsigned base_high = 0;
  bool copies_string = false;
  bool scales_offset = false;
};

inline X86Opcode x86_opcode(const std::uint8_t* code) {
  const auto is = [&](auto... bytes) { return ((*code == bytes) || ...); };
  const auto in = [&](int first, int last) { return *code >= first && *code <= last; };
  const auto high = [](unsigned bits, unsigned bit) { return (bits >> bit & 1U) * 8; };
  while (is(0x66, 0xF0, 0xF2, 0xF3, 0x2E, 0x3E)) ++code;
  if (is(0xC5)) return {code[2] == 0x77 ? nullptr : code + 3};
  if (is(0xC4, 0x62))
    return {code + (is(0xC4) ? 4 : 5), high(~code[1], 6), high(~code[1], 5), false, is(0x62)};
  const unsigned rex = in(0x40, 0x4F) ? *code++ : 0;
  X86Opcode found{nullptr, high(rex, 1), high(rex, 0), in(0xA4, 0xA7)};
  bool has_memory = (*code < 0x40 && (*code & 7) < 4) || is(0x63, 0x69, 0x6B, 0xC0, 0xC1, 0xC6) ||
                    is(0xC7, 0xF6, 0xF7, 0xFE, 0xFF) || in(0x80, 0x8B) || in(0xD0, 0xD3) ||
                    in(0xD8, 0xDF);
  if (is(0x0F)) {
    ++code;
    // Those with no operand, and prefetches and long no-ops.
    has_memory = !(in(0x05, 0x0D) || in(0x18, 0x1F) || in(0x30, 0x37) || is(0x77) ||
                   in(0x80, 0x8F) || in(0xA0, 0xA2) || in(0xA8, 0xAA) || in(0xC8, 0xCF));
    if (is(0x38, 0x3A)) ++code;
  }
  if (has_memory) found.modrm = code + 1;
  return found;
}

/// The address that an x86-64 instruction is about to access. None for the stack's own pushes and
/// pops, for thread-local storage, and for AVX-512's scaled offsets.
inline std::optional<MemoryOperand> memory_operand(const std::uint8_t* code,
                                                   const X86Registers& registers) {
  constexpr unsigned kRsi = 6;
  const X86Opcode opcode = x86_opcode(code);
  if (opcode.copies_string) return MemoryOperand{registers[kRsi]};
  if (!opcode.modrm) return {};
  const std::uint8_t* next = opcode.modrm + 1;
  const unsigned mode = *opcode.modrm >> 6;
  if (mode == 3 || (mode == 1 && opcode.scales_offset)) return {};
  MemoryOperand operand;
  unsigned base = *opcode.modrm & 7U;
  const bool has_index = base == 4;
  if (has_index) {
    const unsigned index = (*next >> 3 & 7U) + opcode.index_high;
    if (index != 4) operand.address = registers[index] << (*next >> 6);
    base = *next++ & 7U;
  }
  const bool has_base = mode != 0 || base != 5;
  if (has_base) operand.address += registers[base + opcode.base_high];
  operand.is_after_instruction = !has_base && !has_index;
  std::int32_t offset = mode == 1 ? (*next ^ 0x80) - 0x80 : 0;
  if (mode == 2 || !has_base) std::memcpy(&offset, next, sizeof(offset));
  operand.address += static_cast<std::uint64_t>(std::int64_t{offset});
  return operand;
}

}  // namespace syncscope::recorder
