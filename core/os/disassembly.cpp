#include "core/os/disassembly.h"

#include <charconv>
#include <system_error>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/names.h"
#include "core/os/cuda_tools.h"
#include "core/os/elf_view.h"
#include "core/os/files.h"
#include "core/os/process.h"
#include "core/os/temporary_folder.h"

namespace syncscope {
namespace {

std::string single_spaced(std::string_view text) {
  std::string spaced;
  for (const char c : trimmed(text)) {
    const bool is_space = c == ' ' || c == '\t';
    if (!is_space || !spaced.ends_with(' ')) spaced += is_space ? ' ' : c;
  }
  return std::string(trimmed(spaced.ends_with(';') ? spaced.substr(0, spaced.size() - 1) : spaced));
}

std::string run_nvdisasm(const std::string& cubin, const std::string& kernel) try {
  const std::filesystem::path tool = find_cuda_tool("nvdisasm");
  if (tool.empty()) throw InputError("nvdisasm, of the CUDA Toolkit, was not found");
  std::size_t index = 0;
  std::size_t count = 0;
  ElfView(cubin).visit_symbols([&](const Elf64_Sym&, std::string_view name, std::string_view) {
    if (name == kernel) index = count;
    ++count;
  });
  const TemporaryFolder folder("sass");
  write_file(folder.path() / "code.cubin", cubin);
  Process nvdisasm({tool, "--print-code", "--print-line-info-ptx", "--no-dataflow", "-fun",
                    std::to_string(index), folder.path() / "code.cubin"});
  nvdisasm.close_input();
  std::string listing;
  while (nvdisasm.exchange(listing, std::chrono::milliseconds(100))) continue;
  const std::string ending = nvdisasm.finish();
  if (nvdisasm.exit_status() != 0)
    throw InputError(join({"nvdisasm " + ending, single_spaced(nvdisasm.errors())}, ": "));
  return listing;
} catch (const std::system_error& error) {
  throw InputError(std::string("nvdisasm cannot be run: ") + error.what());
}

}  // namespace

std::vector<InstructionSamples> disassemble(const std::string& cubin, const std::string& kernel) {
  const std::string listing = run_nvdisasm(cubin, kernel);
  std::vector<InstructionSamples> instructions;
  std::map<std::string_view, std::vector<std::string_view>> ptx_by_section;
  std::string ptx;
  bool is_in_kernel = false;
  for (const std::string_view whole : split(listing, '\n')) {
    const std::string_view line = trimmed(whole);
    if (line.starts_with(".text.")) is_in_kernel = line == ".text." + kernel + ":";
    if (!is_in_kernel) continue;
    if (line.starts_with("//## File \"")) {
      // `//## File ".nv_debug_ptx_txt", line 36` names a section, whose lines end in zeros.
      const std::string_view section = split(line, '"').at(1);
      auto [lines, is_new] = ptx_by_section.try_emplace(section);
      if (is_new) lines->second = split(ElfView(cubin).contents_of(section), '\0');
      std::size_t number = 0;
      std::from_chars(line.data() + line.rfind(' ') + 1, line.data() + line.size(), number);
      ptx = number - 1 < lines->second.size() ? single_spaced(lines->second[number - 1]) : "";
      // Set-up code is put down to a kernel's brace or its declaration.
      if (ptx.starts_with('.') || ptx.size() < 2) ptx.clear();
    } else if (const std::size_t end = line.find("*/");
               line.starts_with("/*") && end != line.npos) {
      InstructionSamples& one = instructions.emplace_back();
      std::from_chars(line.data() + 2, line.data() + end, one.offset, 16);
      one.sass = single_spaced(line.substr(end + 2));
      one.ptx = ptx;
    }
  }
  while (!instructions.empty() && instructions.back().sass == "NOP") instructions.pop_back();
  return instructions;
}

}  // namespace syncscope
