// Missing waits that give wrong results. In each, a kernel keeps one stream busy, as earlier work
// does in a real program, so that the access that should come second comes first.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <span>

#include "core/experiments/lab.h"
#include "core/experiments/pitfalls/pitfalls.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

/// What racing code works with. It must move the values of `input` to `result`; every other buffer
/// starts as zeros, which no value is.
struct RaceBench {
  explicit RaceBench(Lab& lab)
      : device(lab.device()),
        values(lab.parameter("values")),
        spin(lab.job(lab.subject("spin", lab.parameter("microseconds")))) {}

  std::span<std::uint32_t> values_in(const Buffer& pinned) const {
    return {reinterpret_cast<std::uint32_t*>(pinned.data()), values};
  }
  void copy(Stream& stream, const Buffer& to, const Buffer& from) const {
    stream.copy(to.data(), from.data(), bytes);
  }
  void keep_busy() const { spin.job->launch(*busy); }
  void make_other_wait() const {
    busy->record(*done);
    other->wait(*done);
  }

  Device& device;
  Size values;
  CheckedJob spin;
  Bytes bytes{values * sizeof(std::uint32_t)};
  std::unique_ptr<Stream> busy = device.make_stream();
  std::unique_ptr<Stream> other = device.make_stream();
  std::unique_ptr<Event> done = device.make_event();
  std::unique_ptr<Buffer> input = device.allocate(MemoryKind::pinned, bytes);
  std::unique_ptr<Buffer> on_host = device.allocate(MemoryKind::pinned, bytes);
  std::unique_ptr<Buffer> on_device = device.allocate(MemoryKind::device, bytes);
  std::unique_ptr<Buffer> result = device.allocate(MemoryKind::pinned, bytes);
};

using RacingCode = void (*)(const RaceBench& bench, bool waits);

void read_download(const RaceBench& bench, bool waits) {
  bench.copy(*bench.busy, *bench.on_device, *bench.input);
  bench.keep_busy();
  bench.copy(*bench.busy, *bench.on_host, *bench.on_device);
  if (waits) bench.busy->synchronize();
  std::memcpy(bench.result->data(), bench.on_host->data(), bench.bytes.count);
}

void overwrite_upload(const RaceBench& bench, bool waits) {
  bench.keep_busy();
  bench.copy(*bench.busy, *bench.on_device, *bench.input);
  if (waits) bench.busy->synchronize();
  std::memset(bench.input->data(), 0, bench.bytes.count);
  bench.copy(*bench.busy, *bench.result, *bench.on_device);
}

void read_on_other_stream(const RaceBench& bench, bool waits) {
  bench.keep_busy();
  bench.copy(*bench.busy, *bench.on_device, *bench.input);
  if (waits) bench.make_other_wait();
  bench.copy(*bench.other, *bench.result, *bench.on_device);
}

void reuse_freed_block(const RaceBench& bench, bool waits) {
  auto block = bench.device.allocate_async(*bench.other, bench.bytes);
  bench.copy(*bench.other, *block, *bench.input);
  bench.other->synchronize();
  bench.keep_busy();
  bench.copy(*bench.busy, *bench.result, *block);
  if (waits) bench.make_other_wait();
  block.reset();
  block = bench.device.allocate_async(*bench.other, bench.bytes);
  bench.other->clear(block->data(), bench.bytes);
}

/// Runs the code from fresh buffers, adds its time to `times`, and counts its wrong values.
Size run_and_count(const RaceBench& bench, RacingCode code, bool waits,
                   std::vector<Duration>& times) {
  const auto input = bench.values_in(*bench.input);
  const auto result = bench.values_in(*bench.result);
  std::iota(input.begin(), input.end(), 1U);
  std::ranges::fill(result, 0U);
  std::ranges::fill(bench.values_in(*bench.on_host), 0U);
  bench.busy->clear(bench.on_device->data(), bench.bytes);
  bench.busy->synchronize();
  times.push_back(host_time_of(bench.device, [&] {
    code(bench, waits);
    bench.other->synchronize();
    bench.busy->synchronize();
  }));
  Size wrong = 0;
  for (Size i = 0; i < bench.values; ++i) wrong += result[i] != i + 1 ? 1U : 0U;
  return wrong;
}

Size sum_of_counts(const std::vector<Size>& counts) {
  return std::reduce(counts.begin(), counts.end());
}

Finding run_race(Lab& lab, const FindingKind& kind, RacingCode code) {
  const RaceBench bench(lab);
  const Size runs = lab.parameter("repeats");
  const Size all = runs * bench.values;
  std::vector<BarEntry> bars;
  const auto try_way = [&](const std::string& way, bool waits) {
    std::vector<Duration> times;
    // Not counted: a first call may load a kernel or map memory, which waits and hides the race.
    run_and_count(bench, code, true, times);
    times.clear();
    std::vector<Size> counts;
    while (counts.size() < runs) {
      throw_if_stopped(lab.rig().stop());
      counts.push_back(run_and_count(bench, code, waits, times));
    }
    const Size wrong = sum_of_counts(counts);
    lab.report(way, bench.values, std::move(times), {},
               fmt::format("{} of {} values were wrong", wrong, all));
    bars.push_back({capitalised(way), static_cast<double>(wrong), !waits});
    return counts;
  };
  const WrongCounts evidence{bench.values, try_way("without the wait", false),
                             try_way("with the wait", true)};
  lab.show(bar_chart(
      "values",
      fmt::format("{} of {}", format_plural(runs, "run"), format_plural(bench.values, "value")),
      {"Wrong values"}, bars));
  return judge_wrong_counts(kind, evidence);
}

std::vector<PitfallParameter> race_parameters() {
  return {{"values", "The number of 32-bit values in the buffer.", 100'000, 100'000, 1, 10'000'000},
          {"microseconds", "How long the earlier kernel runs.", 2000, 5000, 1, 50'000},
          {"repeats", "How often each way is run.", 10, 10, 1, 1000}};
}

}  // namespace

Finding judge_wrong_counts(const FindingKind& kind, const WrongCounts& evidence) {
  const Size wrong = sum_of_counts(evidence.racing);
  const Size fixed_wrong = sum_of_counts(evidence.fixed);
  const Size runs = evidence.racing.size();
  const auto wrong_runs = std::ranges::count_if(evidence.racing, [](Size n) { return n > 0; });
  const Facts facts =
      make_finding(kRaceNotShown, "wrong"_is(wrong), "values"_is(runs * evidence.values),
                   "wrong_runs"_is(wrong_runs), "runs"_is(runs), "fixed_wrong"_is(fixed_wrong),
                   "fix_failed"_is(fixed_wrong > 0))
          .facts;
  const bool is_shown = wrong > 0 && fixed_wrong == 0;
  Finding finding = finding_of_kind(is_shown ? kind : pitfall_variant(kind, kRaceNotShown), facts);
  finding.verdict = is_shown ? Verdict::reproduced : Verdict::not_reproduced;
  return finding;
}

Pitfall host_read_early() {
  return {.kind = kHostReadEarlyShown,
          .explanation =
              "With pageable memory, a copy to the host blocks, so this code works. Once the "
              "buffer is pinned, the call returns at once and the host reads the old contents.",
          .wrong_code = R"(work<<<grid, block, 0, s>>>();
cudaMemcpyAsync(pinned, device, bytes,
                cudaMemcpyDefault, s);
use(pinned);)",
          .right_code = R"(work<<<grid, block, 0, s>>>();
cudaMemcpyAsync(pinned, device, bytes,
                cudaMemcpyDefault, s);
cudaStreamSynchronize(s);
use(pinned);)",
          .parameters = race_parameters(),
          .run = [](Lab& lab) { return run_race(lab, kHostReadEarlyShown, read_download); }};
}

Pitfall host_write_early() {
  return {.kind = kHostWriteEarlyShown,
          .explanation =
              "One pinned buffer stages every batch. The upload is still queued behind a kernel "
              "when the host refills the buffer, so the device receives the new contents.",
          .wrong_code = R"(work<<<grid, block, 0, s>>>();
cudaMemcpyAsync(device, pinned, bytes,
                cudaMemcpyDefault, s);
load_next_batch(pinned);)",
          .right_code = R"(work<<<grid, block, 0, s>>>();
cudaMemcpyAsync(device, pinned, bytes,
                cudaMemcpyDefault, s);
cudaStreamSynchronize(s);
load_next_batch(pinned);)",
          .parameters = race_parameters(),
          .run = [](Lab& lab) { return run_race(lab, kHostWriteEarlyShown, overwrite_upload); }};
}

Pitfall stream_race() {
  return {.kind = kStreamRaceShown,
          .explanation =
              "One stream writes a buffer and another reads it. The host queues the write first, "
              "but that stream is busy, so the read runs first.",
          .wrong_code = R"(work<<<grid, block, 0, s1>>>();
cudaMemcpyAsync(buf, in, bytes, kind, s1);
cudaMemcpyAsync(out, buf, bytes, kind, s2);)",
          .right_code = R"(work<<<grid, block, 0, s1>>>();
cudaMemcpyAsync(buf, in, bytes, kind, s1);
cudaEventRecord(written, s1);
cudaStreamWaitEvent(s2, written);
cudaMemcpyAsync(out, buf, bytes, kind, s2);)",
          .parameters = race_parameters(),
          .run = [](Lab& lab) { return run_race(lab, kStreamRaceShown, read_on_other_stream); }};
}

Pitfall reused_while_in_use() {
  return {.kind = kReusedWhileInUseShown,
          .explanation =
              "A block is freed on one stream while a busy stream has yet to read it. Unlike "
              "cudaFree, cudaFreeAsync does not wait, and the pool hands the block out again.",
          .wrong_code = R"(cudaMemcpyAsync(out, buf, bytes, kind, s1);
cudaFreeAsync(buf, s2);
cudaMallocAsync(&next, bytes, s2);
cudaMemsetAsync(next, 0, bytes, s2);)",
          .right_code = R"(cudaMemcpyAsync(out, buf, bytes, kind, s1);
cudaEventRecord(read, s1);
cudaStreamWaitEvent(s2, read);
cudaFreeAsync(buf, s2);
cudaMallocAsync(&next, bytes, s2);
cudaMemsetAsync(next, 0, bytes, s2);)",
          .parameters = race_parameters(),
          .needs_gpu = true,
          .run = [](Lab& lab) { return run_race(lab, kReusedWhileInUseShown, reuse_freed_block); }};
}

}  // namespace syncscope
