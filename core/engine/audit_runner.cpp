#include "core/engine/audit_runner.h"

#include "core/engine/process.h"
#include "core/model/errors.h"

namespace syncscope {

void run_audit(const Order& order, const std::stop_token& stop, const Emit& emit) {
  Process program(order.plan.audit.command,
                  {.folder = order.plan.audit.folder, .attachment = order.attachment});
  program.close_input();
  std::string output;
  while (!program.has_ended() && !stop.stop_requested())
    program.exchange(output, std::chrono::milliseconds(10));
  emit(ProgramOutput{output});
  emit(AuditReport{program.finish(), program.exit_status()});
  throw_if_stopped(stop);
}

}  // namespace syncscope
