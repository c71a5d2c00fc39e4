#include "core/sources/python/callable_workload.h"

#include <fmt/format.h>

#include <utility>

#include "core/device/watchdog.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/sources/python/callable_probe.h"

namespace syncscope {
namespace {

constexpr Size kMostCallables = 4096;
constexpr const char* kInFactory = "in its factory function";
constexpr const char* kInFirstCalls = "in its first calls";

std::unique_ptr<Callable> make_callable(const LoadedFactory& loaded, const Site& site,
                                        std::optional<std::uint32_t> seed) {
  if (const auto& failed = loaded.failed_import) throw PointError(failed->status, failed->note);
  throw_if_stopped(site.request.stop);
  const Watchdog::Step step(site.request.watchdog, kInFactory);
  return loaded.python.make(loaded.factory, {loaded.binding.arguments_at(site.request.at), seed,
                                             site.request.is_timed, site.device});
}

}  // namespace

CallableWorkload::CallableWorkload(WorkloadInfo info, KernelChoice choice, LoadedFactory loaded,
                                   AxisRoles roles, Coordinates example)
    : info_(std::move(info)),
      given_(std::move(choice)),
      loaded_(std::move(loaded)),
      roles_(std::move(roles)),
      example_(std::move(example)) {}

Work CallableWorkload::work(const Coordinates& at) const try {
  return loaded_.binding.work_at(at);
} catch (const PointError&) {
  return {};  // Examining this case fails, and says why.
}

void CallableWorkload::introduce(Device& /*device*/, const std::vector<Coordinates>& /*cases*/,
                                 const Emit& emit) const {
  if (loaded_.listing) emit(*loaded_.listing);
}

Coordinates CallableWorkload::case_matching(const Coordinates& theirs) const {
  Coordinates at = theirs;
  at.insert(example_.begin(), example_.end());
  return at;
}

std::unique_ptr<Instance> CallableWorkload::instantiate(const Site& site,
                                                        std::uint32_t seed) const {
  return make_callable(loaded_, site, seed);
}

std::unique_ptr<WatchedCallable> CallableWorkload::make_to_time(const Site& site,
                                                                const ArrayUses* known) const {
  const auto seed = loaded_.is_seeded ? std::optional<std::uint32_t>(0) : std::nullopt;
  return std::make_unique<WatchedCallable>(make_callable(loaded_, site, seed), site, known);
}

const TrialResult* CallableWorkload::run_test_launches(Device& device, Stream& stream,
                                                       const JobRequest& request) const {
  spare_.reset();
  if (const auto known = probed_.find(request.at); known != probed_.end())
    return &known->second.seen;
  loaded_.binding.work_at(request.at);
  std::unique_ptr<WatchedCallable> callable = make_to_time({device, stream, request}, nullptr);
  const Watchdog::Step step(request.watchdog, kInFirstCalls);
  CallableProfile profile = probe_callable(*callable, device, request.watchdog);
  spare_ = std::move(callable);
  return &probed_.emplace(request.at, std::move(profile)).first->second.seen;
}

std::unique_ptr<UserJob> CallableWorkload::make_job(const Site& site) const {
  const JobRequest& request = site.request;
  const CallableProfile& profile = probed_.at(request.at);
  std::vector<std::unique_ptr<WatchedCallable>> callables;
  if (spare_) callables.push_back(std::move(spare_));
  if (request.copies > kMostCallables)
    throw PointError(Status::unsupported,
                     fmt::format("rotating past the cache would need {} copies of its inputs; use "
                                 "the cache mode cold instead",
                                 format_number(static_cast<double>(request.copies))));
  while (callables.size() < request.copies) {
    callables.push_back(make_to_time(site, &profile.uses));
    const Watchdog::Step step(request.watchdog, kInFirstCalls);
    warm_up(*callables.back(), site.device, request.watchdog);
  }
  return make_callable_job(std::move(callables), site.device, profile, info_.title,
                           reference() != nullptr);
}

}  // namespace syncscope
