#include "core/sources/check/user_workload.h"

#include <algorithm>
#include <array>

#include "core/device/watchdog.h"
#include "core/sources/check/checked_job.h"
#include "core/sources/cuda_file/blas_reference.h"

namespace syncscope {
namespace {

/// The case with its size, or else its longest side, a little shorter. None if that is odd already.
std::optional<Coordinates> odd_case(Coordinates at, const AxisRoles& roles, bool keeps_alignment) {
  std::string longest;
  for (const auto& [axis, role] : roles) {
    if (role != Role::tuning && longest != kSizeAxis &&
        (axis == kSizeAxis || size_in(at, axis) > size_in(at, longest)))
      longest = axis;
  }
  const Size size = size_in(at, longest);
  if (size < 4 || size % 2 == 1 || (keeps_alignment && size % 16 != 0)) return std::nullopt;
  at[longest] = keeps_alignment ? size - 8 : size - 1;
  return at;
}

bool has_rows_on_device(Instance& instance) {
  for (std::size_t i = 0; i < instance.count_arrays(); ++i) {
    const Array array = instance.open(i);
    if (array.is_on_device && (!array.shape || array.shape->size() > 1)) return true;
  }
  return false;
}

}  // namespace

Duration UserJob::launch_within_limit(const Site& site, Stream& stream) {
  Watchdog* const watchdog = site.request.watchdog;
  throw_if_stopped(site.request.stop);
  const Duration time = host_time_of(site.device, [&] {
    const Watchdog::Watch watch(watchdog);
    launch(stream);
    stream.synchronize();
  });
  if (watchdog && time > watchdog->limit()) throw watchdog->overrun();
  return time;
}

bool UserWorkload::is_called(const std::string& name) const {
  return info().name == name || info().title == name || is_referred_to(given(), name);
}

std::optional<Matchup> UserWorkload::matchup_at(const Site& site) const {
  if (!reference_) return std::nullopt;
  Site ours = site;
  ours.request.copies = 1;
  Site theirs = ours;
  theirs.request.at = reference_->case_matching(site.request.at);
  const std::string& title = reference_->info().title;
  try {
    if (!reference_->does_whole_work(theirs)) return std::nullopt;
  } catch (const PointError& error) {
    throw error.with_note("its reference " + title + " failed: " + error.what());
  }
  return Matchup{
      [this, ours](std::uint32_t seed) { return instantiate(ours, seed); },
      [this, theirs](std::uint32_t seed) { return reference_->instantiate(theirs, seed); },
      {title, tolerance_at(site.request.at)},
      !is_python(given()),
      !is_python(reference_->given()),
      site.request.watchdog};
}

std::unique_ptr<Job> UserWorkload::prepare(Device& device, Stream& stream, BufferPool& /*pool*/,
                                           const JobRequest& request) const {
  const Site site{device, stream, request};
  std::unique_ptr<UserJob> job = make_job(site);
  std::optional<Matchup> matchup = does_whole_work(site) ? matchup_at(site) : std::nullopt;
  if (!matchup) return job;
  return with_reference(std::move(job), *std::move(matchup), site,
                        [this, at = request.at] { return finished_.insert(at).second; });
}

CheckStep UserWorkload::try_odd_size(const Site& site, const Coordinates& odd,
                                     const std::function<void()>& before_ours) const {
  Site there = site;
  there.request.at = odd;
  there.request.is_timed = false;
  CheckStep step{Aspect::odd_size, StepResult::not_checked, "the plan's condition excludes it",
                 format_case(info(), odd)};
  if (!space_.allows(odd)) return step;
  step.note = "its reference or its launch does not take one";
  try {
    require_built(odd);
    if (reference_) {
      Site theirs = there;
      theirs.request.at = reference_->case_matching(odd);
      reference_->instantiate(theirs, 0)->run(0);
      site.device.drain();
    }
    before_ours();
    step.result = StepResult::failed;
    const std::optional<Matchup> matchup =
        does_whole_work(there) ? matchup_at(there) : std::nullopt;
    if (!matchup) return {step.aspect, StepResult::not_checked, step.note};
    ArrayTools tools(site.device, site.stream);
    const std::unique_ptr<Instance> ours = matchup->make_ours(0);
    CandidateCheck(*matchup, tools, *ours).check_one_run();
    return {step.aspect, StepResult::passed, {}, step.at};
  } catch (const PointError& error) {
    if (error.ends_run()) throw;
    if (error.status() == Status::out_of_memory || error.status() == Status::unsupported)
      return {step.aspect, StepResult::not_checked, error.what()};
    if (dynamic_cast<const KeepsState*>(&error))
      return {step.aspect, StepResult::not_checked, error.what()};
    if (step.result == StepResult::failed) step.note = error.what();
    return step;
  }
}

std::optional<OutputCheck> UserWorkload::check_other_inputs(
    Device& device, Stream& stream, const JobRequest& request,
    const std::function<void(const OutputCheck&)>& announce) const {
  // Powers of two, so that the inputs lose no bits.
  constexpr std::array<std::pair<Aspect, double>, 3> kScales{
      {{Aspect::negated, -1}, {Aspect::scaled_up, 64}, {Aspect::scaled_down, 1.0 / 64}}};
  const Site site{device, stream, request};
  OutputCheck result;
  const auto announce_step = [&](Aspect aspect, StepResult if_it_ends, const std::string& at = {}) {
    OutputCheck so_far = result;
    so_far.steps.push_back({aspect, if_it_ends, {}, at});
    announce(so_far);
  };
  bool keeps_alignment = false;
  try {
    announce_step(Aspect::double_precision, StepResult::not_checked);
    const std::optional<Matchup> matchup = does_whole_work(site) ? matchup_at(site) : std::nullopt;
    if (!matchup) return std::nullopt;
    ArrayTools tools(device, stream);
    const std::unique_ptr<Instance> ours = matchup->make_ours(0);
    // A misaligned load corrupts the context, and only a child process can spare that.
    keeps_alignment = !request.watchdog && has_rows_on_device(*ours);
    CandidateCheck check(*matchup, tools, *ours);
    check.check_one_run();
    result.steps.push_back(check.try_double_precision(result.in_double));
    for (const auto& scale : kScales) {
      throw_if_stopped(request.stop);
      announce_step(scale.first, StepResult::not_checked);
      CheckStep step = check.try_scaled(scale.first, scale.second,
                                        [&] { announce_step(scale.first, StepResult::failed); });
      result.steps.push_back(std::move(step));
    }
  } catch (const PointError& error) {
    if (error.ends_run()) throw;
    for (const auto& [aspect, factor] : kScales)
      result.steps.push_back({aspect, StepResult::not_checked, error.what()});
    result.steps.push_back({Aspect::odd_size, StepResult::not_checked, error.what()});
    return result;
  }
  if (const auto odd = odd_case(request.at, axes_in(space_), keeps_alignment)) {
    announce_step(Aspect::odd_size, StepResult::not_checked);
    CheckStep step = try_odd_size(site, *odd, [&] {
      announce_step(Aspect::odd_size, StepResult::failed, format_case(info(), *odd));
    });
    result.steps.push_back(std::move(step));
  }
  return result;
}

void link_references(const std::vector<std::shared_ptr<UserWorkload>>& workloads,
                     const Space& space) {
  for (const std::shared_ptr<UserWorkload>& workload : workloads) {
    workload->keep_within(space);
    const std::string& wanted = workload->given().reference;
    std::vector<std::string> others;
    const UserWorkload* reference = nullptr;
    for (const std::shared_ptr<UserWorkload>& other : workloads) {
      if (other == workload) continue;
      others.push_back(other->info().name);
      if (!reference && other->is_called(wanted)) reference = other.get();
    }
    if (wanted.empty() || (!is_python(workload->given()) && is_blas_reference(wanted))) continue;
    if (others.empty())
      throw InputError("reference: it must name another kernel or function of the plan.");
    if (!reference) reject_name("reference", wanted, others);
    workload->compare_with(*reference);
  }
}

}  // namespace syncscope
