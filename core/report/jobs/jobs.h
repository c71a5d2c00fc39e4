#pragma once

#include <span>

#include "core/report/report.h"

namespace syncscope {

struct SectionKind {
  std::string_view id;
  std::string_view title;
  std::vector<Table> (*tables)(const AnalysedRun&, Detail);
};

/// What a job adds to CSV and to the JSON report.
struct Exported {
  std::optional<std::vector<Point>> points;  ///< The CSV's rows, if they are not the run's points.
  std::optional<int> exit_status;
  std::vector<std::pair<const char*, std::size_t>> counts;  ///< By key. They add up over runs.
  const AuditReport* profiled = nullptr;
};

/// All that reports know of one job. Each is defined in its own file in this folder.
struct JobReport {
  /// Fills in the headline and what goes with it. The title, the cautions and the findings are
  /// there.
  void (*write_head)(const AnalysedRun&, Report&);
  std::span<const SectionKind> sections;
  ChartSet (*charts)(const AnalysedRun&, const ChartChoice&, const std::vector<Overlay>&);
  Exported (*exported)(const Run&) = [](const Run&) { return Exported{}; };
  /// Which text of a finding follows its title beside a line of source.
  std::string Finding::*beside_source = &Finding::remedy;
};

const JobReport& job_report(const Run& run);

extern const JobReport kSweepReport;
extern const JobReport kBandwidthReport;
extern const JobReport kCalibrationReport;
extern const JobReport kPitfallsReport;
extern const JobReport kAuditReport;
extern const JobReport kRacesReport;
extern const JobReport kProfileReport;
extern const JobReport kKernelTableReport;

// What several jobs share.

/// How many rows of a long list a brief report shows.
inline constexpr std::size_t kBriefRows = 10;
Table first_rows(Table table, Detail detail);

/// "128x64", which sorts by its product.
Cell extents_cell(const std::string& extents);

void write_sweep_head(const AnalysedRun& analysed, Report& report);
std::vector<Table> points_section(const AnalysedRun& analysed, Detail detail);
std::vector<Table> peers_section(const AnalysedRun& analysed, Detail detail);
std::vector<Table> limits_section(const AnalysedRun& analysed, Detail detail);
std::vector<Table> program_kernels_section(const AnalysedRun& analysed, Detail detail);
/// A brief report leaves it out.
std::vector<Table> device_section(const AnalysedRun& analysed, Detail detail);

inline constexpr SectionKind kPointTables{kPointsSection, "Table", points_section};
inline constexpr SectionKind kPeerTables{kPeersSection, "GPU to GPU", peers_section};
inline constexpr SectionKind kLimitTables{kLimitsSection, "Limits", limits_section};
inline constexpr SectionKind kProgramKernelTables{kKernelsSection, "Kernels",
                                                  program_kernels_section};
inline constexpr SectionKind kDeviceTables{kDeviceSection, "Device", device_section};

}  // namespace syncscope
