#include <fmt/format.h>

#include <algorithm>

#include "core/io/import/readers.h"

namespace syncscope {
namespace {

struct OtherTool {
  const char* name;
  /// Its output has both, in lower case and with each run of blanks as one.
  std::array<std::string_view, 2> marks;
  const char* advice;
};

constexpr const char* kUseTable =
    "Copy its sizes and times into a table with a heading for each column.";
constexpr const char* kUseKernelSummary =
    "Open the file that nsys export --type sqlite writes, or the summary of kernels from nsys "
    "stats --report cuda_gpu_kern_sum.";
constexpr const char* kUseNsys =
    "It times a whole program. For the times of the kernels, run the program under nsys, and open "
    "the summary from nsys stats.";
constexpr const char* kUseBandwidth =
    "Measure the link with the bandwidth command, or open the output of bandwidthTest or "
    "nvbandwidth.";

constexpr std::array<OtherTool, 21> kOtherTools{{
    {"nccl-tests", {"algbw", "busbw"}, kUseTable},
    {"PyTorch's profiler",
     {"self cpu", "# of calls"},
     "Its rows mix host and GPU totals. Open the file that export_chrome_trace writes."},
    {"an Nsight Systems trace", {"corrid", "duration"}, kUseKernelSummary},
    {"an Nsight Systems report", {"nvidia tegra profiler report", ""}, kUseKernelSummary},
    {"an Nsight Systems report", {"total (mb)", "operation"}, kUseKernelSummary},
    {"an Nsight Compute report",
     {std::string_view("nvr\0", 4), ""},
     "Export it with ncu --import FILE --csv."},
    {"an nvprof trace", {"regs", "ssmem"}, "Run nvprof without --print-gpu-trace."},
    {"an nvprof trace",
     {"registers per thread", "static smem"},
     "Run nvprof without --print-gpu-trace."},
    {"nvprof's metrics", {"invocations", "metric description"}, "Run nvprof without --metrics."},
    {"rocprof", {"totaldurationns", "averagens"}, kUseTable},
    {"the CUTLASS profiler",
     {"problem", "disposition"},
     "Open the CSV file that its --output writes."},
    {"p2pBandwidthLatencyTest", {"p2p=", "matrix"}, kUseBandwidth},
    {"deviceQuery",
     {"cuda capability major/minor", ""},
     "It measures nothing. The devices command lists the same."},
    {"nvidia-smi", {"nvidia-smi", "persistence-m"}, "It holds no times."},
    {"nvidia-smi", {"utilization.gpu [%]", ""}, "It holds no times."},
    {"hyperfine", {"time (mean ± σ)", ""}, kUseNsys},
    {"hyperfine", {"\"command\":", "\"exit_codes\":"}, kUseNsys},
    {"pytest-benchmark", {"\"machine_info\":", "\"commit_info\":"}, kUseTable},
    {"Python's cProfile",
     {"ncalls", "tottime"},
     "It times the host, which does not wait for the GPU. The audit command finds such timers."},
    {"perf stat", {"performance counter stats", ""}, kUseNsys},
    {"SyncScope's compare",
     {"baseline_us", "candidate_us"},
     "It holds ratios. Open the two files that were compared."},
}};

}  // namespace

ImportOptions with_tool_columns(std::string_view text, ImportOptions options) {
  const std::vector<Row> lines = lines_of(text.substr(0, 4 * kKi));
  const auto is_cutlass = [](const Row& line) {
    const Row header = cells_of(line, delimiter_of_header(line.at(0)));
    return header.has("problem") && header.has("operation") && header.has("disposition") &&
           header.has("runtime");
  };
  if (std::ranges::none_of(lines, is_cutlass)) return options;
  options.unit = TimeUnit::ms;
  options.columns.insert(options.columns.begin(), {{"Problem", ColumnRole::ignore},
                                                   {"Operation", ColumnRole::name},
                                                   {"Bytes", ColumnRole::ignore}});
  return options;
}

void refuse_other_tools(std::string_view text) {
  std::string start = lower_case(text.substr(0, 64 * kKi));
  start.erase(
      std::unique(start.begin(), start.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
      start.end());
  for (const OtherTool& tool : kOtherTools) {
    if (std::ranges::all_of(tool.marks, [&](std::string_view mark) { return has(start, mark); }))
      throw InputError(fmt::format("it is {}{}, which SyncScope does not read. {}",
                                   tool.name[0] == 'a' ? "" : "the output of ", tool.name,
                                   tool.advice));
  }
}

}  // namespace syncscope
