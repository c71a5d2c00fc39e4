#pragma once

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <string_view>

namespace syncscope {

/// The sections and symbols of a cubin. It does without libelf, since the audit's library uses it,
/// and whatever that links is loaded into the audited program.
class ElfView {
 public:
  /// Other bytes have no sections.
  explicit ElfView(std::string_view bytes)
      : bytes_(bytes.starts_with(ELFMAG) ? bytes : std::string_view()),
        head_(struct_at<Elf64_Ehdr>(0)) {}

  /// With its name and its contents, which are empty if they lie outside the file.
  void visit_sections(const auto& visit) const {
    for (std::size_t i = 0; i < head_.e_shnum; ++i) {
      const Elf64_Shdr one = section(i);
      visit(name_of(one),
            bytes_.substr(std::min<std::size_t>(one.sh_offset, bytes_.size()), one.sh_size));
    }
  }

  /// Empty if there is none of that name.
  std::string_view contents_of(std::string_view name) const {
    for (std::size_t i = 0; i < head_.e_shnum; ++i) {
      if (const Elf64_Shdr one = section(i); name_of(one) == name && one.sh_offset <= bytes_.size())
        return bytes_.substr(one.sh_offset, one.sh_size);
    }
    return {};
  }

  /// With its name, and that of its section, which is empty for one that is undefined.
  void visit_symbols(const auto& visit) const {
    for (std::size_t i = 0; i < head_.e_shnum; ++i) {
      const Elf64_Shdr table = section(i);
      if (table.sh_type != SHT_SYMTAB || table.sh_size > bytes_.size()) continue;
      for (std::size_t at = 0; at < table.sh_size; at += sizeof(Elf64_Sym)) {
        const auto symbol = struct_at<Elf64_Sym>(table.sh_offset + at);
        visit(symbol, text_at(section(table.sh_link).sh_offset + symbol.st_name),
              name_of(section(symbol.st_shndx)));
      }
    }
  }

  /// With the offset in the bytes that is to hold an address, and the symbol that has it.
  void visit_relocations_of(std::string_view name, const auto& visit) const {
    for (std::size_t i = 0; i < head_.e_shnum; ++i) {
      const Elf64_Shdr table = section(i);
      if ((table.sh_type != SHT_REL && table.sh_type != SHT_RELA) ||
          table.sh_size > bytes_.size() || name_of(section(table.sh_info)) != name)
        continue;
      const std::size_t step = table.sh_type == SHT_REL ? sizeof(Elf64_Rel) : sizeof(Elf64_Rela);
      for (std::size_t at = 0; at < table.sh_size; at += step) {
        const auto entry = struct_at<Elf64_Rel>(table.sh_offset + at);
        visit(section(table.sh_info).sh_offset + entry.r_offset,
              struct_at<Elf64_Sym>(section(table.sh_link).sh_offset +
                                   ELF64_R_SYM(entry.r_info) * sizeof(Elf64_Sym)));
      }
    }
  }

 private:
  /// Zeros for what lies outside.
  template <class Struct>
  Struct struct_at(std::size_t offset) const {
    Struct value{};
    if (offset <= bytes_.size() && bytes_.size() - offset >= sizeof(value))
      std::memcpy(&value, bytes_.data() + offset, sizeof(value));
    return value;
  }

  std::string_view text_at(std::size_t offset) const {
    const std::string_view rest = bytes_.substr(std::min(offset, bytes_.size()));
    return rest.substr(0, rest.find('\0'));
  }

  Elf64_Shdr section(std::size_t index) const {
    return index < head_.e_shnum ? struct_at<Elf64_Shdr>(head_.e_shoff + index * sizeof(Elf64_Shdr))
                                 : Elf64_Shdr{};
  }

  std::string_view name_of(const Elf64_Shdr& one) const {
    return text_at(section(head_.e_shstrndx).sh_offset + one.sh_name);
  }

  std::string_view bytes_;
  Elf64_Ehdr head_;
};

inline bool has_source_lines(const ElfView& code) {
  bool found = false;
  code.visit_sections(
      [&](std::string_view name, std::string_view) { found = found || name == ".debug_line"; });
  return found;
}

}  // namespace syncscope
