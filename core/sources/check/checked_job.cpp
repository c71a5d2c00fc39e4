#include "core/sources/check/checked_job.h"

#include "core/device/watchdog.h"

namespace syncscope {
namespace {

class JobWithReference : public Job {
 public:
  JobWithReference(std::unique_ptr<UserJob> job, Matchup matchup, const Site& site,
                   std::function<bool()> is_first_time)
      : job_(std::move(job)),
        matchup_(std::move(matchup)),
        tools_(site.device, site.stream),
        is_first_time_(std::move(is_first_time)) {
    // Then it is timed on its reference's values, whether or not this job is checked.
    if (matchup_.is_ours_kernel && !matchup_.is_theirs_kernel) start();
  }

  CheckResult check(Stream& stream) override {
    if (job_->known_uses()) job_->check(stream);
    job_->restore(stream);
    if (!check_) start();
    is_checking_ = true;
    compare([](CandidateCheck& check) { check.check_one_run(); });
    poison_outputs();
    return {};
  }

  void poison_outputs() override {
    if (!is_checking_ || !check_) return;
    check_->poison();
    job_->rewind();
  }

  void check_afterwards(Stream& stream) override {
    job_->check_afterwards(stream);
    if (job_->was_instance_last())
      compare([](CandidateCheck& check) { check.check_timed_launch(); });
  }

  std::optional<OutputCheck> finish_check() override {
    if (!is_first_time_()) return std::nullopt;
    is_finishing_ = true;
    compare([&](CandidateCheck& check) { result_ = check.finish(); });
    return result_;
  }

  LaunchTraits traits() const override {
    LaunchTraits traits = job_->traits();
    traits.has_reference = is_checking_;
    return traits;
  }

  void launch(Stream& stream) override { job_->launch(stream); }
  void restore(Stream& stream) override { job_->restore(stream); }
  void queue_restore(Stream& stream) override { job_->queue_restore(stream); }
  std::vector<std::string> stages() const override { return job_->stages(); }
  void launch_stage(std::size_t stage, Stream& stream) override {
    job_->launch_stage(stage, stream);
  }
  std::span<std::byte> output() override { return job_->output(); }
  std::optional<GridSize> grid_size() const override { return job_->grid_size(); }

 private:
  void start() {
    const Watchdog::Step step(matchup_.watchdog, kActivity);
    check_.emplace(matchup_, tools_, job_->instance(), job_->known_uses());
    if (check_->has_taken_values()) job_->keep_values();
  }

  void compare(const std::function<void(CandidateCheck&)>& action) {
    if (!is_checking_ || !check_) return;
    const Watchdog::Step step(matchup_.watchdog, kActivity);
    try {
      action(*check_);
    } catch (const KeepsState&) {
      if (passes_in_step(*check_)) return check_.reset();
      check_->allow_noise();
      // The outputs of the launch in question are gone.
      check_->check_one_run();
      if (is_finishing_) action(*check_);
    }
  }

  /// New instances of both have the same state for as long as they run equally often.
  bool passes_in_step(const CandidateCheck& usual) try {
    const ArrayUses ours = usual.our_uses();
    const ArrayUses theirs = usual.their_uses();
    const std::unique_ptr<Instance> fresh = matchup_.make_ours(0);
    CandidateCheck in_step(matchup_, tools_, *fresh, &ours, &theirs);
    in_step.check_one_run();
    result_ = in_step.finish();
    return true;
  } catch (const PointError& error) {
    if (error.status() != Status::wrong_result) throw;
    return false;
  }

  static constexpr const char* kActivity = "while its outputs were checked";

  std::unique_ptr<UserJob> job_;
  Matchup matchup_;
  ArrayTools tools_;
  std::function<bool()> is_first_time_;
  std::optional<CandidateCheck> check_;
  bool is_checking_ = false;  ///< Interleaved rounds and soaks only time it.
  bool is_finishing_ = false;
  std::optional<OutputCheck> result_;
};

}  // namespace

std::unique_ptr<Job> with_reference(std::unique_ptr<UserJob> job, Matchup matchup, const Site& site,
                                    std::function<bool()> is_first_time) {
  return std::make_unique<JobWithReference>(std::move(job), std::move(matchup), site,
                                            std::move(is_first_time));
}

}  // namespace syncscope
