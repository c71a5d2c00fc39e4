#include "app/capture/loaded_modules.h"

#include <algorithm>

#include "core/os/cubin_symbols.h"

namespace syncscope::capture {
namespace {

constinit thread_local std::optional<std::uint32_t> latest_load;

}  // namespace

void LoadedModules::note_load(std::uint32_t id, std::string_view cubin) {
  const auto loaded = std::make_shared<LoadedCubin>();
  loaded->bytes = cubin;
  loaded->variables = variables_of(cubin);
  ElfView(loaded->bytes)
      .visit_symbols([&](const Elf64_Sym& symbol, std::string_view name, std::string_view section) {
        if (section.empty() && (name == "malloc" || name == "free")) loaded->uses_heap = true;
        if (symbol.st_size > 0 && section.starts_with(".text.")) loaded->kernels.insert(name);
      });
  latest_load = id;
  const std::lock_guard lock(mutex_);
  cubins_[id] = loaded;
}

void LoadedModules::note_unload(std::uint32_t id) {
  const std::lock_guard lock(mutex_);
  cubins_.erase(id);
}

void LoadedModules::before_load() { latest_load.reset(); }

void LoadedModules::after_load(CUmodule module) {
  const std::lock_guard lock(mutex_);
  if (latest_load && cubins_.contains(*latest_load)) cubins_[*latest_load]->module = module;
}

std::shared_ptr<LoadedCubin> LoadedModules::cubin_of(CUmodule module, const std::string& symbol) {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<LoadedCubin>> open;
  for (const auto& [id, cubin] : cubins_) {
    if (!cubin->kernels.contains(symbol)) continue;
    if (cubin->module == module) return cubin;
    if (!cubin->module) open.push_back(cubin);
  }
  if (open.size() == 1) open.front()->module = module;
  // Other code could give the same outputs at another speed, so there is no guessing.
  const auto code_in = [&](const std::shared_ptr<LoadedCubin>& cubin) {
    return ElfView(cubin->bytes).contents_of(".text." + symbol);
  };
  const bool are_alike = std::ranges::all_of(open, [&](const auto& cubin) {
    return code_in(cubin) == code_in(open.front()) && cubin->variables == open.front()->variables;
  });
  return open.empty() || !are_alike ? nullptr : open.back();
}

}  // namespace syncscope::capture
