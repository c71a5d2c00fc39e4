#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/audit/audit_analysis.h"
#include "core/model/plan.h"

namespace syncscope::audit {

/// The values that a plan's program is run with: one empty set if it has no axes. Throws
/// InputError.
std::vector<Coordinates> audited_values(const Plan& plan);

/// Joins the analyses of one program's runs into one report.
class AuditSeries {
 public:
  explicit AuditSeries(const AuditPlan& plan) : plan_(plan) {}

  void add(const Coordinates& at, const Analysis& analysis);

  /// Of the runs so far.
  AuditReport report() const;
  /// One for each fault and place, with the figures of the last run that showed it. Those that say
  /// what was not checked come first.
  std::vector<Finding> findings() const;

 private:
  struct Recurring {
    Finding finding;
    Coordinates at;
    std::size_t runs = 0;
  };

  void add_findings(const Coordinates& at, const std::vector<Finding>& findings);

  const AuditPlan& plan_;
  AuditReport report_;
  std::vector<Recurring> findings_;
  std::set<std::string> used_entries_;
  std::size_t runs_ = 0;
};

}  // namespace syncscope::audit
