#include "benchmarks/window/made_up_trace.h"

#include <fmt/format.h>

#include <random>

namespace syncscope {
namespace {

using trace::Time;

constexpr std::uint32_t kLaunches = 1000;
constexpr std::uint32_t kKernels = 60;
constexpr std::uint32_t kLines = 250;
// Indices into the names. The kernels' follow.
enum : trace::NameId { kLaunch = 1, kWait, kProgram, kFile, kStep, kFirstKernel };

class MadeUpProgram {
 public:
  explicit MadeUpProgram(std::size_t steps) : left_(steps) {}

  bool operator()(trace::ProcessTrace& part) {
    constexpr std::size_t kStepsInPart = 700;
    part.threads[0] = {"main"};
    part.work.clear();
    part.samples.clear();
    for (std::size_t step = 0; step < kStepsInPart && left_ > 0; ++step, --left_) add_step(part);
    return left_ > 0;
  }

 private:
  Time around(double nanoseconds) { return Time{std::llround(nanoseconds * noise_(random_))}; }

  void add_step(trace::ProcessTrace& part) {
    trace::ThreadTrace& thread = part.threads[0];
    thread.ranges.push_back({now_, 1, true});
    for (std::uint32_t launch = 0; launch < kLaunches; ++launch) {
      const std::uint32_t line = launch % kLines;
      const Time start = now_ + around(4000);
      thread.calls.push_back(
          {start, now_ = start + around(3000), kLaunch, 1 + line, ++correlation_});
      const Time began = std::max(now_ + around(1500), free_ + around(900));
      free_ = began + around(line % 25 == 0 ? 30'000 : 1500 + 20 * line);
      part.work.push_back({.start = began,
                           .end = free_,
                           .name = kFirstKernel + line % kKernels,
                           .correlation = correlation_,
                           .stream = 7,
                           .shape = 1});
    }
    const Time woken = std::max(now_, free_) + around(5000);
    thread.calls.push_back({std::exchange(now_, woken), woken, kWait, kLines + 1, ++correlation_, 0,
                            trace::CallKind::wait});
    part.samples.push_back({now_ + Time{500'000}, kLines + 2});
    now_ += around(2e6);
    thread.ranges.push_back({now_, 0});
  }

  std::size_t left_;
  std::mt19937 random_{1};
  std::uniform_real_distribution<double> noise_{0.9, 1.1};
  Time now_ = std::chrono::seconds(1);
  Time free_{};
  std::uint32_t correlation_ = 0;
};

}  // namespace

trace::Trace made_up_trace(std::size_t steps) {
  trace::ProcessTrace process{
      .names = {"", "cudaLaunchKernel", "cudaDeviceSynchronize", "/made/up", "/made/up.cu", "step"},
      .threads = {{}},
      .shapes = {{}, {{128, 1, 1}, {256, 1, 1}}},
      .ranges = {{}, {0, kStep}},
      .name = "made-up",
      .device = "Made-up launches",
      .notices = {trace::Notice::finished},
      .read_part = MadeUpProgram(steps)};
  for (std::uint32_t kernel = 0; kernel < kKernels; ++kernel)
    process.add_name(fmt::format("kernel_{}", kernel));
  for (std::uint32_t line = 1; line <= kLines + 2; ++line)
    process.sites.push_back({{kProgram, line, kFile, line}});
  return {{std::move(process)}};
}

}  // namespace syncscope
