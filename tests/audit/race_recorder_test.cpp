// The parts of the recorder of races that need no program.

#include <gtest/gtest.h>

#include "app/audit/races/changed_bytes.h"
#include "app/audit/races/driver_roles.h"
#include "app/audit/races/x86_operand.h"
#include "core/os/cubin_uses.h"
#include "tests/support/scratch.h"

namespace syncscope::recorder {
namespace {

std::optional<std::uint64_t> address_in(const std::vector<std::uint8_t>& code) {
  X86Registers registers{};
  for (std::size_t i = 0; i < registers.size(); ++i) registers[i] = 1000 * (i + 1);
  const std::optional<MemoryOperand> operand = memory_operand(code.data(), registers);
  if (!operand) return {};
  return operand->address + (operand->is_after_instruction ? 100'000 : 0);
}

TEST(RaceRecorder, AnInstructionsAddressIsDecoded) {
  EXPECT_EQ(address_in({0x8B, 0x45, 0xF4}), 5988U);                    // mov eax, [rbp-12]
  EXPECT_EQ(address_in({0x8B, 0x44, 0x24, 0x0C}), 5012U);              // mov eax, [rsp+12]
  EXPECT_EQ(address_in({0x43, 0x03, 0x04, 0xA8}), 65'000U);            // add eax, [r8+r13*4]
  EXPECT_EQ(address_in({0x8B, 0x05, 0x10, 0, 0, 0}), 100'016U);        // mov eax, [rip+16]
  EXPECT_EQ(address_in({0xF3, 0x0F, 0x10, 0x83, 0, 1, 0, 0}), 4256U);  // movss xmm0, [rbx+256]
  EXPECT_EQ(address_in({0xC5, 0xFE, 0x6F, 0x06}), 7000U);              // vmovdqu ymm0, [rsi]
  EXPECT_EQ(address_in({0xC4, 0xC1, 0x7E, 0x6F, 0x01}), 10'000U);      // vmovdqu ymm0, [r9]
  EXPECT_EQ(address_in({0x62, 0xE1, 0xFE, 0x48, 0x6F, 0x06}), 7000U);  // vmovdqu64 zmm16, [rsi]
  EXPECT_EQ(address_in({0xF3, 0xA4}), 7000U);                          // rep movsb
}

TEST(RaceRecorder, AnInstructionThatAccessesNothingHasNoAddress) {
  EXPECT_EQ(address_in({0x48, 0x8D, 0x45, 0xF4}), std::nullopt);        // lea rax, [rbp-12]
  EXPECT_EQ(address_in({0x0F, 0x1F, 0x44, 0x00, 0x00}), std::nullopt);  // nop [rax+rax]
  EXPECT_EQ(address_in({0x0F, 0x18, 0x08}), std::nullopt);              // prefetcht0 [rax]
  EXPECT_EQ(address_in({0x89, 0xC3}), std::nullopt);                    // mov ebx, eax
  EXPECT_EQ(address_in({0x55, 0x45, 0xF4}), std::nullopt);              // push rbp
  EXPECT_EQ(address_in({0xC5, 0xF8, 0x77}), std::nullopt);              // vzeroupper
}

TEST(RaceRecorder, ADriverCallsRoleComesFromItsName) {
  const DriverRole download = role_of_driver_call("cuMemcpyDtoHAsync_v2_ptsz");
  EXPECT_EQ(std::tuple(download.kind, download.stream, download.is_per_thread),
            std::tuple(DriverRole::copy, 3, true));
  EXPECT_EQ(role_of_driver_call("cuMemcpy2DUnaligned_v2").stream, DriverRole::kLegacyStream);
  EXPECT_EQ(role_of_driver_call("cuMemsetD2D32Async").element, 4);
  EXPECT_EQ(role_of_driver_call("cuMemcpyHtoAAsync_v2").kind, DriverRole::opaque);
  EXPECT_EQ(role_of_driver_call("cuGraphExecKernelNodeSetParams_v2").kind, DriverRole::edit_graph);
  EXPECT_EQ(role_of_driver_call("cuGraphGetNodes").kind, DriverRole::none);
}

/// What a probe of a buffer of 16 MiB sees, if a kernel changes the bytes at these offsets.
std::optional<wire::Access> change_of(const auto& changes) {
  const SampledRange sampled({.begin = 4096, .end = 4096 + (16 << 20)});
  const std::string before(sampled.size(), 'a');
  std::string after = before;
  for (std::size_t i = 0; i < after.size(); ++i)
    after[i] = changes(sampled.address_of(i) - 4096) ? 'b' : 'a';
  return sampled.change(before.data(), after.data());
}

TEST(RaceRecorder, AProbeTellsAHalfFromColumnsAndFromEveryOtherWord) {
  EXPECT_EQ(change_of([](std::uint64_t) { return false; }), std::nullopt);
  const wire::Access half =
      change_of([](std::uint64_t at) { return at >= 8 << 20; }).value_or(wire::Access{});
  EXPECT_EQ(half.use, wire::Use::changed);
  EXPECT_GE(half.begin, 4096U + (8 << 20));
  EXPECT_GT(half.end - half.begin, (8U << 20) - (16 << 20) / 64);
  EXPECT_EQ(change_of([](std::uint64_t at) { return at % (1 << 16) < 1 << 15; }).value_or(half).use,
            wire::Use::changed_some);
  EXPECT_EQ(change_of([](std::uint64_t at) { return at % 8 < 4; }).value_or(half).lanes, 0x0F0F);
}

TEST(RaceRecorder, AKernelsCodeShowsItsPointersAtomicsAndVariables) {
  const Scratch scratch;
  if (scratch.shell("command -v nvcc").status != 0) GTEST_SKIP() << "no nvcc";
  scratch.write("a.cu", R"(struct Three { float *to, *unused; const float* from; };
      __device__ float scale;
      __managed__ int shared;
      extern "C" __global__ void plain(Three three) { three.to[threadIdx.x] = three.from[threadIdx.x]; }
      extern "C" __global__ void polls(volatile int* flag) { while (*flag == 0) {} }
      extern "C" __global__ void atomic(float* total) { atomicAdd(total, scale); })");
  for (const std::string flags : {"sm_75", "sm_90", "sm_90 -G", "sm_120"}) {
    if (scratch.shell("nvcc -cubin a.cu -arch=" + flags).status != 0 && flags == "sm_120") continue;
    const std::string cubin = scratch.read("a.cubin");
    const auto uses = kernel_uses(ElfView(cubin));
    const KernelUses& plain = uses.at("plain");
    EXPECT_TRUE(plain.loads(0) && plain.loads(2) && uses.at("atomic").has_atomics) << flags;
    EXPECT_FALSE(plain.has_atomics || plain.has_variables) << flags;
    EXPECT_TRUE(uses.at("atomic").has_variables && has_managed_variables(ElfView(cubin))) << flags;
    EXPECT_TRUE(uses.at("polls").may_poll()) << flags;
    EXPECT_EQ(plain.may_poll(), flags == "sm_75") << flags;
    // Unoptimised code copies the whole struct.
    EXPECT_EQ(plain.loads(1), flags.ends_with("-G")) << flags;
  }
}

}  // namespace
}  // namespace syncscope::recorder
