#include "core/profile/host_gains.h"

#include <algorithm>
#include <cstdlib>

namespace syncscope::trace {
namespace {

constexpr std::size_t kMostSimulatedLines = 8;

/// Places that one change to the program would remove. The first takes the most time.
struct Target {
  Opportunity::Kind kind = Opportunity::Kind::host_code;
  std::vector<PlaceId> places;
};

class HostGains {
 public:
  HostGains(const TracePart& part, GainMeter& meter, Scope scope, double steps)
      : part_(part),
        meter_(meter),
        scope_(scope),
        steps_(steps),
        spent_(part.places.size()),
        calls_(spent_.size()) {
    for (CallIndex index = part.first_working_call() + 1; index < part.sequence.size(); ++index) {
      if (!TracePart::counts_for(part.scopes[index], scope)) continue;
      part.host.visit_before(index, {}, [&](PlaceId place, Time time) { spent_[place] += time; });
      const Call& call = *part.sequence.calls[index].call;
      spent_[part.host.place_of(index)] += call.end - call.start;
      ++calls_[part.host.place_of(index)];
    }
  }

  std::vector<Opportunity> find() {
    std::vector<Opportunity> all;
    for (const Target& target :
         lines_among(places_for({HostActivity::own_code, HostActivity::library})))
      all.push_back(measure(with_its_copies(target)));
    for (const PlaceId place : places_for({HostActivity::synchronising})) {
      // Those that are CUDA calls are simulated as such.
      if (part_.places[place].site != 0 && all.size() < 2 * kMostSimulatedLines)
        all.push_back(measure({Opportunity::Kind::wait, {place}}));
    }
    for (const auto& [kind, activity] : {std::pair{Opportunity::Kind::loader, HostActivity::loader},
                                         {Opportunity::Kind::allocations, HostActivity::allocating},
                                         {Opportunity::Kind::compiling, HostActivity::compiling},
                                         {Opportunity::Kind::launches, HostActivity::launching}}) {
      const Target target{kind, places_for({activity})};
      // With no steps to say otherwise, compiling is part of starting up.
      if (target.places.empty() || (kind == Opportunity::Kind::compiling && scope_ == kWholeRun))
        continue;
      all.push_back(measure(target));
      if (kind == Opportunity::Kind::launches) narrow_to_line(all.back(), target);
    }
    return all;
  }

 private:
  using Change = TraceSimulation::Change;

  std::vector<PlaceId> places_for(std::initializer_list<HostActivity> activities) const {
    std::vector<PlaceId> places;
    for (PlaceId place = 0; place < spent_.size(); ++place) {
      if (spent_[place] > Time{} &&
          std::ranges::count(activities, part_.places[place].activity) > 0)
        places.push_back(place);
    }
    std::ranges::stable_sort(places, std::greater(), [&](PlaceId place) { return spent_[place]; });
    return places;
  }

  /// The lines of a loop on the host lie next to each other, and share its time.
  std::vector<Target> lines_among(const std::vector<PlaceId>& places) const {
    constexpr int kNearLines = 2;
    std::vector<Target> targets;
    for (const PlaceId place : places) {
      const Location& own = part_.places[place].location;
      const auto near = std::ranges::find_if(targets, [&](const Target& target) {
        const Location& other = part_.places[target.places.front()].location;
        return own == other || (own.line > 0 && own.path == other.path &&
                                std::abs(own.line - other.line) <= kNearLines);
      });
      if (near != targets.end()) {
        near->places.push_back(place);
      } else if (targets.size() < kMostSimulatedLines) {
        targets.push_back({Opportunity::Kind::host_code, {place}});
      }
    }
    return targets;
  }

  /// A line that saves a checkpoint also copies it from the GPU.
  Target with_its_copies(Target target) const {
    const PlaceId first = target.places.front();
    for (const PlaceId place : places_for({HostActivity::synchronising})) {
      if (part_.places[place].location == part_.places[first].location &&
          !part_.places[first].is_unsampled &&
          part_.places[place].detail.find("Memcpy") != std::string::npos &&
          spent_[place] < spent_[first])
        target.places.push_back(place);
    }
    return target;
  }

  /// A graph cannot hold the waits and the allocations that lie all through a step. They must go
  /// first, and what that gains is not the graph's.
  Change before_a_graph(CallIndex index) const {
    constexpr double kOften = 4;
    const PlaceId place = part_.host.place_of(index);
    if (part_.places[place].activity == HostActivity::allocating && scope_ != kWholeRun)
      return Change::no_call;
    const bool is_frequent =
        scope_ != kWholeRun && static_cast<double>(calls_[place]) >= kOften * steps_;
    return is_frequent && meter_.waits(index) ? Change::no_wait : Change::none;
  }

  /// One line's launches are easier to change than a whole step's.
  void narrow_to_line(Opportunity& all, const Target& launches) {
    const Target line{Opportunity::Kind::launches_at_line, {launches.places.front()}};
    if (part_.places[line.places[0]].location.text.empty()) return;
    Opportunity one = measure(line);
    if (one.gain >= 0.5 * all.gain) all = std::move(one);
  }

  Opportunity measure(const Target& target) {
    std::vector<bool> is_target(spent_.size());
    for (const PlaceId place : target.places) is_target[place] = true;
    const HostPlace& first = part_.places[target.places.front()];
    Opportunity found{target.kind, first.location, first.detail, {}, first.is_unsampled};
    const bool is_graph = target.kind == Opportunity::Kind::launches ||
                          target.kind == Opportunity::Kind::launches_at_line;
    Edits edits;
    Edits first_edits;
    for (CallIndex index = part_.first_working_call() + 1; index < part_.sequence.size(); ++index) {
      if (!TracePart::counts_for(part_.scopes[index], scope_)) continue;
      TraceSimulation::Edit edit{index};
      part_.host.visit_before(index, {}, [&](PlaceId place, Time time) {
        if (is_target[place]) edit.saved += time;
      });
      // A graph is already one call.
      if (is_target[part_.host.place_of(index)] && part_.sequence.calls[index].pieces <= 1)
        edit.change =
            target.kind == Opportunity::Kind::host_code ? Change::hidden_copy : Change::no_call;
      const bool is_edited = edit.saved > Time{} || edit.change != Change::none;
      if (is_edited) add_use(found, edit);
      const Change needed = is_graph ? before_a_graph(index) : Change::none;
      if (needed != Change::none) first_edits.push_back({index, edit.change = needed});
      if (is_edited || needed != Change::none) edits.push_back(edit);
    }
    found.count /= steps_;
    found.spent /= steps_;
    const Duration first_gain =
        first_edits.empty() ? Duration{} : meter_.gains_of(first_edits).at(scope_);
    found.gain = std::max(meter_.gains_of(edits).at(scope_) - first_gain, Duration{}) / steps_;
    return found;
  }

  void add_use(Opportunity& found, const TraceSimulation::Edit& edit) const {
    const SequencedCall& one = part_.sequence.calls[edit.call];
    const bool has_call = edit.change != Change::none;

    const Time end = has_call ? one.call->end : one.call->start;
    found.spent += edit.saved + (end - one.call->start);
    found.count += has_call && (one.pieces > 0 || one.call->kind == CallKind::allocation) ? 1 : 0;
    if (edit.change == Change::hidden_copy) {
      for (const Work* work : part_.sequence.work_of(one))
        found.copying += (work->end - work->start) / steps_;
    }
    // Compiled code that calls nothing is only known to come after the latest call.
    const bool is_native = one.site != 0 && part_.process.sites[one.site].front().module != 0;
    if (found.kind == Opportunity::Kind::host_code && is_native && found.next.text.empty() &&
        one.previous != kNoCall &&
        part_.places[part_.host.place_of(one.previous)].location == found.location &&
        !found.is_unsampled)
      found.next = part_.places.location_of(one.site);
  }

  const TracePart& part_;
  GainMeter& meter_;
  Scope scope_;
  double steps_;
  // By place.
  std::vector<Time> spent_;
  std::vector<std::size_t> calls_;
};

}  // namespace

std::vector<Opportunity> host_opportunities(const TracePart& part, GainMeter& meter, Scope scope,
                                            double steps) {
  return HostGains(part, meter, scope, steps).find();
}

}  // namespace syncscope::trace
