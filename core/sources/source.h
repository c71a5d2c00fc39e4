#pragma once

#include "core/device/catalogue.h"
#include "core/model/order.h"

namespace syncscope {

class Interpreter;
class UserWorkload;
class Watchdog;

/// A workload that a plan names.
struct PlannedWorkload {
  std::shared_ptr<const Workload> workload;
  std::string sizes;                    ///< Empty: the plan's, or else the workload's own.
  std::shared_ptr<UserWorkload> users;  ///< The same, if it is a user's code.
};

/// What a source makes its workloads from.
struct SourceContext {
  const Order& order;
  const Space& space;
  const Catalogue& catalogue;
  const DeviceInfo& device;
  std::stop_token stop;
  Emit emit = [](const Record&) {};  ///< For progress. It may be called from any one thread.
  Interpreter* interpreter = nullptr;
  Watchdog* watchdog = nullptr;
};

/// Where work comes from. Timers, sampling and cache modes serve every source alike.
class Source : public Resource {
 public:
  virtual bool is_named_in(const Plan& plan) const = 0;
  /// Whether it runs users' code. That is slow to build and may crash or hang, so it is loaded and
  /// run only in a child process, under a watchdog.
  virtual bool runs_users_code() const { return false; }

  /// The command that serves a plan, if the child must be another program than ours. Throws
  /// InputError.
  virtual std::vector<std::string> child_command(const Plan& /*plan*/) const { return {}; }
  /// Those that a plan gets when it names none, if the usual ones do not suit its work.
  virtual std::vector<std::string> default_timers(const DeviceInfo& /*device*/) const { return {}; }
  /// Its workloads, in the plan's order. Throws InputError.
  virtual std::vector<PlannedWorkload> load(const SourceContext& context) const = 0;
  /// Emits what the plan's files hold, and runs nothing.
  virtual void list(const SourceContext& /*sourcing*/) const {}
  /// Makes an order whole for a machine that does not have our files. Throws InputError.
  virtual void pack(Order& /*order*/) const {}
  /// If the workload is one of its own, names it in `plan` as `whole` did.
  virtual void name_alone(const WorkloadInfo& workload, const Plan& whole, Plan& plan) const = 0;
};

/// The workloads of the backend's catalogue.
const Source& built_in_source();
/// The kernels of users' .cu files.
const Source& cuda_file_source();
/// Launches that a profile captured or a `main` makes, and kernels that run on their arguments.
const Source& capture_source();
/// Python functions that make a callable: those of a plan's .py files, or of the running program.
const Source& python_source();

/// Those that a plan names.
std::vector<const Source*> sources_of(const Plan& plan);
bool runs_users_code(const Plan& plan);

/// A plan that has one case of a run, and no settings.
Plan plan_of_case(const Run& run, const Case& one);

}  // namespace syncscope
