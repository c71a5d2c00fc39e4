#include "core/sources/capture/capture_workload.h"

#include "core/device/watchdog.h"
#include "core/findings/capture_kinds.h"
#include "core/model/format.h"
#include "core/model/symbols.h"
#include "core/sources/capture/capture_job.h"

namespace syncscope {
namespace {

std::string sides_text(std::vector<Size> sides) {
  while (sides.size() > 1 && sides.back() == 1) sides.pop_back();
  return fmt::format("{}", fmt::join(sides, " × "));
}

Bytes size_of_data(const CapturedLaunch& launch) {
  Bytes all;
  for (const CapturedRegion& region : launch.regions) all = all + Bytes{region.size};
  return all;
}

}  // namespace

std::shared_ptr<LoadedCapture> CaptureShelf::load(const PlannedCapture& capture, const Site& site) {
  if (holds(capture)) return loaded_;
  if (const auto failure = failures_.find(capture.file.get()); failure != failures_.end())
    throw failure->second;
  loaded_.reset();
  if (!stream_) stream_ = site.device.make_stream();
  if (!staging_) staging_ = site.device.allocate(MemoryKind::pinned, CaptureMemory::kStaging);
  const Watchdog::Step step(site.request.watchdog, "while its capture was reproduced");
  try {
    return loaded_ = std::make_shared<LoadedCapture>(Site{site.device, *stream_, site.request},
                                                     capture.file, *staging_, capture.is_edited);
  } catch (const PointError& error) {
    if (error.status() == Status::failed) failures_.emplace(capture.file.get(), error);
    throw;
  }
}

CaptureWorkload::CaptureWorkload(WorkloadInfo info, KernelChoice choice,
                                 std::shared_ptr<PlannedCapture> capture,
                                 std::shared_ptr<CaptureShelf> shelf)
    : info_(std::move(info)),
      given_(std::move(choice)),
      capture_(std::move(capture)),
      shelf_(std::move(shelf)) {
  info_.family = kUserCodeFamily;
  info_.size_unit = "size";
  info_.capture = capture_->label;
  if (info_.description.empty())
    info_.description = demangled(capture_->file->launch().symbol.c_str()) + ", as it was captured";
}

Work CaptureWorkload::work(const Coordinates& /*at*/) const {
  // Each copy of a rotation takes this much at least.
  constexpr Bytes kLeastFootprint{4 * kKi};
  return {declared_.bytes, declared_.flops,
          std::max(size_of_data(capture_->file->launch()), kLeastFootprint)};
}

Bytes CaptureWorkload::device_memory(const Coordinates& /*at*/) const {
  // What the shelf holds makes room for it, so only the allocation can tell.
  return {};
}

std::string CaptureWorkload::unsupported_on(const DeviceInfo& device) const {
  return device.is_gpu ? "" : "a CUDA kernel needs a GPU";
}

void CaptureWorkload::introduce(Device& device, const std::vector<Coordinates>& /*cases*/,
                                const Emit& emit) const {
  const CapturedLaunch& launch = capture_->file->launch();
  const std::string cluster = sides_text(launch.cluster);
  Finding finding = make_finding(
      kCaptureAsUsed, "workload"_is(info_.title), "launch"_is(launch.launch),
      "kernel"_is(short_name(demangled(launch.symbol.c_str()))), "location"_is(launch.location),
      "grid"_is(sides_text(launch.grid)), "block"_is(sides_text(launch.block)),
      "cluster"_is(cluster == "1" ? "" : cluster),
      "shared"_is(only_if(launch.shared.count > 0, launch.shared)),
      "memory"_is(size_of_data(launch)), "time"_is(launch.in_program),
      "device"_is(launch.device == device.info().name ? "" : launch.device));
  finding.subject = info_.title;
  emit(std::move(finding));
}

const TrialResult* CaptureWorkload::run_test_launches(Device& device, Stream& stream,
                                                      const JobRequest& request) const {
  if (seen_) return &*seen_;
  const std::shared_ptr<LoadedCapture> loaded = load({device, stream, request});
  TrialResult& seen = seen_.emplace();
  if (!given_.capture.empty()) return &seen;
  seen.reproduced = loaded->agreement();
  seen.writes_nothing = loaded->writes_nothing();
  for (const std::size_t array : loaded->restored_arrays())
    seen.restored.push_back(loaded->arrays()[array].name(capture_->file->launch(), {}));
  return &seen;
}

std::unique_ptr<UserJob> CaptureWorkload::make_job(const Site& site) const {
  const std::shared_ptr<LoadedCapture> loaded = load(site);
  loaded->reset();
  return std::make_unique<CaptureJob>(loaded, bind(*loaded, site), site);
}

std::unique_ptr<Instance> CaptureWorkload::instantiate(const Site& site,
                                                       std::uint32_t /*seed*/) const {
  const std::shared_ptr<LoadedCapture> loaded = load(site);
  return std::make_unique<CaptureJob>(loaded, bind(*loaded, site), site);
}

}  // namespace syncscope
