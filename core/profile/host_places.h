#pragma once

#include <map>
#include <tuple>
#include <unordered_map>

#include "core/model/profile.h"
#include "core/trace/callers.h"

namespace syncscope::trace {

using PlaceId = std::uint32_t;

/// Something that the host does, and the user's line that it does it for.
struct HostPlace {
  HostActivity activity = HostActivity::own_code;
  Location location;
  std::string detail;         ///< See IdleCause.
  bool is_waiting = false;    ///< For a loader's workers, which are no faster if the host is.
  bool is_unsampled = false;  ///< The location is only that of the next CUDA call.
  SiteId site = 0;            ///< One of those that it stands for.
};

/// Those of one process. Ids last from one part of its trace to the next.
class HostPlaces {
 public:
  explicit HostPlaces(const ProcessTrace& process);

  const HostPlace& operator[](PlaceId id) const { return places_[id]; }
  std::size_t size() const { return places_.size(); }

  PlaceId of_launch(SiteId site);
  PlaceId of_call(HostActivity activity, SiteId site, NameId call = 0);
  PlaceId of_sample(SiteId site);
  /// For a pause with no samples, before a call at that site.
  PlaceId before_call(SiteId site, std::string_view range);

  /// Whether a compiler or an autotuner is on that stack.
  bool is_compiling(SiteId site);
  const Location& location_of(SiteId site) { return locations_.of(site); }

  /// For a trace that is rebuilt from a timeline, whose sites have no frames to judge by.
  void assume(SiteId site, HostPlace place, bool is_sample);
  /// Call it for each part, since a running program's sites grow.
  void fit_sites();

 private:
  enum class Trait : std::uint8_t { compiling = 1, loader = 2, known = 4 };

  PlaceId add(HostPlace place);
  bool has_frame(SiteId site, Trait trait);

  const ProcessTrace& process_;
  CallingLocations locations_;
  std::vector<HostPlace> places_;
  std::map<std::tuple<HostActivity, Location, std::string, bool, bool>, PlaceId> ids_;
  std::vector<PlaceId> launches_;  ///< By site, and one more than the id.
  std::map<std::tuple<HostActivity, SiteId, NameId>, PlaceId> calls_;
  std::unordered_map<SiteId, PlaceId> samples_;
  std::vector<std::uint8_t> site_traits_;
  std::map<std::pair<NameId, NameId>, std::uint8_t> function_traits_;
};

}  // namespace syncscope::trace
