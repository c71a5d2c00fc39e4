#include "core/sources/program/held_launch.h"

#include "core/timers/explainer.h"

namespace syncscope {
namespace {

class HeldJob : public Job {
 public:
  explicit HeldJob(HeldLaunch& held) : held_(held) {}

  void launch(Stream& /*stream*/) override { held_.launch(); }
  void restore(Stream& /*stream*/) override { held_.undo_again(); }
  Habits habits() const override { return {.stream = &held_.stream(), .pieces = 1}; }

  std::optional<GridSize> grid_size() const override { return held_.grid_size(); }

  /// There is no reference. It shows what the launch writes, and loads its code.
  CheckResult check(Stream& stream) override {
    held_.launch();
    stream.synchronize();
    held_.undo_everywhere();
    return {};
  }

  std::vector<std::string> stages() const override { return {"launch"}; }
  void launch_stage(std::size_t /*stage*/, Stream& stream) override { launch(stream); }
  std::span<std::byte> output() override { return {}; }

 private:
  HeldLaunch& held_;
};

class HeldWorkload : public Workload {
 public:
  explicit HeldWorkload(HeldLaunch& held) : held_(held) {}

  const WorkloadInfo& info() const override { return info_; }
  std::string default_sizes(const DeviceInfo& /*device*/) const override { return {}; }
  Work work(const Coordinates& /*at*/) const override { return {}; }
  Bytes device_memory(const Coordinates& /*at*/) const override { return {}; }

  std::unique_ptr<Job> prepare(Device& /*device*/, Stream& /*stream*/, BufferPool& /*pool*/,
                               const JobRequest& /*request*/) const override {
    return std::make_unique<HeldJob>(held_);
  }

 private:
  HeldLaunch& held_;
  WorkloadInfo info_{.name = "replay"};
};

}  // namespace

void replay_launch(Rig& rig, HeldLaunch& launch, const ReplayTarget& target, ReplayReply& reply) {
  // The program waits meanwhile, and may have fifty kernels.
  const Sampling sampling{.time_limit = std::chrono::milliseconds(10)};
  const HeldWorkload workload(launch);
  std::vector<Point> points;
  try {
    CheckedJob checked = rig.prepare_and_check({workload});
    for (const CacheMode cache : {CacheMode::hot, CacheMode::cold}) {
      checked.subject.cache = cache;
      points.push_back(rig.measure(checked, find_timer("calibrated"), sampling));
    }
    checked.subject.cache = CacheMode::hot;
    if (target.is_explained)
      reply.explanation = Explainer(rig, target.reads_counters).explain(checked, points.front());
  } catch (...) {
    launch.undo_everywhere();
    throw;
  }
  launch.undo_everywhere();
  reply.points = std::move(points);
}

Explanation sample_launch(Rig& rig, HeldLaunch& launch, std::unique_ptr<LineSampler>& sampler,
                          Duration longest) {
  const HeldWorkload workload(launch);
  Explanation sampled;
  try {
    sample_lines(
        rig, sampler, longest, [&] { return rig.prepare_and_check({workload}); }, sampled);
  } catch (...) {
    launch.undo_everywhere();
    throw;
  }
  launch.undo_everywhere();
  return sampled;
}

}  // namespace syncscope
