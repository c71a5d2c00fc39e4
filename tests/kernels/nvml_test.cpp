#include "kernels/host/nvml.h"

#include "tests/support/matchers.h"

namespace syncscope {
namespace {

TEST(MockedNvml, UnderMigOnlyOurInstancesProcessesCount) {
  const Nvml nvml(SYNCSCOPE_MOCK_NVML);
  EXPECT_EQ(NvmlDevice(nvml, "whole", "ours").compute_processes(), 3);
  EXPECT_EQ(NvmlDevice(nvml, "divided", "ours").compute_processes(), 1);
  EXPECT_EQ(NvmlDevice(nvml, "divided", "hidden").compute_processes(), 0);
}

TEST(MockedNvml, UnderMpsItsClientsCountAndItsServerDoesNot) {
  const Nvml nvml(SYNCSCOPE_MOCK_NVML);
  EXPECT_EQ(NvmlDevice(nvml, "mps-shared", "").compute_processes(), 3);
  EXPECT_EQ(NvmlDevice(nvml, "mps-alone", "").compute_processes(), 1);
}

TEST(MockedNvml, PowerIsThatOfTheMomentWhereTheDriverHasIt) {
  const Nvml nvml(SYNCSCOPE_MOCK_NVML);
  EXPECT_EQ(NvmlDevice(nvml, "whole", "").sensors().value_or(Sensors{}).watts, 410);
  EXPECT_EQ(NvmlDevice(nvml, "old-driver", "").sensors().value_or(Sensors{}).watts, 90);
}

TEST(MockedNvml, WithNoLibraryNothingIsClaimed) {
  const Nvml nvml("libmissing.so");
  const NvmlDevice device(nvml, "whole", "");
  EXPECT_FALSE(device.sensors());
  EXPECT_EQ(device.compute_processes(), 0);
  EXPECT_EQ(device.link(), Link{});
}

}  // namespace
}  // namespace syncscope
