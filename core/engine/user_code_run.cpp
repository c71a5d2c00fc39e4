#include "core/engine/user_code_run.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/engine/child_run.h"
#include "core/model/format.h"
#include "core/os/temporary_folder.h"
#include "core/sources/source.h"

namespace syncscope {
namespace {

/// Passes on what the first child to start the run says, and only what is new from the later ones.
/// It keeps the order up to date for the next child.
class ChildRelay {
 public:
  ChildRelay(const Emit& emit, Order& order) : emit_(emit), order_(order) {}

  void begin_child() {
    is_first_child_ = !has_started;
    step_started_ = {};
  }

  void take(Record record) {
    if (auto* const end = std::get_if<RunFinished>(&record)) {
      finish = std::move(*end);
    } else if (auto* const step_started = std::get_if<StepStarted>(&record)) {
      step_started_ = std::move(*step_started);
    } else if (const auto* const listing = std::get_if<KernelListing>(&record)) {
      is_first_child_ ? remember(*listing) : compare(*listing);
    } else if (changed_file.empty() && (is_first_child_ || is_news(record))) {
      pass_on(std::move(record));
    }
  }

  /// Fails what a child was doing when it ended early. True if a fresh one can do the rest.
  bool recover() {
    if (finish.outcome != Outcome::failed && finish.outcome != Outcome::timed_out) return false;
    const bool hung = finish.outcome == Outcome::timed_out;
    const Status status = hung ? Status::timeout : Status::failed;
    finish = {Outcome::failed,
              hung ? join({finish.error, step_started_.activity}, " ")
                   : join({step_started_.activity, finish.error}, ", "),
              {},
              finish.reason};
    if (step_started_.is_optional) {
      order_.fragile.push_back(step_started_.points.at(0).workload);
      order_.resume = step_started_.resume.value_or(1) - 1;
      return true;
    }
    if (!step_started_.file.empty()) {
      order_.failed_imports.push_back({step_started_.file, status, finish.error});
      return true;
    }
    for (Point& point : step_started_.points) {
      if (has_come(point)) continue;
      point.status = status;
      point.note = finish.error;
      point.reason = finish.reason;
      pass_on(std::move(point));
    }
    if (std::optional<OutputCheck>& check = step_started_.check) {
      check->steps.back().note = finish.error;
      pass_on(*std::move(check));
    }
    if (has_started && step_started_.points.empty())
      finish.error = join({progress_, finish.error}, ": ");
    return step_started_.resume > std::exchange(order_.resume, step_started_.resume);
  }

  RunFinished finish;
  std::string changed_file;
  bool has_started = false;

 private:
  void pass_on(Record record) {
    has_started = has_started || std::holds_alternative<RunStarted>(record);
    if (const auto* const progress = std::get_if<Progress>(&record)) progress_ = progress->activity;
    if (const auto* const point = std::get_if<Point>(&record))
      order_.points.emplace_back(*point).samples = std::vector<Duration>();
    emit_(std::move(record));
  }

  bool has_come(const Point& wanted) const {
    return std::ranges::any_of(order_.points, [&](const Point& point) {
      return point.timer == wanted.timer && static_cast<const Case&>(point) == wanted;
    });
  }

  bool is_news(const Record& record) {
    // A fresh child introduces the kernels again, before it says anything of its own.
    if (std::holds_alternative<RunStarted>(record)) is_measuring_ = false;
    if (const auto* const progress = std::get_if<Progress>(&record))
      is_measuring_ = progress->total > 0;
    return (is_measuring_ && std::holds_alternative<Finding>(record)) ||
           std::holds_alternative<Point>(record) || std::holds_alternative<Progress>(record) ||
           std::holds_alternative<Calibration>(record) ||
           std::holds_alternative<InterleavedRounds>(record) ||
           std::holds_alternative<TrialResult>(record) || std::holds_alternative<Soak>(record) ||
           std::holds_alternative<OutputCheck>(record) ||
           std::holds_alternative<Explanation>(record);
  }

  void remember(const KernelListing& listing) {
    fingerprints_.push_back(listing.fingerprint);
    emit_(listing);
  }

  void compare(const KernelListing& listing) {
    if (std::ranges::count(fingerprints_, listing.fingerprint) == 0) changed_file = listing.file;
  }

  const Emit& emit_;
  Order& order_;
  StepStarted step_started_;
  std::string progress_;
  std::vector<std::string> fingerprints_;
  bool is_first_child_ = true;
  bool is_measuring_ = false;
};

}  // namespace

RunFinished run_user_code(const Backend& backend, Order order, const std::stop_token& stop,
                          const Emit& emit) {
  const Plan& plan = order.plan;
  Child child{backend.child_command()};
  for (const Source* source : sources_of(plan)) {
    if (auto command = source->child_command(plan); !command.empty())
      child.command = std::move(command);
  }
  std::optional<TemporaryFolder> folder;
  if (!order.files.empty()) order.folder = folder.emplace("order").path();
  order.resume = 0;
  ChildRelay relay(emit, order);
  std::stop_source halt;
  const std::stop_callback pass_on(stop, [&] { halt.request_stop(); });
  for (;;) {
    const bool had_started = relay.has_started;
    relay.begin_child();
    run_in_child(child, order, halt.get_token(), [&](Record record) {
      relay.take(std::move(record));
      if (!relay.changed_file.empty()) halt.request_stop();
    });
    if (!relay.changed_file.empty())
      return {Outcome::failed, relay.changed_file + " changed while it was being measured"};
    // A run that has points is not one that was turned away.
    if (had_started && relay.finish.outcome == Outcome::rejected)
      return {Outcome::failed, relay.finish.error};
    if (!relay.recover()) return relay.finish;
    if (stop.stop_requested()) return {Outcome::stopped};
  }
}

}  // namespace syncscope
