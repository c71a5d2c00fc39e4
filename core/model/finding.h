#pragma once

#include <optional>
#include <string>

#include "core/model/names.h"

namespace syncscope {

enum class Severity { note, warning };
template <>
inline constexpr std::array<std::string_view, 2> kNames<Severity>{"note", "warning"};

enum class Verdict { reproduced, not_reproduced, unsupported };
template <>
inline constexpr std::array<std::string_view, 3> kNames<Verdict>{"reproduced", "not-reproduced",
                                                                 "unsupported"};

struct Finding {
  std::string id;
  Severity severity = Severity::note;
  std::string title;
  std::string observation;  ///< What was seen, with its numbers.
  std::string cause;
  std::string remedy;
  std::optional<Verdict> verdict;  ///< An experiment's finding has one.

  bool operator==(const Finding&) const = default;
};

}  // namespace syncscope
