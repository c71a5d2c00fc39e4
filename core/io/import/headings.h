#pragma once

#include "core/model/words.h"

namespace syncscope {

/// What a column's heading says that it holds.
enum class Meaning {
  unknown,
  size,    ///< "n", "Size (MiB)"
  extent,  ///< Maybe the size: "seq_len", "M".
  tuning,  ///< "block", "tile"
  name,    ///< "kernel"
  timer,
  unit,
  time,
  extreme,  ///< "min", "max"
  spread,   ///< "std"
  rate,
  result,  ///< Measured, and no time: "error", "power".
  calls,   ///< "iterations"
  repeat,  ///< "run", "trial"
  index,
  moment,  ///< "date"
  note,
};

Meaning meaning_of(std::string_view heading);
bool means(std::string_view heading, std::same_as<Meaning> auto... any) {
  const Meaning meaning = meaning_of(heading);
  return ((meaning == any) || ...);
}

/// Whether it has a word of `list`, in which blanks part them.
bool has_word(std::string_view heading, std::string_view list);
/// Whether it has some of `wanted`, and nothing else but `allowed`.
bool is_made_of(std::string_view heading, std::string_view wanted, std::string_view allowed);
inline constexpr std::string_view kByteWords = "bytes kb kib mb mib gb gib";

/// What is left without its unit and the words for a time or a statistic: "add" for "add_max_ms".
std::vector<std::string> subject_in(std::string_view heading);
/// A heading less its unit: "Kernel time" for "Kernel time (msec)".
std::string without_unit(const std::string& heading);
/// The heading as the name of an axis: "seq_len" for "seq len", and "block" for "Threads".
std::string axis_name_for(const std::string& heading);

}  // namespace syncscope
