#pragma once

#include <gtest/gtest.h>

#include "core/audit/audit_analysis.h"
#include "tests/audit/scripted_program.h"

namespace syncscope::trace {

class AuditRules : public testing::Test {
 protected:
  Analysis analysis() const { return audit_trace({{program.process}}); }

  /// "1 wrong" for a timer that starts at line 1, and then the findings' ids.
  std::vector<std::string> outcome() const {
    const Analysis found = analysis();
    std::vector<std::string> lines;
    lines.reserve(found.report.timers.size() + found.findings.size());
    for (const AuditedTimer& timer : found.report.timers)
      lines.push_back(std::to_string(timer.location.line) + " " + name_of(timer.verdict));
    for (const Finding& finding : found.findings) lines.push_back(finding.id);
    return lines;
  }

  ScriptedProgram program;
};

}  // namespace syncscope::trace
