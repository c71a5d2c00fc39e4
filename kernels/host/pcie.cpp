#include "kernels/host/pcie.h"

#include <linux/mempolicy.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "kernels/host/system_files.h"

namespace syncscope {
namespace {

PcieShape read_shape(const std::filesystem::path& folder, const std::string& which) {
  constexpr std::array kGigatransfers{2.5, 5.0, 8.0, 16.0, 32.0, 64.0};
  const auto speed =
      std::ranges::find(kGigatransfers, read_number(folder / (which + "_link_speed")).value_or(0));
  const double width = read_number(folder / (which + "_link_width")).value_or(0);
  // An unreadable register reads as all ones.
  if (speed == kGigatransfers.end() || width > 32) return {};
  return {static_cast<int>(speed - kGigatransfers.begin()) + 1, static_cast<int>(width)};
}

}  // namespace

Link read_pcie_link(const std::filesystem::path& folder) {
  std::error_code missing;
  const std::filesystem::path device = std::filesystem::canonical(folder, missing);
  if (missing) return {};
  Link link{.trained = read_shape(device, "current"),
            .card = read_shape(device, "max"),
            .slot = read_shape(device.parent_path(), "max")};
  if (const double node = read_number(device / "numa_node").value_or(-1); node >= 0) {
    link.device_node = static_cast<int>(node);
  }
  return link;
}

std::optional<int> numa_node_of(const void* address) {
  int node = -1;
  if (syscall(SYS_get_mempolicy, &node, nullptr, 0, address, MPOL_F_NODE | MPOL_F_ADDR) != 0) {
    return std::nullopt;
  }
  return node;
}

}  // namespace syncscope
