#include "core/analysis/profile_comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/model/format.h"
#include "core/model/kernel_names.h"

namespace syncscope {
namespace {

/// A kernel in a step, in all its launch shapes.
struct KernelInStep {
  std::string title;
  Duration time{};
  double count = 0;
  Location location;
};
using KernelsInStep = std::map<std::string, KernelInStep>;

/// One loop of one side.
struct ProfileSide {
  ProfileSide(const ProfiledRun& of, std::size_t index, const Renames& renames)
      : loop(of.profile->loops[index]), compared{index} {
    std::map<std::string_view, std::string_view> full_names;
    for (const KernelTotals& kernel : of.run->audit->kernels) {
      if (kernel.at == of.profile->at) full_names[kernel.name] = kernel.full_name;
    }
    for (const CallPath& path : of.profile->paths) {
      if (path.count_in(index) == 0) continue;
      const std::string name(path.is_kernel ? full_names[path.name] : path.name);
      const auto renamed = renames.find(name);
      KernelInStep& kernel = kernels
                                 .try_emplace(renamed != renames.end() ? renamed->second : name,
                                              KernelInStep{path.name, {}, 0, path.location})
                                 .first->second;
      kernel.time += path.time_in(index);
      kernel.count += path.count_in(index);
    }
  }

  /// Takes so many of its steps as one.
  void join_steps(double steps) {
    for (Duration* time : {&loop.mean, &loop.mean_busy}) *time *= steps;
    for (Duration& time : loop.host_times) time *= steps;
    compared.steps = steps;
    loop.waits *= steps;
    for (Duration& batch : loop.batches) batch *= steps;
    for (IdleCause& cause : loop.idle) cause.idle *= steps;
    for (auto& [name, kernel] : kernels)
      kernel = {kernel.title, kernel.time * steps, kernel.count * steps, kernel.location};
    loop.launches *= steps;
    loop.median = loop.mean;
    loop.samples = loop.batches;
  }

  ProgramLoop loop;
  KernelsInStep kernels;
  ComparedLoop compared;
};

/// From 0 to 1: the share of the first's GPU time that the second launches about as often.
double likeness(const ProfileSide& a, const ProfileSide& b) {
  Duration all{1e-3};
  Duration common{};
  for (const auto& [name, kernel] : a.kernels) {
    all += kernel.time;
    if (const auto other = b.kernels.find(name); other != b.kernels.end())
      common += kernel.time *
                std::min(kernel.count / other->second.count, other->second.count / kernel.count);
  }
  return common / all;
}

bool is_same_process(const ProgramLoop& a, const ProgramLoop& b) {
  return a.process == b.process || !a.process.starts_with("rank") || !b.process.starts_with("rank");
}

class ProfileComparer {
 public:
  ProfileComparer(const ProfiledRun& before, const ProfiledRun& after, const Renames& renames,
                  Comparison& comparison)
      : at_(after.profile->at), result_(comparison) {
    for (std::size_t i = 0; i < before.profile->loops.size(); ++i)
      olds_.emplace_back(before, i, renames);
    for (std::size_t i = 0; i < after.profile->loops.size(); ++i)
      news_.emplace_back(after, i, Renames{});
  }

  /// Gives the first pair.
  std::optional<std::array<ComparedLoop, 2>> compare() {
    std::optional<std::array<ComparedLoop, 2>> main;
    const bool have_steps = !olds_.front().loop.is_whole_run && !news_.front().loop.is_whole_run;
    std::vector<bool> is_taken(news_.size());

    for (ProfileSide& old_side : olds_) {
      if (old_side.loop.is_whole_run == have_steps) continue;
      const std::optional<std::size_t> match = match_for(old_side, is_taken, !main);
      if (!match) {
        result_.warnings.push_back(
            fmt::format("Only the baseline has {}.", name_of_loop(old_side.loop)));
        continue;
      }
      is_taken[*match] = true;
      add_pair(old_side, news_[*match], !main);
      if (!main) main = {old_side.compared, news_[*match].compared};
    }
    for (std::size_t i = 0; i < news_.size(); ++i) {
      if (have_steps && !is_taken[i] && !news_[i].loop.is_whole_run)
        result_.warnings.push_back(fmt::format("Only the candidate has {}, which takes {} in all.",
                                               name_of_loop(news_[i].loop),
                                               format_duration(news_[i].loop.total())));
    }
    return main;
  }

 private:
  static std::string name_of_loop(const ProgramLoop& loop) {
    return join({loop.is_whole_run ? "the run" : join({"the loop", loop.location.text}, " at "),
                 loop.process},
                " of ");
  }

  /// The main loop is always compared, even if all its kernels are new.
  std::optional<std::size_t> match_for(const ProfileSide& old_side,
                                       const std::vector<bool>& is_taken, bool is_main) const {
    std::optional<std::size_t> best;
    double best_likeness = is_main ? -1 : 0.5;
    for (std::size_t i = 0; i < news_.size(); ++i) {
      const ProgramLoop& loop = news_[i].loop;
      if (is_taken[i] || loop.is_whole_run != old_side.loop.is_whole_run ||
          (!is_main && !is_same_process(loop, old_side.loop)))
        continue;
      const double alike =
          likeness(old_side, news_[i]) +
          (loop.location.text == old_side.loop.location.text || (is_main && i == 0) ? 0.3 : 0);
      if (alike <= best_likeness + (best ? 0.2 : 0)) continue;
      best = i;
      best_likeness = alike;
    }
    return best;
  }

  /// A change can make an inner or an outer loop look like the step. Then the kernel that takes the
  /// most time is launched as often in all, in another number of steps.
  void align_steps(ProfileSide& old_side, ProfileSide& new_side) {
    const double more =
        static_cast<double>(new_side.loop.all_steps) / static_cast<double>(old_side.loop.all_steps);
    if (old_side.kernels.empty() || std::max(more, 1 / more) < 1.5) return;
    const auto& [name, kernel] = *std::ranges::max_element(
        old_side.kernels, {}, [](const auto& one) { return one.second.time; });
    const auto other = new_side.kernels.find(name);
    const double launched =
        other != new_side.kernels.end() ? more * other->second.count / kernel.count : 0;
    if (std::abs(launched - 1) < 0.25) {
      const double steps = kernel.count / other->second.count;
      (steps > 1 ? new_side : old_side).join_steps(std::max(steps, 1 / steps));
      return;
    }
    result_.warnings.push_back(fmt::format(
        "The baseline ran {}, and the candidate {}. Only the time of one step is compared.",
        format_plural(old_side.loop.all_steps, "step"), format_count(new_side.loop.all_steps)));
    result_.work_changed = true;
  }

  Change& add(Change change, std::string name, std::string title, const char* timer) {
    change.workload = std::move(name);
    change.title = std::move(title);
    change.at = at_;
    change.timer = timer;
    return result_.changes.emplace_back(std::move(change));
  }

  void add_pair(ProfileSide& old_side, ProfileSide& new_side, bool is_main) {
    if (!old_side.loop.is_whole_run) align_steps(old_side, new_side);
    const ProgramLoop& loop = new_side.loop;
    const std::string name = join({loop.is_whole_run ? "the run"
                                   : is_main         ? "a step"
                                                     : "a step at " + loop.location.text,
                                   loop.process},
                                  " of ");
    Change& change =
        add(judge_steps(old_side.loop, loop, result_.threshold), name, name, kStepTimer);
    if (old_side.loop.is_annotated != loop.is_annotated)
      change.note =
          join({change.note, "one run is so short that the profiler slowed its steps"}, "; ");
    if (!is_main && change.trend != Trend::slower) return;
    const Duration smallest = 0.005 * std::min(old_side.loop.mean, loop.mean);
    add_kernels(old_side, new_side, smallest);
    add_idle(old_side.loop, loop, smallest);
  }

  void add_detail(const std::string& name, const std::string& title, const char* timer,
                  Duration before, Duration after, std::string note) {
    const Duration allowed = result_.threshold * before;
    Change change{.baseline = before,
                  .candidate = after,
                  .trend = after - before > allowed   ? Trend::slower
                           : before - after > allowed ? Trend::faster
                                                      : Trend::same,
                  .note = std::move(note),
                  .is_detail = true};
    if (before > Duration{} && after > Duration{}) change.ratio = after / before;
    add(std::move(change), name, title, timer);
  }

  void add_kernels(const ProfileSide& old_side, const ProfileSide& new_side, Duration smallest) {
    KernelsInStep all = new_side.kernels;
    all.insert(old_side.kernels.begin(), old_side.kernels.end());
    for (const auto& [name, kernel] : all) {
      const auto in = [&name = name](const ProfileSide& side) {
        return side.kernels.contains(name) ? side.kernels.at(name) : KernelInStep{};
      };
      const KernelInStep before = in(old_side);
      const KernelInStep after = in(new_side);
      const bool is_in_both = before.count > 0 && after.count > 0;
      if (is_in_both && std::chrono::abs(after.time - before.time) < smallest) continue;
      const std::string count = std::abs(after.count - before.count) > 0.05 * before.count
                                    ? fmt::format("launches: {} → {}", format_number(before.count),
                                                  format_number(after.count))
                                    : "";
      add_detail(name, join({abridged(kernel.title), kernel.location.text}, " at "), "cupti",
                 before.time, after.time,
                 is_in_both         ? count
                 : before.count > 0 ? "gone"
                                    : "new");
      if (after.count == 0)
        result_.missing.push_back(
            {{name, at_}, "cupti", {}, {}, Absence::not_launched, kernel.title});
    }
  }

  /// An edit moves the lines below it, so the time is compared by its cause, and placed at the line
  /// where it changed the most.
  void add_idle(const ProgramLoop& before, const ProgramLoop& after, Duration smallest) {
    struct Idle {
      std::array<Duration, 2> sides{};
      std::map<std::string, Duration> growth;
    };
    std::map<std::string, Idle> causes;
    for (const std::size_t side : {0U, 1U}) {
      for (const IdleCause& cause : (side == 0 ? before : after).idle) {
        Idle& idle = causes[(cause.activity == HostActivity::ahead ? "" : "idle during ") +
                            describe_activity(cause)];
        idle.sides.at(side) += cause.idle;
        idle.growth[cause.location.text] += side == 0 ? -cause.idle : cause.idle;
      }
    }
    for (const auto& [name, idle] : causes) {
      const Duration growth = idle.sides[1] - idle.sides[0];
      if (std::chrono::abs(growth) < smallest) continue;
      const auto line = std::ranges::max_element(
          idle.growth, {}, [&](const auto& entry) { return entry.second / growth; });

      add_detail(name, join({name, line->first}, " at "), kIdleTimer, idle.sides[0], idle.sides[1],
                 {});
    }
  }

  Coordinates at_;
  Comparison& result_;
  std::vector<ProfileSide> olds_;
  std::vector<ProfileSide> news_;
};

std::vector<ProfiledRun> profiled_runs(std::span<const Run> runs) {
  std::vector<ProfiledRun> all;
  for (const Run& run : runs) {
    if (!run.audit) continue;
    for (const ProgramProfile& profile : run.audit->profiles) {
      if (!profile.loops.empty()) all.push_back({&run, &profile});
    }
  }
  return all;
}

}  // namespace

std::vector<std::pair<ProfiledRun, ProfiledRun>> pair_profiled_runs(
    std::span<const Run> baseline, std::span<const Run> candidate) {
  std::vector<std::pair<ProfiledRun, ProfiledRun>> pairs;
  std::vector<ProfiledRun> olds = profiled_runs(baseline);
  std::vector<ProfiledRun> news = profiled_runs(candidate);
  for (const bool needs_same_device : {true, false}) {
    std::erase_if(olds, [&](const ProfiledRun& one) {
      const auto other = std::ranges::find_if(news, [&](const ProfiledRun& each) {
        return each.profile->at == one.profile->at &&
               (!needs_same_device || each.run->start.device.name == one.run->start.device.name);
      });
      if (other == news.end()) return false;
      pairs.emplace_back(one, *other);
      news.erase(other);
      return true;
    });
  }
  return pairs;
}

std::optional<std::array<ComparedLoop, 2>> compared_loops(const ProfiledRun& before,
                                                          const ProfiledRun& after) {
  Comparison unused;
  return ProfileComparer(before, after, {}, unused).compare();
}

void compare_profiles(const ProfiledRun& before, const ProfiledRun& after, const Renames& renames,
                      Comparison& comparison) {
  ProfileComparer(before, after, renames, comparison).compare();
}

}  // namespace syncscope
