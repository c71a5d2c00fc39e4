#pragma once

#include <optional>

#include "core/os/process.h"
#include "tests/support/scratch.h"

namespace syncscope {

/// OpenSSH's server on a free port of the loopback address, with keys made for it. A session has
/// the scratch folder's bin/ first on its PATH.
class SshServer {
 public:
  /// Why there can be none here; empty if there can.
  static std::string obstacle();

  /// Returns once it listens. Throws std::runtime_error.
  explicit SshServer(const Scratch& scratch);

  /// "ssh -F CONFIG node1". Every name that starts with "node" leads to this server.
  std::string launcher(const std::string& host = "node1") const;

 private:
  std::string client_config_;
  std::optional<Process> server_;
};

}  // namespace syncscope
