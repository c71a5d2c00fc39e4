#pragma once

#include <sys/uio.h>

#include <span>

#include "app/audit/races/page_watch.h"

namespace syncscope::recorder {

/// A system call on a protected page fails with EFAULT, and raises no signal. This opens the
/// buffers of one for as long as it lasts, and notes them as accesses by the host.
class SystemCallBuffers {
 public:
  SystemCallBuffers(const void* data, std::size_t size, bool is_written, Caller caller);
  SystemCallBuffers(const iovec* pieces, std::size_t count, bool are_written, Caller caller);
  SystemCallBuffers(const SystemCallBuffers&) = delete;
  SystemCallBuffers& operator=(const SystemCallBuffers&) = delete;
  ~SystemCallBuffers();

 private:
  void open(std::span<const iovec> pieces, bool are_written, Caller caller);

  Opening opening_;
};

}  // namespace syncscope::recorder

// For the function that stands in for a system call.
#define SYNCSCOPE_READS(data, size) \
  const ::syncscope::recorder::SystemCallBuffers buffers(data, size, false, SYNCSCOPE_CALLER)
#define SYNCSCOPE_WRITES(data, size) \
  const ::syncscope::recorder::SystemCallBuffers buffers(data, size, true, SYNCSCOPE_CALLER)
