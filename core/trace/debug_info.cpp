#include "core/trace/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <system_error>
#include <utility>

#include "core/model/symbols.h"
#include "core/trace/libraries.h"

namespace syncscope::trace {
namespace {

struct SourceFrame {
  std::string file;
  std::uint32_t line = 0;
  std::string function;
  std::uint64_t inlined_call = 0;  ///< Tells apart two calls on one line that were both inlined.
};

Dwarf_Word number_of(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number);
  return number;
}

std::string or_empty(const char* text) { return text ? text : ""; }

/// A compiler writes a file's path as it was given, from the folder that it ran in.
std::string path_in_unit(Dwarf_Die& unit, const char* file) {
  Dwarf_Attribute attribute;
  const std::filesystem::path folder =
      or_empty(dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute)));
  return file && folder.is_absolute() ? (folder / file).string() : or_empty(file);
}

/// libdw's standard search for a separate debug file may ask a server, so only build ids are used.
class ModuleInfo {
 public:
  explicit ModuleInfo(const std::string& path) {
    std::error_code ignored;
    if (!session_ || !std::filesystem::is_regular_file(path, ignored)) return;
    module_ = dwfl_report_elf(session_.get(), path.c_str(), path.c_str(), -1, 0, true);
    dwfl_report_end(session_.get(), nullptr, nullptr);
  }

  /// Innermost first, and never empty.
  const std::vector<SourceFrame>& frames_at(std::uint64_t return_address) {
    std::vector<SourceFrame>& frames = known_[return_address];
    // The address after a call may belong to the next line.
    if (frames.empty()) frames = look_up(return_address - 1);
    return frames;
  }

 private:
  /// Not every compiler writes the index of addresses that libdw would use.
  Dwarf_Die* unit_at(Dwarf_Addr address, Dwarf_Addr& bias) const {
    Dwarf_Die* unit = dwfl_module_addrdie(module_, address, &bias);
    if (unit && dwarf_haspc(unit, address - bias) > 0) return unit;
    for (unit = nullptr; (unit = dwfl_module_nextcu(module_, unit, &bias));) {
      if (dwarf_haspc(unit, address - bias) > 0) break;
    }
    return unit;
  }

  std::vector<SourceFrame> look_up(Dwarf_Addr address) const {
    std::vector<SourceFrame> frames(1);
    if (!module_) return frames;
    Dwarf_Addr bias = 0;
    Dwarf_Die* const unit = unit_at(address, bias);
    if (Dwarf_Line* const line = unit ? dwarf_getsrc_die(unit, address - bias) : nullptr) {
      int number = 0;
      dwarf_lineno(line, &number);
      frames[0] = {path_in_unit(*unit, dwarf_linesrc(line, nullptr, nullptr)),
                   static_cast<std::uint32_t>(number)};
      add_inlining_callers(*unit, address - bias, frames);
    }
    GElf_Off offset = 0;
    GElf_Sym symbol{};
    const char* const name =
        dwfl_module_addrinfo(module_, address, &offset, &symbol, nullptr, nullptr, nullptr);
    if (offset < symbol.st_size) frames.back().function = demangled(name);
    return frames;
  }

  /// The entries that hold the address, outermost first. A lambda's code is described inside its
  /// function, whose addresses do not hold it, so `dwarf_getscopes` misses it.
  static bool find_scopes(Dwarf_Die parent, Dwarf_Addr address, std::vector<Dwarf_Die>& scopes,
                          int depth = 0) {
    constexpr int kDeepest = 200;
    Dwarf_Die child;
    if (depth > kDeepest || dwarf_child(&parent, &child) != 0) return false;
    do {
      const bool holds = dwarf_haspc(&child, address) > 0;
      if (holds) scopes.push_back(child);
      if (find_scopes(child, address, scopes, depth + 1) || holds) return true;
    } while (dwarf_siblingof(&child, &child) == 0);
    return false;
  }

  static void add_inlining_callers(Dwarf_Die& unit, Dwarf_Addr address,
                                   std::vector<SourceFrame>& frames) {
    std::vector<Dwarf_Die> scopes;
    Dwarf_Files* files = nullptr;
    if (!find_scopes(unit, address, scopes) || dwarf_getsrcfiles(&unit, &files, nullptr) != 0)
      return;
    for (; !scopes.empty(); scopes.pop_back()) {
      Dwarf_Die& scope = scopes.back();
      if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine) continue;
      frames.back().function = or_empty(dwarf_diename(&scope));
      frames.push_back({path_in_unit(unit, dwarf_filesrc(files, number_of(scope, DW_AT_call_file),
                                                         nullptr, nullptr)),
                        static_cast<std::uint32_t>(number_of(scope, DW_AT_call_line)), "",
                        dwarf_dieoffset(&scope)});
    }
  }

  static constexpr Dwfl_Callbacks kCallbacks{.find_debuginfo = dwfl_build_id_find_debuginfo};
  std::unique_ptr<Dwfl, decltype(&dwfl_end)> session_{dwfl_begin(&kCallbacks), dwfl_end};
  Dwfl_Module* module_ = nullptr;
  std::map<std::uint64_t, std::vector<SourceFrame>> known_;
};

void describe_sites(ProcessTrace& process, std::map<std::string, ModuleInfo>& modules,
                    std::size_t first = 0) {
  std::map<std::string, NameId> added{{"", 0}};
  const auto name_id = [&](const std::string& name) {
    const auto [known, is_new] = added.emplace(name, 0);
    return is_new ? known->second = process.add_name(name) : known->second;
  };
  for (Site& site : std::span(process.sites).subspan(first)) {
    Site described;
    for (const Frame& frame : site) {
      const std::string path = process.names[frame.module];
      // Frameworks are large, and their lines are never shown.
      if (path.empty() || is_library_module(path)) {
        described.push_back(frame);
        continue;
      }
      ModuleInfo& module = modules.try_emplace(path, path).first->second;
      for (const SourceFrame& source : module.frames_at(frame.offset)) {
        described.push_back({frame.module,
                             source.inlined_call != 0 ? source.inlined_call : frame.offset,
                             name_id(source.file), source.line, name_id(source.function)});
      }
    }
    site = std::move(described);
  }
}

}  // namespace

std::function<void(ProcessTrace&)> debug_info_adder() {
  return [modules = std::make_shared<std::map<std::string, ModuleInfo>>(), names = std::size_t{0},
          sites = std::size_t{0}](ProcessTrace& process) mutable {
    for (std::string& name : std::span(process.names).subspan(names))
      name = demangled(name.c_str());
    describe_sites(process, *modules, std::exchange(sites, process.sites.size()));
    names = process.names.size();
  };
}

void add_debug_info(Trace& trace) {
  std::map<std::string, ModuleInfo> modules;
  for (ProcessTrace& process : trace.processes) {
    for (std::string& name : process.names) name = demangled(name.c_str());
    describe_sites(process, modules);
  }
}

}  // namespace syncscope::trace
