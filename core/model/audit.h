#pragma once

#include <string>
#include <vector>

#include "core/model/names.h"
#include "core/model/units.h"

namespace syncscope {

/// A program to run under audit.
struct AuditPlan {
  std::vector<std::string> command;
  std::string folder;  ///< Empty: the current one.

  bool operator==(const AuditPlan&) const = default;
};

enum class Soundness { sound, doubtful, wrong };
template <>
inline constexpr std::array<std::string_view, 3> kNames<Soundness>{"sound", "doubtful", "wrong"};

/// A pair of clock reads in the program, with GPU work in or around it. Times are medians.
struct AuditedTimer {
  std::string place;
  std::size_t count = 0;
  Duration read{};
  Duration truth{};
  Soundness verdict = Soundness::sound;
  std::string note;

  bool operator==(const AuditedTimer&) const = default;
};

struct KernelTally {
  std::string name;
  std::size_t count = 0;
  Duration total{};
  Duration median{};

  bool operator==(const KernelTally&) const = default;
};

struct AuditReport {
  std::string ending;   ///< "exited with status 0"
  int exit_status = 0;  ///< As a shell gives it: 128 more than a signal's number.
  std::string device;   ///< The name of the GPU that the program used; empty if none.
  std::vector<AuditedTimer> timers;
  std::vector<KernelTally> kernels;
  std::vector<std::string> notes;    ///< What the audit changed, and what it could not see.
  std::vector<std::string> sources;  ///< The paths of the program's own files that were on a stack.

  bool operator==(const AuditReport&) const = default;
};

/// Some of what an audited program wrote.
struct ProgramOutput {
  std::string text;
  bool is_error = false;  ///< It went to standard error.

  bool operator==(const ProgramOutput&) const = default;
};

}  // namespace syncscope
