#pragma once

#include <map>
#include <set>

#include "core/model/recording.h"

namespace syncscope {

/// Why a candidate cannot win, however fast it is.
enum class Disqualification {
  none,
  fails_elsewhere,
  changes_inputs,
  changes_settings,
  uses_thread,
  leaves_stream,
  unproven,  ///< Its reference cannot tell a right result from a wrong one.
};
template <>
inline constexpr std::array<std::string_view, 7> kNames<Disqualification>{
    "none",        "fails-elsewhere", "changes-inputs", "changes-settings",
    "uses-thread", "leaves-stream",   "unproven"};

/// What a candidate does in one case counts against it in all, but a lack of proof only there.
class Disqualifications {
 public:
  explicit Disqualifications(const Run& run);

  /// `candidate` has only the tuning axes of `one`.
  Disqualification of(const Case& candidate, const Case& one) const;

 private:
  std::map<Case, Disqualification> of_candidates_;
  std::set<Case> unproven_;
};

}  // namespace syncscope
