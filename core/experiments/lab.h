#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/experiments/pitfall.h"
#include "core/timers/rig.h"

namespace syncscope {

/// What this process spent before it could launch anything.
struct Startup {
  Duration driver{};
  Duration context{};
};

/// Runs a plan in a new process, with these NAME=value entries in its environment.
using FreshRunner = std::function<Run(const Plan&, const std::vector<std::string>&)>;

struct LabServices {
  Startup startup;
  Duration launch_limit{};
  FreshRunner run_fresh;
};

/// A plan with this parameter runs a pitfall's probe, and not its experiment.
inline constexpr const char* kProbeParameter = "probe";

/// What an experiment measures with. Whatever it times is also emitted as a point.
class Lab {
 public:
  Lab(Rig& rig, std::string pitfall, Parameters parameters, const LabServices& services)
      : rig_(rig),
        pitfall_(std::move(pitfall)),
        parameters_(std::move(parameters)),
        services_(services) {}

  Rig& rig() const { return rig_; }
  Device& device() const { return rig_.device(); }
  Stream& stream() const { return rig_.stream(); }
  Duration tick() const { return rig_.clock().tick(); }
  const std::string& name() const { return pitfall_; }
  const Startup& startup() const { return services_.startup; }
  Size parameter(const std::string& name) const { return static_cast<Size>(parameters_.at(name)); }

  Subject subject(std::string_view workload, Size size, Coordinates settings = {}) const;
  /// Checked, and within the launch limit.
  CheckedJob job(const Subject& subject);
  /// The job at the first size, doubling from the subject's, that is `enough`; or at the last that
  /// fits in memory and in the launch limit.
  CheckedJob grow(const Subject& subject, const std::function<bool(const CheckedJob&)>& enough);

  Point measure(const CheckedJob& checked, std::string_view timer, const Sampling& sampling = {},
                Tracer* tracer = nullptr);
  /// By the most accurate timer that works here.
  Point measure_truly(const CheckedJob& checked);
  /// By the sustained timer, with its charts drawn as it runs. `name` is for their legends.
  Point measure_sustained(const CheckedJob& checked, const std::string& name);
  /// Measurements by a method of the experiment's own, which `label` names. One that uses events
  /// gives their tick.
  Summary sample(const std::string& label, Size size, const std::function<Duration()>& read,
                 Duration tick = {});
  Summary report(const std::string& label, Size size, std::vector<Duration> samples,
                 Duration tick = {}, std::string note = {});

  /// Shows a chart, or replaces the one that has its id.
  void show(Chart chart) const;

  /// The points that the pitfall's probe reports from a fresh process, with `note` on each.
  /// Throws PointError.
  std::vector<Point> probe(const std::string& note, int variant,
                           const std::vector<std::string>& environment = {});

 private:
  Rig& rig_;
  std::string pitfall_;
  Parameters parameters_;
  const LabServices& services_;
};

/// The summary of a point that was measured.
const Summary& summary_of(const Point& point);

/// A chart with one bar from zero for each entry, the wrong ways in one colour.
struct BarEntry {
  std::string row;
  double value = 0;
  bool wrong = false;
};
Chart bar_chart(std::string id, std::string title, Axis axis, const std::vector<BarEntry>& entries);

}  // namespace syncscope
