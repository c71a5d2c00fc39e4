#pragma once

#include <gmock/gmock.h>

#include "core/model/names.h"
#include "core/os/files.h"
#include "tests/audit/marked_programs.h"
#include "tests/support/matchers.h"

// What a profile of programs/steps.py or steps.cu must say, whether it was recorded or runs now.
namespace syncscope::trace {

/// "steps.py:18" for the line that ends in a comment of that word.
inline std::string line_marked(const std::string& program, const std::string& word) {
  const std::string text = read_text_file(program_path(program));
  const std::size_t at = text.find((program.ends_with(".py") ? "  # " : "  // ") + word + "\n");
  return program + ":" + std::to_string(std::ranges::count(text.substr(0, at), '\n') + 1);
}

inline void expect_first_finding(const std::vector<Finding>& findings, const std::string& id,
                                 const std::string& location) {
  ASSERT_THAT(findings, Not(IsEmpty()));
  EXPECT_EQ(findings[0].id, id);
  EXPECT_EQ(findings[0].occurrence.value_or(Occurrence{}).location.text, location);
}

/// Each product has its module, its line and its shapes, in both passes and in every step.
inline void expect_named_products(const AuditReport& report) {
  const ProgramProfile& profile = report.profiles.at(0);
  EXPECT_EQ(profile.loops.at(0).all_steps, 24U);
  std::map<std::tuple<std::string, std::string, bool>, double> counts;
  for (const CallPath& path : profile.paths) {
    // cuBLAS may add a short kernel, which sums the parts of a product.
    if (path.inner_operator != "aten::mm" || path.time_in(0) < Duration{50}) continue;
    counts[{path.module, path.location.text, path.is_backward}] += path.count_in(0);
    EXPECT_THAT(path.shapes, HasSubstr("4096"));
    if (!path.is_backward) {
      EXPECT_THAT(path.ranges, Contains("forward"));
    }
  }
  const std::string up = line_marked("steps.py", "up");
  const std::string down = line_marked("steps.py", "down");
  // The first layer's input needs no gradient.
  const decltype(counts) expected{{{"0.up", up, false}, 1},     {{"0.up", up, true}, 1},
                                  {{"0.down", down, false}, 1}, {{"0.down", down, true}, 2},
                                  {{"1.up", up, false}, 1},     {{"1.up", up, true}, 2},
                                  {{"1.down", down, false}, 1}, {{"1.down", down, true}, 2}};
  EXPECT_EQ(counts, expected);
}

/// `profile` gives the report and the findings of steps.py in a mode.
inline void expect_steps_explained(const auto& profile) {
  const auto [plain, none] = profile("plain");
  expect_named_products(plain);
  for (const Finding& finding : none) {
    if (finding.id == "slow-loader" || finding.id == "host-work") {
      EXPECT_LT(finding.number("gain").value_or(0), 3000) << finding.id;
    }
  }
  expect_named_products(profile("graph").first);
  for (const auto& [mode, id] : {std::pair{"loader", "slow-loader"}, {"python", "host-work"}}) {
    const auto [report, findings] = profile(mode);
    expect_first_finding(findings, id, line_marked("steps.py", mode));
    const Duration real =
        report.profiles.at(0).loops.at(0).mean - plain.profiles.at(0).loops.at(0).mean;
    EXPECT_NEAR(findings.at(0).number("gain").value_or(0), real.count(), 0.15 * real.count())
        << mode;
  }
  const SlowStep slow = profile("stall").first.profiles.at(0).loops.at(0).slowest.at(0);
  EXPECT_EQ(std::tie(slow.number, slow.location.text),
            std::tuple(15U, line_marked("steps.py", "stall")));
}

}  // namespace syncscope::trace
