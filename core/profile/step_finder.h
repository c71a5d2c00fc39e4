#pragma once

#include "core/profile/step_markers.h"

namespace syncscope::trace {

struct FoundStep : CallSpan {
  bool is_long = false;   ///< It has so many more launches than the others that it may hold a loop.
  bool is_short = false;  ///< The loop ended inside it.
};

struct FoundLoop {
  std::size_t id = 0;        ///< From 0, and the same in each part of a process.
  std::string range;         ///< If the program marks the steps itself.
  bool is_marked = false;    ///< By that range, or by an optimizer's.
  bool has_kernels = false;  ///< One that only copies is most often loading a model.
  std::vector<FoundStep> steps;
};

/// Finds a process's loops: by the ranges that mark its steps, or else by whatever happens once in
/// each stretch of about equally many launches.
class StepFinder {
 public:
  std::vector<FoundLoop> find(const ProcessTrace& process, const CallSequence& sequence,
                              HostPlaces& places);

  /// What a later part needs to find a loop again.
  struct Known {
    std::uint32_t symbol = 0;
    std::size_t turns = 1;  ///< Of its marker in a step.
    std::string range;
    bool is_marked = false;
  };

 private:
  StepSymbols symbols_;
  std::vector<Known> known_;
};

}  // namespace syncscope::trace
