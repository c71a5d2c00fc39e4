#pragma once

#include <optional>
#include <string>

#include "core/model/case.h"
#include "core/model/location.h"
#include "core/model/names.h"
#include "core/model/units.h"

namespace syncscope {

enum class Severity { note, warning };
template <>
inline constexpr std::array<std::string_view, 2> kNames<Severity>{"note", "warning"};

enum class Verdict { reproduced, not_reproduced, unsupported };
template <>
inline constexpr std::array<std::string_view, 3> kNames<Verdict>{"reproduced", "not-reproduced",
                                                                 "unsupported"};

/// A line of code that mends a fault, and the place that it goes before.
struct Addition {
  Location place;
  std::string line;

  bool operator==(const Addition&) const = default;
};

/// Where in an audited program a fault lies, and what it does to the time there.
struct Occurrence {
  Location place;
  std::size_t count = 0;
  std::optional<Duration> read;
  std::optional<Duration> truth;
  std::optional<Addition> addition;

  bool operator==(const Occurrence&) const = default;
};

// The findings that say why an audit or a profile did not cover the whole of its program.
inline constexpr const char* kProgramFailed = "program-failed";
inline constexpr const char* kNotRecorded = "not-recorded";

struct Finding {
  std::string id;
  Severity severity = Severity::note;
  std::string title;
  std::string observation;  ///< What was seen, with its numbers.
  std::string cause;
  std::string remedy;
  std::optional<Verdict> verdict;  ///< An experiment's finding has one.
  std::optional<Occurrence> occurrence;
  std::string subject;  ///< The workload or the configuration that it is about, if it is one.
  std::vector<Finding> parts;   ///< For one that covers several subjects: what was found of each.
  std::optional<Case> seen_in;  ///< The case whose figures it quotes.

  bool is_shortfall() const { return id == kProgramFailed || id == kNotRecorded; }
  /// A warning of what was found, and not of what was missed.
  bool is_fault() const { return severity == Severity::warning && !is_shortfall(); }
  bool operator==(const Finding&) const = default;
};

}  // namespace syncscope
