#include "core/report/jobs/jobs.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>

#include "core/model/kernel_names.h"
#include "core/report/profile_tables.h"
#include "core/report/tables.h"

namespace syncscope {
namespace {

// In the order of Task.
constexpr std::array kJobReports{std::pair{Task::sweep, &kSweepReport},
                                 std::pair{Task::bandwidth, &kBandwidthReport},
                                 std::pair{Task::calibration, &kCalibrationReport},
                                 std::pair{Task::pitfalls, &kPitfallsReport},
                                 std::pair{Task::timeline, &kSweepReport},
                                 std::pair{Task::ceilings, &kSweepReport},
                                 std::pair{Task::audit, &kAuditReport},
                                 std::pair{Task::survey, &kSweepReport},
                                 std::pair{Task::explanation, &kSweepReport},
                                 std::pair{Task::profile, &kProfileReport},
                                 std::pair{Task::kernel_table, &kKernelTableReport}};
static_assert(std::ranges::equal(kJobReports, kJobs, {}, &std::pair<Task, const JobReport*>::first,
                                 &JobKind::task),
              "Every job needs a report.");

std::vector<Cell> kernel_row(const KernelTotals& kernel, double share, bool is_full,
                             bool has_grid) {
  const bool has_resources = is_full && kernel.registers > 0;
  const bool has_title = is_full && !kernel.title.empty() && kernel.title != abridged(kernel.name);
  return {has_title ? kernel.title : abridged(kernel.name),
          format_coordinates(kernel.at),
          quantity_cell(Quantity::plain, kernel.count),
          duration_cell(kernel.total),
          duration_cell(kernel.median),
          share_cell(share),
          has_grid ? extents_cell(kernel.grid) : Cell(),
          has_grid ? extents_cell(kernel.block) : Cell(),
          launch_locations(kernel),
          is_full ? kernel.operation : abridged(kernel.operation),
          has_grid ? abridged(kernel.range) : "",
          has_resources ? quantity_cell(Quantity::plain, kernel.registers) : Cell(),
          has_resources ? quantity_cell(Quantity::bytes, kernel.shared_memory.value()) : Cell(),
          has_title ? abridged(kernel.name) : ""};
}

}  // namespace

const JobReport& job_report(const Run& run) {
  if (run.task() == Task::audit && run.start.plan.audit.finds_races) return kRacesReport;
  return *kJobReports.at(static_cast<std::size_t>(run.task())).second;
}

Table first_rows(Table table, Detail detail) {
  if (detail == Detail::full || table.rows.size() <= kBriefRows) return table;
  table.rows_left_out = table.rows.size() - kBriefRows;
  table.rows.resize(kBriefRows);
  table.locations.resize(std::min(table.locations.size(), kBriefRows));
  return table;
}

Cell extents_cell(const std::string& extents) {
  double product = 1;
  for (const std::string_view extent : split(extents, 'x'))
    product *= std::strtod(std::string(extent).c_str(), nullptr);
  return {extents, product};
}

std::vector<Table> program_kernels_section(const AnalysedRun& analysed, Detail detail) {
  if (!analysed.run.audit) return {};
  const std::vector<KernelTotals>& kernels = analysed.run.audit->kernels;
  // A profile's shares are of its steady steps.
  const bool has_steps = !analysed.run.audit->profiles.empty();
  const auto part_of = [&](const KernelTotals& kernel) {
    return has_steps ? kernel.step_time : kernel.total;
  };
  std::map<Coordinates, Duration> totals;
  for (const KernelTotals& kernel : kernels) totals[kernel.at] += part_of(kernel);
  const ProgramProfile* const profile = last_profile(analysed.run);
  Table table{.title = "Kernels",
              .header = {"kernel", "at", "count", "total",
                         profile && profile->loops.front().is_selected ? "mean" : "median",
                         profile && detail == Detail::full ? "of GPU time" : "share", "grid",
                         "block", "launched at", "operator", "NVTX range", "registers",
                         "shared memory", "function"}};
  const bool is_full = detail == Detail::full;
  const bool has_operators = !kernels.empty() && !kernels.front().operation.empty();
  for (const KernelTotals& kernel : kernels) {
    const double share = part_of(kernel) / std::max(totals[kernel.at], Duration{1e-3});
    // An operator's shapes say more than its grid, and a terminal has no room for both.
    table.rows.push_back(kernel_row(kernel, share, is_full, is_full || !has_operators));
    table.locations.push_back(kernel.location);
  }
  drop_empty_columns(table);
  return unless_empty(first_rows(std::move(table), detail));
}

std::vector<Table> device_section(const AnalysedRun& analysed, Detail detail) {
  const Run& run = analysed.run;
  if (detail == Detail::brief) return {};
  return unless_empty(table_of("Device", device_properties(run.start.device, &run)));
}

}  // namespace syncscope
