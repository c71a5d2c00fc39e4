#include "core/audit/accepted_places.h"

#include <algorithm>

#include "core/audit/libraries.h"
#include "core/audit/source_reading.h"
#include "core/model/names.h"

namespace syncscope::audit {

bool names_place(const std::string& entry, const std::string& place) {
  const std::string_view name = last_part(trimmed(entry));
  return name == place || name == place.substr(0, place.rfind(':'));
}

void accept_places(Analysis& analysis, const Trace& trace,
                   const std::vector<std::string>& ignored) {
  const auto is_accepted = [&](const std::string& place) {
    return has_ignore_comment(trace, place) ||
           std::ranges::any_of(ignored,
                               [&](const std::string& entry) { return names_place(entry, place); });
  };
  for (AuditedTimer& timer : analysis.report.timers) {
    if (timer.verdict != Soundness::sound && is_accepted(timer.place))
      timer.verdict = Soundness::ignored;
  }
  std::erase_if(analysis.findings, [&](const Finding& finding) {
    if (!finding.occurrence || !is_accepted(finding.occurrence->place)) return false;
    analysis.accepted.insert(finding.occurrence->place);
    return true;
  });
}

}  // namespace syncscope::audit
