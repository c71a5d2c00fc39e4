#pragma once

#include <map>
#include <tuple>

#include "core/io/import/options.h"
#include "core/model/recording.h"

namespace syncscope {

/// Gathers another tool's figures into a run. Readings of one point become its samples.
class ImportedRun {
 public:
  ImportedRun(std::string source, const std::string& device, const Catalogue* catalogue = nullptr);

  RunStarted& start() { return run_.start; }
  bool empty() const { return run_.points.empty(); }

  /// Describes a workload, unless it is described already. One of our own keeps its description.
  void describe(WorkloadInfo workload);

  bool holds(const Point& like) const { return places_.contains(key_of(like)); }

  /// A point that is already summed up, or that has no time.
  void add_point(Point point);
  void add_sample(Point like, Duration sample);

  /// With the summaries and the findings.
  Run finish();

 private:
  using Key = std::pair<Case, std::string>;
  static Key key_of(const Point& point) { return {point, point.timer}; }

  const Catalogue* catalogue_;
  Run run_;
  std::map<Key, std::size_t> places_;
};

}  // namespace syncscope
