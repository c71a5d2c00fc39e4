// The half of CUPTI that needs no GPU.

#ifdef SYNCSCOPE_HAVE_COUNTERS

#include <cupti_pcsampling.h>

#include <set>

#include "core/model/errors.h"
#include "core/os/cubin_lines.h"
#include "core/os/cuda_tools.h"
#include "core/os/disassembly.h"
#include "core/os/elf_view.h"
#include "core/sources/cuda_file/build_folder.h"
#include "core/sources/cuda_file/compiler.h"
#include "kernels/cuda/counter_plan.h"
#include "kernels/cuda/cupti_library.h"
#include "kernels/cuda/line_table.h"
#include "tests/support/counter_refusal.h"
#include "tests/support/matchers.h"
#include "tests/support/user_kernels.h"

namespace syncscope {
namespace {

int line_by_cupti(const std::string& cubin, const std::string& kernel, std::uint64_t offset) {
  CUpti_GetSassToSourceCorrelationParams ask{.size = CUpti_GetSassToSourceCorrelationParamsSize,
                                             .cubin = cubin.data(),
                                             .functionName = kernel.c_str(),
                                             .cubinSize = cubin.size(),
                                             .pcOffset = offset};
  check_cupti(SYNCSCOPE_CUPTI(cuptiGetSassToSourceCorrelation)(&ask));
  std::free(ask.fileName);
  std::free(ask.dirName);
  return static_cast<int>(ask.lineNumber);
}

TEST(CounterNames, EveryChipFromTuringOnHasThemInFewPasses) {
  const std::vector<std::string> chips = CounterPlan::known_chips();
  EXPECT_THAT(chips, testing::IsSupersetOf({"TU104", "GA100", "GA102", "AD102", "GH100"}));
  std::set<std::string> seen;
  for (const std::string& chip : chips) {
    if (chip.starts_with("GV")) continue;
    const CounterPlan plan(chip);
    // These share the host's memory, and so have no DRAM to count.
    const bool is_integrated = chip.ends_with('B');
    const auto count_among = [&](std::span<const std::string_view> names) {
      return std::ranges::count_if(
          plan.names(), [&](std::string_view name) { return std::ranges::count(names, name) > 0; });
    };
    const std::span all(kNames<Counter>);
    const auto common = all.first(static_cast<std::size_t>(kFirstNewerCounter));
    EXPECT_EQ(count_among(common), std::ssize(common) - (is_integrated ? 2 : 0)) << chip;
    const bool has_tensor_cores = !chip.starts_with("TU11");
    EXPECT_EQ(count_among(all.subspan(static_cast<std::size_t>(kFirstTensorCounter))) > 0,
              has_tensor_cores)
        << chip;
    EXPECT_LE(plan.passes(), 26U) << chip;
    seen.insert(plan.names().begin(), plan.names().end());
  }
  EXPECT_EQ(seen.size(), kNames<Counter>.size()) << "a name that no chip has is misspelt";
}

TEST(CounterNames, StructsThatHaveGrownArePassedWithTheSizesOfCuda126) {
  EXPECT_EQ(SYNCSCOPE_PARAMS(CUpti_Profiler_GetCounterAvailability_Params).structSize, 40U);
  EXPECT_EQ(SYNCSCOPE_PARAMS(CUpti_Profiler_Host_GetMetricProperties_Params).structSize, 60U);
  EXPECT_EQ(SYNCSCOPE_PARAMS(CUpti_Profiler_Host_Initialize_Params).structSize, 48U);
}

TEST(CounterRefusals, OnlyTheDriversLetATestSkip) {
  const auto lets_skip = [](CUptiResult result) {
    try {
      check_cupti(result);
    } catch (const PointError& error) {
      return is_refused_by_driver(error.what());
    }
    return false;
  };
  for (const CUptiResult result :
       {CUPTI_ERROR_INSUFFICIENT_PRIVILEGES, CUPTI_ERROR_HARDWARE_BUSY,
        CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED, CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED,
        CUPTI_ERROR_WSL_DEVICE_NOT_SUPPORTED})
    EXPECT_TRUE(lets_skip(result)) << result;
  for (const CUptiResult result : {CUPTI_ERROR_INVALID_PARAMETER, CUPTI_ERROR_UNKNOWN,
                                   CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED})
    EXPECT_FALSE(lets_skip(result)) << result;
}

TEST(CounterLines, SamplesOfAUsersKernelFindTheirFileAndLine) {
  if (!has_nvcc()) GTEST_SKIP() << "nvcc is not installed";
  const KernelScratch scratch;
  const std::string header = scratch.write(
      "parts/step.cuh", "\n__device__ inline float step(float x) { return x * x + 3; }\n");
  const KernelSource source{
      .file =
          scratch.write("my kernels.cu",
                        "#include <step.cuh>\nextern \"C\" __global__ void work(float* data) {\n"
                        "  data[threadIdx.x] = step(data[threadIdx.x]);\n}\n"),
      .includes = {scratch / "parts"}};
  const std::uint64_t cubin = keep_cubin(compile_all({{source}}, {"sm_90"}).at(0)->cubin);
  AddressCounts samples;
  for (std::uint64_t offset = 0; offset < 160; offset += 16)
    samples[{cubin, "work", offset}] = {{"wait", 30}};
  std::vector<std::pair<std::string, int>> locations;
  double share = 0;
  for (const LineSamples& line : lines_of(samples)) {
    locations.emplace_back(users_path_of(line.file, source), line.line);
    share += line.stalls.at("wait");
  }
  EXPECT_EQ(locations.at(0), std::pair(source.file, 3));
  EXPECT_THAT(locations, testing::Not(Contains(std::pair(header, 2))))
      << "a helper counts for its caller";
  EXPECT_NEAR(share, 1, 1e-9);
  // A line that wastes is kept though no warp was found there.
  AddressCounts excess = samples;
  for (auto& [address, counts] : excess) counts = {{"conflicts", 7}, {"sectors", 0}};
  const auto wasting = lines_of({{{cubin, "work", 0}, {{"wait", 300}}}}, [&] { return excess; });
  share = 0;
  for (const LineSamples& line : wasting) {
    EXPECT_THAT(line.excess, SizeIs(1));
    share += line.excess.at("conflicts");
  }
  EXPECT_EQ(wasting.size(), locations.size());
  EXPECT_NEAR(share, 1, 1e-9);
  EXPECT_THROW(lines_of({{{cubin + 1, "work", 0}, {{"wait", 300}}}}), PointError);
  EXPECT_THAT(
      [&] {
        lines_of({{{cubin, "work", 0}, {{"wait", 30}}}});
      },
      testing::ThrowsMessage<PointError>(HasSubstr("too few samples")));
}

TEST(CounterLines, AnInstructionHasItsSassItsPtxAndItsStall) {
  if (!has_nvcc() || find_cuda_tool("nvdisasm").empty())
    GTEST_SKIP() << "nvdisasm is not installed";
  const KernelScratch scratch;
  const KernelSource source{
      scratch.write("a.cu", R"(extern "C" __global__ void other(int* x) { *x = 1; }
    extern "C" __global__ void loads(float* data) {
      const float value = data[threadIdx.x];
      data[0] = value;
    })")};
  const std::string cubin = compile_all({{source}}, {"sm_90"}).at(0)->cubin;
  const std::vector<InstructionSamples> code = disassemble(cubin, "loads");
  const auto load =
      std::ranges::find_if(code, [](const auto& one) { return one.sass.starts_with("LDG"); });
  ASSERT_NE(load, code.end());
  const auto sampled = instructions_of(
      {{{keep_cubin(cubin), "loads", load->offset}, {{"wait", 100}, {"lg_throttle", 500}}}});
  ASSERT_THAT(sampled, SizeIs(code.size()));
  const InstructionSamples& hot = sampled[static_cast<std::size_t>(load - code.begin())];
  EXPECT_THAT(hot.ptx, HasSubstr("ld.global"));
  EXPECT_EQ(std::tie(hot.line, hot.stall, hot.share), std::tuple(3, "lg_throttle", 1.0));
}

TEST(CounterLines, EachInstructionHasCuptisLineOrTheUsersCallOfIt) {
  if (!has_nvcc()) GTEST_SKIP() << "nvcc is not installed";
  const KernelScratch scratch;
  const KernelSource source{.file = scratch.write("inlined.cu", R"(
    extern "C" __global__ void adds(float* data) {
      const float next = __shfl_down_sync(~0U, data[threadIdx.x], 1);
      atomicAdd(data, next);
    }
    extern "C" __global__ void raises(double* data) { data[0] = pow(data[1], data[2]); }
    extern "C" __global__ void votes(int* data) { atomicOr(data, __ballot_sync(~0U, data[1])); })")};
  for (const char* architecture : {"sm_75", "sm_90"}) {
    const std::string cubin = compile_all({{source}}, {architecture}).at(0)->cubin;
    const CubinLines table(cubin);
    std::map<std::string, std::set<std::string>> locations;
    ElfView(cubin).visit_symbols([&](const Elf64_Sym& symbol, std::string_view name, auto) {
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || name.starts_with('$')) return;
      const std::string kernel(name);
      AddressCounts samples;
      for (std::uint64_t offset = 0; offset < symbol.st_size; offset += 16) {
        samples[{keep_cubin(cubin), kernel, offset}] = {{"wait", 100}};
        if (const int line = table.at(kernel, offset).at(0).line; line > 0) {
          EXPECT_EQ(line, line_by_cupti(cubin, kernel, offset)) << kernel << offset;
        }
      }
      for (const LineSamples& line : lines_of(samples)) locations[kernel].insert(line.place());
    });
    EXPECT_THAT(locations["adds"],
                ElementsAre("inlined.cu:2", "inlined.cu:3", "inlined.cu:4", "inlined.cu:5"));
    EXPECT_THAT(locations["raises"], ElementsAre("__internal_accurate_pow", "inlined.cu:6"));
    EXPECT_THAT(locations["votes"], ElementsAre("inlined.cu:7"));
    EXPECT_THAT(CubinLines(cubin.substr(0, cubin.size() / 2)).at("adds", 0), IsEmpty());
  }
}

}  // namespace
}  // namespace syncscope

#endif
