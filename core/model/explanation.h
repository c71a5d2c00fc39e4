#pragma once

#include <optional>
#include <vector>

#include "core/model/counters.h"
#include "core/model/point.h"

namespace syncscope {

inline constexpr const char* kNeedsLineInfo = "the code was compiled without -lineinfo";
inline constexpr const char* kCountersNotWanted = "they were not requested";

/// Work that can be counted at the instruction that does it. Warps often stall for it elsewhere.
enum class Excess { conflicts, sectors, idle_threads, local_memory, atomics };
template <>
inline constexpr std::array<std::string_view, 5> kNames<Excess>{
    "conflicts", "sectors", "idle_threads", "local_memory", "atomics"};

/// How often a warp was found at one line of source, and what is wasted there.
struct LineSamples {
  std::string file;  ///< Or the name of a routine of the compiler's, at line zero.
  int line = 0;
  double share = 0;  ///< Of all the launch's samples.
  /// The same, by stall reason, under NVIDIA's names: "long_scoreboard".
  std::map<std::string, double> stalls;
  std::map<std::string, double> excess;  ///< Its share of each Excess, by name.

  /// "main.cu:31"
  std::string place() const {
    return file.substr(file.rfind('/') + 1) + (line > 0 ? ":" + std::to_string(line) : "");
  }
  bool operator==(const LineSamples&) const = default;
};

/// The same for one instruction.
struct InstructionSamples {
  Size offset = 0;
  std::string sass;
  std::string ptx;   ///< What it was compiled from. Empty without line information, as the next is.
  std::string file;  ///< Of the line that its samples count for.
  int line = 0;
  double share = 0;
  std::string stall;  ///< The most frequent reason.
  bool operator==(const InstructionSamples&) const = default;
};

/// What experiments show of a launch, where there are no counters. Each is unset if it was not run.
struct ExperimentResults {
  std::optional<Duration> hot;
  std::optional<Duration> uncached;
  CacheMode uncached_by = CacheMode::cold;
  bool outgrows_cache = false;        ///< Its buffers are several times the cache.
  std::optional<Duration> on_half;    ///< With half of the SMs occupied.
  std::optional<Duration> half_full;  ///< With half of each SM's threads occupied.
  std::optional<double> blocks;       ///< Of its longest kernel.
  std::optional<double> waves;        ///< How many times those fill the GPU, at least.
  std::optional<double>
      memory_ceiling;  ///< What built-in kernels reach, in bytes and FLOPs a second.
  std::optional<double> fp32_ceiling;
  std::vector<std::string> untried;  ///< Why each of the others was not run.

  bool operator==(const ExperimentResults&) const = default;
};

/// What was measured to say why a case takes its time.
struct Explanation : Case {
  Duration time{};
  Work work;              ///< As it was declared.
  Duration empty_time{};  ///< Of a kernel that does nothing.
  int multiprocessors = 0;
  std::optional<double> fp32_peak;
  Bytes cache_size;
  CounterValues counters;
  std::string no_counters;         ///< Why there are none, and how to get them.
  std::vector<LineSamples> lines;  ///< The most samples first.
  std::string no_lines;            ///< Why there are none, if they were wanted.
  std::optional<ExperimentResults> probes;
  std::string failure;  ///< Why nothing could be measured.
  /// Of the kernel with the most samples, in order. A long one keeps only its hot stretches.
  std::vector<InstructionSamples> instructions;
  std::string no_instructions;            ///< Why there are none, if they were wanted.
  std::optional<double> resident_blocks;  ///< How many of its blocks the GPU holds at once.

  bool operator==(const Explanation&) const = default;
};

}  // namespace syncscope
