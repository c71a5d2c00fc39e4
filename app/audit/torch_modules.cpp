#include "app/audit/torch_modules.h"

namespace syncscope::recorder {
namespace {

/// Empty unless the child lies within so many levels. Lists of modules add levels that never run.
std::string path_within(const PythonApi& api, PythonObject* parent, PythonObject* child,
                        int levels) {
  static PythonObject* const kChildren = api.intern("_modules");
  const Reference children = Reference::to(api, parent).attribute(kChildren);
  PythonObject* name = nullptr;
  PythonObject* module = nullptr;
  for (std::ptrdiff_t at = 0;
       children.get() && api.next_entry(children.get(), &at, &name, &module) != 0;) {
    if (module == child) return Reference::to(api, name).text();
    if (levels == 1) continue;
    if (const std::string rest = path_within(api, module, child, levels - 1); !rest.empty())
      return Reference::to(api, name).text() + '.' + rest;
  }
  return {};
}

}  // namespace

std::string module_path(const PythonApi& api, std::span<PythonObject* const> calls) {
  constexpr int kMostLevels = 4;
  static PythonObject* const kLocals = api.intern("f_locals");
  static PythonObject* const kSelf = api.intern("self");
  static PythonObject* const kName = api.intern("__name__");
  std::string path;
  // Its frame keeps it alive.
  PythonObject* parent = nullptr;
  for (std::size_t i = calls.size(); i-- > 0;) {
    const Reference module = Reference::to(api, calls[i]).attribute(kLocals)[kSelf];
    if (!module.get() || module.get() == parent) continue;
    std::string step;
    for (int levels = 1; parent && step.empty() && levels <= kMostLevels; ++levels)
      step = path_within(api, parent, module.get(), levels);
    if (step.empty()) path.clear();
    path += (path.empty() ? "" : ".") + step;
    parent = module.get();
  }
  return path.empty() && parent ? Reference(api, api.type_of(parent)).attribute(kName).text()
                                : path;
}

}  // namespace syncscope::recorder
