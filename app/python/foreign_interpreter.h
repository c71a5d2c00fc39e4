#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/python/syncscope.h"
#include "core/device/interpreter.h"
#include "core/io/json.h"

namespace syncscope {

/// An interpreter behind the C interface. A question is an object whose "ask" is one of these:
///   parameters {function, inputs} → {parameters: [{name, default}]}
///   make {function, inputs, arguments, seed, may_compile, device} → {callable, arrays}
///   progress {text}, and failure.
/// A function is {file, name, root}. These are about one {callable}, and follow Callable:
///   placement → {stream, gpu}
///   run {seed} → {threads, bytes}
///   open {index} → an array, commit {index}, and drop_gradients → {dropped}
///   results → {arrays}, and poison {free} → {unwritten}
///   in_double {seed} → {arrays, results, asserts}
///   settings → {changed}, and release.
/// An array is {name, type, shape, address, on_gpu, is_argument, is_converted}. Any answer may be
/// {error, status} instead, with the status that a point is to get.
class ForeignInterpreter : public Interpreter {
 public:
  explicit ForeignInterpreter(const syncscope_host& host) : host_(host) {}

  std::vector<KernelParameter> parameters_of(const Factory& factory) override;
  std::unique_ptr<Callable> make(const Factory& factory, const MakeRequest& request) override;

  /// Throws PointError. A kernel's error shows as a Python exception, and only the `device` knows
  /// whether it is sticky.
  Json ask(const Json& question, Device* device = nullptr) const;
  const syncscope_host& host() const { return host_; }

 private:
  syncscope_host host_;
};

Json value_to_json(const Value& value);

}  // namespace syncscope
