#include "core/profile/host_places.h"

#include <fmt/format.h>

#include "core/trace/libraries.h"

namespace syncscope::trace {

HostPlaces::HostPlaces(const ProcessTrace& process) : process_(process), locations_(process) {
  fit_sites();
}

void HostPlaces::fit_sites() {
  launches_.resize(process_.sites.size());
  site_traits_.resize(process_.sites.size());
}

void HostPlaces::assume(SiteId site, HostPlace place, bool is_sample) {
  locations_.assume(site, place.location);
  const bool compiles = place.activity == HostActivity::compiling;
  site_traits_[site] = static_cast<std::uint8_t>(Trait::known) |
                       (compiles ? static_cast<std::uint8_t>(Trait::compiling) : 0);
  place.site = place.is_unsampled ? 0 : site;
  if (is_sample) samples_[site] = add(std::move(place));
}

PlaceId HostPlaces::add(HostPlace place) {
  if (place.location.text == kUnknownLocation) place.location = {};
  const auto [known, is_new] = ids_.try_emplace(
      {place.activity, place.location, place.detail, place.is_waiting, place.is_unsampled},
      places_.size());
  if (is_new) places_.push_back(std::move(place));
  return known->second;
}

bool HostPlaces::has_frame(SiteId site, Trait trait) {
  const auto bit = [](Trait one, bool holds = true) {
    return holds ? static_cast<unsigned>(one) : 0U;
  };
  std::uint8_t& traits = site_traits_[site];
  if (traits != 0) return (traits & bit(trait)) != 0;
  traits = bit(Trait::known);
  for (const Frame& frame : process_.sites[site]) {
    std::uint8_t& own = function_traits_[{frame.file, frame.function}];
    if (own == 0)
      own = bit(Trait::known) | bit(Trait::compiling, is_compiling_frame(process_, frame)) |
            bit(Trait::loader, is_loader_frame(process_, frame));
    traits |= own;
  }
  return (traits & bit(trait)) != 0;
}

bool HostPlaces::is_compiling(SiteId site) { return has_frame(site, Trait::compiling); }

PlaceId HostPlaces::of_launch(SiteId site) {
  if (launches_[site] == 0) launches_[site] = of_call(HostActivity::launching, site) + 1;
  return launches_[site] - 1;
}

PlaceId HostPlaces::of_call(HostActivity activity, SiteId site, NameId call) {
  const auto [known, is_new] = calls_.try_emplace({activity, site, call});
  if (!is_new) return known->second;
  return known->second = activity != HostActivity::ahead && is_compiling(site)
                             ? add({HostActivity::compiling, location_of(site)})
                             : add({activity, location_of(site), process_.names[call]});
}

PlaceId HostPlaces::of_sample(SiteId site) {
  const auto [known, is_new] = samples_.try_emplace(site);
  if (!is_new) return known->second;
  const Site& frames = process_.sites[site];
  const std::span<const Frame> library = library_frames(process_, site);
  const bool is_script = !frames.empty() && frames.front().module == 0;
  HostPlace place{.location = location_of(site), .detail = is_script ? "Python" : ""};
  if (is_compiling(site)) {
    place = {HostActivity::compiling, place.location};
  } else if (has_frame(site, Trait::loader)) {
    const bool fetches = std::ranges::any_of(frames, [&](const Frame& frame) {
      return last_part(process_.names[frame.file]) == "fetch.py";
    });
    place = {.activity = HostActivity::loader, .location = place.location, .is_waiting = !fetches};
  } else if (is_script && is_waiting_frame(process_, frames.front())) {
    place = {HostActivity::synchronising, place.location, package_of(process_, frames.front())};
  } else if (!library.empty()) {
    // Compiled code leaves the frames of its latest CUDA call behind, until it calls again.
    const std::string& module = process_.names[frames.front().module];
    const Frame& called = is_script ? frames.front() : library.back();
    const std::string package = package_of(process_, called);
    const std::string_view file = last_part(process_.names[called.file]);
    if (!is_cuda_module(module) && !package.empty() && !package.starts_with('<'))
      place = {
          HostActivity::library, place.location,
          is_script && file != package + ".py" ? fmt::format("{} ({})", package, file) : package};
  }
  place.site = site;
  return known->second = add(std::move(place));
}

PlaceId HostPlaces::before_call(SiteId site, std::string_view range) {
  const bool loads = has_piece(range, {"DataLoader"});
  return add({.activity = loads ? HostActivity::loader : HostActivity::own_code,
              .location = location_of(site),
              .is_waiting = loads,
              .is_unsampled = true});
}

}  // namespace syncscope::trace
