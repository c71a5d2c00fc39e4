#include "app/audit/loaded_code.h"

#include <string>

#include "app/audit/trace_writer.h"
#include "core/model/symbols.h"
#include "core/os/elf_view.h"

namespace syncscope::recorder {

void note_debug_kernels(std::string_view cubin) {
  bool is_debug = false;
  // Optimised code with line information has other debug sections, but not this one.
  ElfView(cubin).visit_sections([&](std::string_view name, std::string_view) {
    is_debug = is_debug || name == ".nv_debug_info_reg_sass";
  });
  if (!is_debug) return;
  ElfView(cubin).visit_sections([](std::string_view name, std::string_view) {
    constexpr std::string_view kCode = ".text.";
    if (name.starts_with(kCode))
      write_notice(wire::Notice::debug_kernel, name.substr(kCode.size()));
  });
}

void note_empty_kernels(std::string_view cubin) {
  ElfView(cubin).visit_sections([](std::string_view name, std::string_view code) {
    // From Volta on an instruction has 16 bytes. The first sets up the stack, and these begin EXIT.
    constexpr std::string_view kCode = ".text.";
    constexpr std::string_view kExit = "\x4d\x79";
    if (name.starts_with(kCode) && code.size() >= 32 && code.substr(16).starts_with(kExit))
      write_notice(wire::Notice::empty_kernel, name.substr(kCode.size()));
  });
}

void note_device_launches(std::string_view cubin) {
  bool launches = false;
  ElfView(cubin).visit_symbols([&](const Elf64_Sym&, std::string_view name, std::string_view) {
    launches = launches || is_device_launch_symbol(name);
  });
  if (launches) write_notice(wire::Notice::device_launches, std::to_string(now()));
}

}  // namespace syncscope::recorder
