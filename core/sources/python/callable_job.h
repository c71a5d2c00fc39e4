#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/device/interpreter.h"
#include "core/sources/check/user_workload.h"

namespace syncscope {

/// A callable, with what restores the arrays that it changes.
struct WatchedCallable {
  /// Before its first call. See WatchedArrays for `known`.
  WatchedCallable(std::unique_ptr<Callable> made, const Site& site, const ArrayUses* known);

  std::unique_ptr<Callable> code;
  ArrayTools tools;
  std::optional<WatchedArrays> arrays;  ///< None if it is known to change nothing.
};

/// What a callable's first calls showed.
struct CallableProfile {
  TrialResult seen;
  LaunchTraits traits;
  ArrayUses uses;
};

/// A job of callables that are warmed up, and that are called in rotation.
std::unique_ptr<UserJob> make_callable_job(std::vector<std::unique_ptr<WatchedCallable>> callables,
                                           Device& device, const CallableProfile& profile,
                                           std::string name, bool has_reference);

}  // namespace syncscope
