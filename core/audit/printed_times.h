#pragma once

#include "core/audit/printed_matches.h"

// What the report says of a program's printed times.
namespace syncscope::trace {

/// A wrong unit or a wrong count.
struct Misprint {
  enum class Kind { none, unit, count, doubtful_count };

  Kind kind = Kind::none;
  std::string note;
  double factor = 1;  ///< How much too small the unit makes it.
  double divisor = 1;
  double repeats = 1;
};

/// `all` are the matches of its timer. `has_one_kind` says that it holds launches of just one
/// kernel.
Misprint misprint_in(const PrintedMatch& match, std::span<const PrintedMatch* const> all,
                     bool has_one_kind);

/// `truths` has one for each of the match's uses.
PrintedTime printed_time(const PrintedNumbers& printed, const PrintedMatch& match,
                         std::span<const std::optional<Duration>> truths, const Misprint& misprint);
PrintedTime printed_time(const PrintedNumbers& printed, const UnmatchedNumbers& unmatched);

}  // namespace syncscope::trace
