#include "app/audit/debug_code.h"

#include <elf.h>

#include <algorithm>
#include <cstring>

#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

/// Zeros for what lies outside.
template <class Struct>
Struct struct_at(std::string_view bytes, std::size_t offset) {
  Struct value{};
  if (offset <= bytes.size() && bytes.size() - offset >= sizeof(value))
    std::memcpy(&value, bytes.data() + offset, sizeof(value));
  return value;
}

// No libelf: whatever this library links is loaded into the audited program.
void visit_section_names(std::string_view elf, const auto& visit) {
  if (!elf.starts_with(ELFMAG)) return;
  const auto head = struct_at<Elf64_Ehdr>(elf, 0);
  const auto section = [&](std::size_t index) {
    return struct_at<Elf64_Shdr>(elf, head.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const std::size_t names = section(head.e_shstrndx).sh_offset;
  for (std::size_t i = 0; i < head.e_shnum; ++i) {
    const std::string_view rest = elf.substr(std::min(names + section(i).sh_name, elf.size()));
    visit(rest.substr(0, rest.find('\0')));
  }
}

}  // namespace

void note_debug_kernels(std::string_view cubin) {
  bool is_debug = false;
  // Optimised code with line information has other debug sections, but not this one.
  visit_section_names(cubin, [&](std::string_view name) {
    is_debug = is_debug || name == ".nv_debug_info_reg_sass";
  });
  if (!is_debug) return;
  visit_section_names(cubin, [](std::string_view name) {
    constexpr std::string_view kCode = ".text.";
    if (name.starts_with(kCode))
      write_notice(wire::Notice::debug_kernel, name.substr(kCode.size()));
  });
}

}  // namespace syncscope::recorder
