#include "core/profile/operator_names.h"

#include <algorithm>

#include "core/model/format.h"
#include "core/trace/callers.h"
#include "core/trace/libraries.h"

namespace syncscope::trace {
namespace {

/// XLA's ranges read "Thunk:#name=jit(step)/dot_general,hlo_op=gemm.1#".
std::string xla_field(std::string_view range, std::string_view key) {
  const std::size_t at = range.find(key);
  if (at == range.npos) return {};
  const std::string_view rest = range.substr(at + key.size());
  return std::string(rest.substr(
      0, std::min(rest.find(",hlo_"), rest.find_first_of(key == "name=" ? "#" : "#,"))));
}

void name_from_xla(CallPath& path) {
  for (const std::string& range : path.ranges) {
    if (!is_xla_range(range)) continue;
    if (const std::string program = xla_field(range, "hlo_module="); !program.empty())
      path.outer_operator = path.inner_operator = program;
    const std::string name = xla_field(range, "name=");
    const std::string instruction = xla_field(range, "hlo_op=");
    // The nodes that a library adds to a graph have only the graph's name.
    if (!instruction.empty() && !instruction.starts_with("command_buffer"))
      path.inner_operator = name.find('/') != name.npos ? name : instruction;
  }
  std::erase_if(path.ranges, is_xla_range);
}

/// "add_gelu" for "triton_poi_fused_add_gelu_3", as torch.compile names its kernels.
std::string_view fused_operators(std::string_view kernel) {
  constexpr std::string_view kMark = "_fused_";
  const std::size_t at = kernel.find(kMark);
  if (!kernel.starts_with("triton_") || at == kernel.npos) return {};
  const std::string_view rest = kernel.substr(at + kMark.size());
  return rest.substr(0, rest.find_last_not_of("0123456789"));
}

}  // namespace

bool is_xla_range(std::string_view name) { return name.ends_with('#') && has_piece(name, {":#"}); }

void name_operator(CallPath& path, const ProcessTrace& process, SiteId site) {
  name_from_xla(path);
  if (const std::string_view fused = fused_operators(path.name); !fused.empty()) {
    path.inner_operator = "fused " + std::string(fused);
    path.shapes.clear();
  }
  // Else the library's function that the script called.
  const std::span<const Frame> library = library_frames(process, site);
  if (path.inner_operator.empty() && !library.empty() && library.back().module == 0 &&
      library.back().file != 0)
    path.inner_operator =
        join({package_of(process, library.back()), process.names[library.back().function]}, ".");
  if (path.outer_operator.empty()) path.outer_operator = path.inner_operator;
}

}  // namespace syncscope::trace
