#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/analysis/findings.h"
#include "core/analysis/link_rules.h"
#include "core/analysis/transfer_fit.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

std::string pinning_sentence(const LinkCheck& check, double pinned, double pageable) {
  if (!check.pin_time) return {};
  const Duration saved =
      std::chrono::duration<double>(check.pinned.value() * (1 / pageable - 1 / pinned));
  const double copies = std::max(1.0, std::ceil(*check.pin_time / saved));
  if (*check.pin_time <= Duration::zero()) {
    return fmt::format(
        "A pinned buffer of {} took no longer to make, fill and free than a pageable "
        "one, so it pays from the first copy.",
        format_bytes(check.pinned));
  }
  return fmt::format("Pinning {} costs {} more and saves {} a copy, so it pays after {:.0f} cop{}.",
                     format_bytes(check.pinned), format_duration(*check.pin_time),
                     format_duration(saved), copies, copies == 1 ? "y" : "ies");
}

void add_pageable(const LinkCheck& check, const std::vector<CurveSet>& sets,
                  std::vector<Finding>& findings) {
  for (const auto& [test, words] : {std::pair{"h2d", "To"}, std::pair{"d2h", "From"}}) {
    const auto pinned = sustained_rate(sets, fmt::format("{}-pinned", test));
    const auto pageable = sustained_rate(sets, fmt::format("{}-pageable", test));
    if (!pinned || !pageable || *pinned < 1.2 * *pageable) continue;
    findings.push_back(
        {"pageable-memory", Severity::note, "Pageable memory is slower",
         join({fmt::format("{} the device it sustains {} at the largest size, against {} pinned.",
                           words, format_bandwidth(*pageable), format_bandwidth(*pinned)),
               pinning_sentence(check, *pinned, *pageable)},
              " "),
         "The driver first copies pageable memory through a pinned buffer of its own, on one core.",
         "Allocate buffers that you copy often with cudaMallocHost, and keep them."});
    findings.back().seen_in =
        *std::ranges::find(sets, fmt::format("{}-pageable", test), [](const CurveSet& set) {
           return set.workload.name;
         })->points.back();
    return;
  }
}

/// nvbandwidth gives the rates of all a machine's GPUs in one run.
void add_inferred_links(const std::vector<CurveSet>& sets, std::vector<Finding>& findings) {
  std::map<Coordinates, std::vector<CurveSet>> by_place;
  for (const CurveSet& set : sets) {
    if (set.workload.is_bandwidth_test()) by_place[set.held].push_back(set);
  }
  for (const auto& [place, its] : by_place) {
    for (Finding& finding :
         infer_link({sustained_rate(its, "h2d-pinned"), sustained_rate(its, "d2h-pinned")})) {
      finding.subject = format_coordinates(place);
      finding.title = join({finding.subject, finding.title}, ": ");
      findings.push_back(std::move(finding));
    }
  }
  add_pageable({}, sets, findings);
}

void add_fit(const Run& run, const CurveSet& set, std::vector<Finding>& findings) {
  const Curve* const curve =
      set.workload.is_bandwidth_test() && set.along->is_size() ? set.truest() : nullptr;
  const auto fit = curve ? fit_transfer(*curve) : std::nullopt;
  if (!fit || !fit->half_peak_size) return;
  const std::string half = format_bytes({static_cast<Size>(*fit->half_peak_size)});
  const std::string counted = join({run.start.device.is_gpu ? "" : "host memory bandwidth",
                                    set.workload.accounting, "GB is 10⁹ bytes"},
                                   "; ");
  findings.push_back(
      {"transfer-fit", Severity::note,
       fmt::format("{} peaks at {}", set.title(), format_bandwidth(fit->best_rate)),
       fmt::format("Its times fit a latency of {} plus {} ({}). It reaches half of its peak at {}.",
                   format_duration(fit->latency), format_bandwidth(fit->rate), counted, half),
       "Every copy pays the latency, however small it is.",
       "Gather copies that are smaller than the size of half the peak into one."});
  findings.back().subject = set.title();
  findings.back().seen_in = *std::ranges::max(curve->readings, {}, [](const Reading& reading) {
                               return bandwidth_of(*reading.point);
                             }).point;
}

}  // namespace

void add_transfer_findings(const Run& run, const std::vector<CurveSet>& sets,
                           std::vector<Finding>& findings) {
  if (run.link_check && run.start.device.is_gpu && run.start.plan.task != Task::calibration) {
    std::ranges::move(
        judge_link(run.link_check->link,
                   {sustained_rate(sets, "h2d-pinned"), sustained_rate(sets, "d2h-pinned")},
                   is_laptop_gpu(run.start.device.name)),
        std::back_inserter(findings));
    add_pageable(*run.link_check, sets, findings);
  }
  if (run.is_imported() && !run.link_check && run.start.device.is_gpu)
    add_inferred_links(sets, findings);
  for (const CurveSet& set : sets) add_fit(run, set, findings);
}

}  // namespace syncscope
