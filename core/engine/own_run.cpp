#include "core/engine/own_run.h"

#include <algorithm>
#include <utility>

#include "core/engine/child_run.h"

namespace syncscope {
namespace {

/// Passes on what the first child says, and only what is new from the later ones.
class OwnRelay {
 public:
  explicit OwnRelay(const Emit& emit) : emit_(emit) {}

  void take(Record record, bool is_first_child) {
    if (auto* const end = std::get_if<RunFinished>(&record)) {
      finish = std::move(*end);
    } else if (const auto* const listing = std::get_if<KernelListing>(&record)) {
      is_first_child ? remember(*listing) : compare(*listing);
    } else if (changed_file.empty() && (is_first_child || is_news(record))) {
      emit_(std::move(record));
    }
  }

  RunFinished finish;
  std::string changed_file;

 private:
  static bool is_news(const Record& record) {
    return std::holds_alternative<Point>(record) || std::holds_alternative<Progress>(record) ||
           std::holds_alternative<Calibration>(record);
  }

  void remember(const KernelListing& listing) {
    fingerprints_.push_back(listing.fingerprint);
    emit_(listing);
  }

  void compare(const KernelListing& listing) {
    if (std::ranges::count(fingerprints_, listing.fingerprint) == 0) changed_file = listing.file;
  }

  const Emit& emit_;
  std::vector<std::string> fingerprints_;
};

}  // namespace

RunFinished run_own_kernels(const Backend& backend, Order order, const std::stop_token& stop,
                            const Emit& emit) {
  OwnRelay relay(emit);
  std::stop_source halt;
  const std::stop_callback pass_on(stop, [&] { halt.request_stop(); });
  for (std::size_t done = 0;;) {
    order.resume = done;
    run_in_child({backend.child_command()}, order, halt.get_token(), [&](Record record) {
      relay.take(std::move(record), done == 0);
      if (!relay.changed_file.empty()) halt.request_stop();
    });
    if (!relay.changed_file.empty())
      return {Outcome::failed, relay.changed_file + " changed while it was being measured"};
    const std::size_t next = std::exchange(relay.finish.resume, std::nullopt).value_or(0);
    // A run that has points is not one that was turned away.
    if (done > 0 && relay.finish.outcome == Outcome::rejected)
      relay.finish.outcome = Outcome::failed;
    if (next <= done) return relay.finish;
    if (stop.stop_requested()) return {Outcome::stopped};
    done = next;
  }
}

}  // namespace syncscope
