#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "core/model/case.h"
#include "core/model/fact.h"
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

/// A line of code that fixes a fault, and the location that it goes before.
struct Addition {
  Location location;
  std::string line;

  bool operator==(const Addition&) const = default;
};

/// Where in an audited program a fault lies, and what it does to the time there.
struct Occurrence {
  Location location;
  std::size_t count = 0;
  std::optional<Duration> read;
  std::optional<Duration> truth;
  std::optional<Addition> addition;
  Location other_location;  ///< Of a race's earlier access.

  bool operator==(const Occurrence&) const = default;
};

// The findings that say why an audit or a profile did not cover the whole of its program.
inline constexpr const char* kProgramFailed = "program-failed";
inline constexpr const char* kNotRecorded = "not-recorded";

/// A row of the table of findings in core/findings, which holds all their texts. In a text:
///
///     {time}                    is the fact of that name, as in "3.8 µs"
///     {count|launch|launches}   is "1 launch" or "3 launches"
///     {?count|has|have}         is the word alone
///     [[ a clause ]]            is left out if a fact that it uses is missing; clauses can nest
///     {?cold} and {!cold}       show nothing, and keep their clause only with or without that fact
struct FindingKind {
  std::string_view id;       ///< Documented, and shared by the kind's variants.
  std::string_view variant;  ///< Tells apart the kinds of one id.
  Severity severity = Severity::note;
  bool comes_first = false;  ///< A wrong result, which a report states before anything else.
  std::string_view title;
  std::string_view group_title;  ///< For several subjects at once, where the title names one.
  std::string_view observation;  ///< What was seen, with its numbers.
  std::string_view cause;
  std::string_view remedy;
};

/// A kind with its facts and its location. make_finding fills in the texts, which are stored with
/// it and are only ever shown: logic reads the kind and the facts.
struct Finding {
  std::string id;
  Severity severity = Severity::note;
  std::string title;
  std::string observation;
  std::string cause;
  std::string remedy;
  std::optional<Verdict> verdict;  ///< An experiment's finding has one.
  std::optional<Occurrence> occurrence;
  std::string subject;  ///< The workload or the configuration that it is about, if it is one.
  std::vector<Finding> parts;   ///< For one that covers several subjects: the finding of each.
  std::optional<Case> seen_in;  ///< The case whose numbers it quotes.
  std::string variant;
  std::string group_title;
  bool comes_first = false;
  Facts facts;              ///< Version 0.1 stored none.
  bool is_derived = false;  ///< conclude() made it from the run, and can make it again.

  bool is(const FindingKind& kind) const { return id == kind.id && variant == kind.variant; }
  /// Null if it has none of that name.
  const Fact* fact(std::string_view name) const {
    const auto found = std::ranges::find(facts, name, &Fact::name);
    return found != facts.end() ? &*found : nullptr;
  }
  std::optional<double> number(std::string_view name) const {
    return fact(name) ? fact(name)->value : std::nullopt;
  }
  bool is_shortfall() const { return id == kProgramFailed || id == kNotRecorded; }
  /// It says what a profiled program would gain, and stands in the order of that.
  bool is_ranked() const { return fact("gain") && fact("spent"); }
  /// A warning of what was found, and not of what was missed.
  bool is_problem() const { return severity == Severity::warning && !is_shortfall(); }
  bool operator==(const Finding&) const = default;
};

}  // namespace syncscope
