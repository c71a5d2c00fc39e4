#pragma once

#include <span>

#include "core/model/point.h"
#include "core/model/recording.h"

namespace syncscope {

/// A point, and the run that it refers to.
struct Sighting {
  const Run* run = nullptr;
  const Point* point = nullptr;
};

struct PointPair {
  Sighting before;
  Sighting after;
  bool is_renamed = false;  ///< The user paired two names.
};

/// A workload or a table's column of the baseline, and the name that it has in the candidate.
using Renames = std::map<std::string, std::string>;

struct Pairing {
  std::vector<PointPair> pairs;
  std::vector<Sighting> only_before;
  std::vector<Sighting> only_after;
  /// "gemm: K was 768, and is 1024"
  std::vector<std::string> changed_axes;
};

/// By device, case and timer. Where a side has a point several times, each is in some pair. The
/// naive timer is left out, since it does not time the work.
Pairing pair_points(std::span<const Run> baseline, std::span<const Run> candidate,
                    const Renames& renames);

/// What can be paired in these runs: the workloads, and a table's columns of times.
std::vector<std::string> pairable_names(std::span<const Run> runs);

/// From texts of the form OLD=NEW. Throws InputError.
Renames read_renames(const std::vector<std::string>& texts, std::span<const Run> baseline,
                     std::span<const Run> candidate);

}  // namespace syncscope
