#include "core/report/audit_tables.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/format.h"

namespace syncscope {

std::string abridged(std::string name) {
  std::size_t kept = 56;
  if (name.size() <= kept + 4) return name;
  while (kept > 0 && (name[kept] & 0xC0) == 0x80) --kept;
  return name.replace(kept, std::string::npos, "…");
}

const Finding* featured_fault(const Run& run) {
  auto fault = std::ranges::find(run.findings, "timer-stopped-early", &Finding::id);
  if (fault == run.findings.end())
    fault = std::ranges::find(run.findings, Severity::warning, &Finding::severity);
  return fault != run.findings.end() ? &*fault : nullptr;
}

std::string audit_headline(const Run& run) {
  if (!run.audit) return {};
  if (const Finding* const fault = featured_fault(run)) return fault->observation;
  const auto sound =
      std::ranges::count(run.audit->timers, Soundness::sound, &AuditedTimer::verdict);
  const auto doubtful =
      std::ranges::count(run.audit->timers, Soundness::doubtful, &AuditedTimer::verdict);
  // A program that failed may not have reached its timers.
  if (run.audit->exit_status != 0 || !run.early_end().empty())
    return fmt::format("The audit is incomplete: the program {}, and {} had been seen.",
                       run.audit->ending, format_plural(sound + doubtful, "timer"));
  if (sound + doubtful == 0) return "No timer round GPU work was seen.";
  return fmt::format("No fault was found: {}{}.", format_plural(sound, "sound timer"),
                     doubtful > 0 ? fmt::format(", and {} in doubt", doubtful) : "");
}

Table audited_timers_table(const AuditReport& report) {
  Table table{.title = "The program " + report.ending + ". Its timers:",
              .header = {"place", "count", "reads", "true time", "verdict"}};
  if (report.timers.empty()) table.title = "The program " + report.ending + ".";
  for (const AuditedTimer& timer : report.timers) {
    table.rows.push_back({timer.place, quantity_cell(Quantity::plain, timer.count),
                          duration_cell(timer.read), duration_cell(timer.truth),
                          name_of(timer.verdict)});
    if (timer.verdict == Soundness::doubtful)
      table.notes.push_back(timer.place + ": " + timer.note);
  }
  table.notes.insert(table.notes.end(), report.notes.begin(), report.notes.end());
  return table;
}

Table kernel_tally_table(const AuditReport& report) {
  Table table{.title = "Kernels", .header = {"kernel", "count", "total", "median"}};
  for (const KernelTally& kernel : report.kernels) {
    table.rows.push_back({abridged(kernel.name), quantity_cell(Quantity::plain, kernel.count),
                          duration_cell(kernel.total), duration_cell(kernel.median)});
  }
  return table;
}

std::vector<Point> audit_points(const AuditReport& report) {
  std::vector<Point> points;
  for (const AuditedTimer& timer : report.timers) {
    for (const auto& [name, time] : {std::pair{"as-read", timer.read}, {"true", timer.truth}}) {
      points.push_back({{timer.place, at_size(0)},
                        name,
                        Status::ok,
                        join({name_of(timer.verdict), timer.note}, ": ")});
      points.back().summary = Summary{timer.count, time};
    }
  }
  for (const KernelTally& kernel : report.kernels) {
    points.push_back({{kernel.name, at_size(0)}, "cupti", Status::ok, "a kernel under audit"});
    points.back().summary =
        Summary{kernel.count, kernel.median, kernel.total / std::max<std::size_t>(kernel.count, 1)};
  }
  return points;
}

}  // namespace syncscope
