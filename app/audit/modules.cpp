#include "app/audit/modules.h"

#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

// Entries are only added. Two threads may both add one module, which does no harm.
constinit std::array<Module, 1024> known_modules{};
constinit std::atomic<std::size_t> module_count = 0;

constinit std::atomic<std::uintptr_t> muted_address = 0;

struct ModuleSearch {
  std::uintptr_t address;
  std::uintptr_t begin;
  std::uintptr_t end;
  std::uintptr_t bias;
  const char* path;
};

int search_segments(dl_phdr_info* info, std::size_t /*size*/, void* data) {
  auto& search = *static_cast<ModuleSearch*>(data);
  for (int i = 0; i < info->dlpi_phnum; ++i) {
    const auto& segment = info->dlpi_phdr[i];
    const std::uintptr_t begin = info->dlpi_addr + segment.p_vaddr;
    if (segment.p_type != PT_LOAD || search.address - begin >= segment.p_memsz) continue;
    search = {search.address, begin, begin + segment.p_memsz, info->dlpi_addr, info->dlpi_name};
    return 1;
  }
  return 0;
}

/// The driver reads the clock thousands of times.
bool is_driver(std::string_view path) {
  const std::string_view file = path.substr(path.rfind('/') + 1);
  return file.starts_with("libcuda.so") || file.starts_with("libcupti.so") ||
         file.starts_with("libnvidia-");
}

/// The program has no name in the loader's list, and a library's may be relative.
std::uint32_t write_full_path(std::string_view path) {
  if (path.starts_with('/')) return write_name(path);
  std::array<char, 2000> full{};
  const ssize_t found =
      readlink(path.empty() ? "/proc/self/exe" : "/proc/self/cwd", full.data(), full.size() - 1);
  std::size_t length = static_cast<std::size_t>(std::max<ssize_t>(found, 0));
  if (!path.empty()) full[length++] = '/';
  length += path.copy(full.data() + length, full.size() - length);
  return write_name({full.data(), length});
}

}  // namespace

Module* module_at(std::uintptr_t address) {
  const std::uint32_t generation = file_generation();
  const std::size_t count = std::min(module_count.load(), known_modules.size());
  for (std::size_t i = 0; i < count; ++i) {
    Module& module = known_modules[i];
    if (module.generation == generation && address >= module.begin && address < module.end)
      return &module;
  }
  ModuleSearch search{.address = address};
  if (count == known_modules.size() || dl_iterate_phdr(search_segments, &search) == 0)
    return nullptr;
  const std::size_t index = module_count++;
  if (index >= known_modules.size()) return nullptr;
  Module& module = known_modules[index];
  module.begin = search.begin;
  module.end = search.end;
  module.bias = search.bias;
  module.name = write_full_path(search.path);
  module.is_driver = is_driver(search.path);
  module.is_muted =
      module.is_driver || (muted_address >= module.begin && muted_address < module.end);
  module.generation = generation;
  return &module;
}

void mute_module_at(std::uintptr_t address) {
  muted_address = address;
  if (Module* const module = module_at(address)) module->is_muted = true;
}

}  // namespace syncscope::recorder
