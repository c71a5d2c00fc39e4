#pragma once

#include <cstdint>

#include "app/audit/python_sites.h"

namespace syncscope::recorder {

/// What PyTorch is running on this thread.
struct RunningOperator {
  ScriptPlace place;  ///< In a backward pass, that of the forward operator.
  std::uint32_t outer = 0;
  std::uint32_t inner = 0;  ///< Zero outside any operator.
  std::uint32_t shapes = 0;
  bool is_backward = false;
  /// False if it may have begun before operators were followed, or its forward operator did.
  bool is_complete = true;
};

/// Turns PyTorch's callbacks for operators on or off, if the process has loaded PyTorch. The ranges
/// of record_function are recorded from the first call on. Calls must not overlap.
void follow_operators(bool follows);

/// Needs an Entry.
RunningOperator running_operator();

// These take no lock, and give zero if there is none.
/// The site of this thread's innermost operator.
std::uint32_t open_operator_site();
/// That of the outermost operator which any thread began last, while it runs.
std::uint32_t latest_operator_site();

/// Whether this thread has run a backward pass, where its own stack says nothing.
bool runs_backward_passes();

}  // namespace syncscope::recorder
