#include "tests/support/ssh_server.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>

namespace syncscope {
namespace {

constexpr const char* kSshd = "/usr/sbin/sshd";

int free_loopback_port() {
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* const any = reinterpret_cast<sockaddr*>(&address);
  const bool found = bind(probe, any, size) == 0 && getsockname(probe, any, &size) == 0;
  close(probe);
  if (!found) throw std::runtime_error("the loopback address has no free port");
  return ntohs(address.sin_port);
}

}  // namespace

std::string SshServer::obstacle() {
  return access(kSshd, X_OK) == 0 ? "" : "openssh-server is not installed";
}

SshServer::SshServer(const Scratch& scratch) {
  // Run by root, it needs the empty folder that its service would make.
  const Printed keys = scratch.shell(
      "[ $EUID != 0 ] || mkdir -p /run/sshd; for key in host user; do ssh-keygen -q -t ed25519 -N "
      "'' -f $key; done; "
      "echo \"test $(cat host.pub)\" > known_hosts");
  if (keys.status != 0) throw std::runtime_error(keys.err);
  const int port = free_loopback_port();
  const std::string here = scratch.path();
  const char* const path = std::getenv("PATH");
  scratch.write("banner", "Authorised users only\n");
  client_config_ = scratch.write("ssh_config", fmt::format(R"(Host node*
HostName 127.0.0.1
Port {1}
HostKeyAlias test
UserKnownHostsFile {0}/known_hosts
IdentityFile {0}/user
IdentitiesOnly yes
IdentityAgent none
BatchMode yes
)",
                                                           here, port));
  const std::string config =
      scratch.write("sshd_config", fmt::format(R"(ListenAddress 127.0.0.1:{1}
HostKey {0}/host
AuthorizedKeysFile {0}/user.pub
AuthenticationMethods publickey
Banner {0}/banner
PidFile none
StrictModes no
UsePAM no
SetEnv "PATH={0}/bin:{2}" HOME={0} XDG_CACHE_HOME={0}/cache
)",
                                               here, port, path ? path : "/usr/bin:/bin"));
  Process& server = server_.emplace(std::vector<std::string>{kSshd, "-D", "-e", "-f", config});
  for (std::string unused; server.errors().find("Server listening") == std::string::npos;) {
    server.exchange(unused, std::chrono::milliseconds(10));
    if (server.has_ended())
      throw std::runtime_error("sshd " + server.finish() + ": " + server.errors());
  }
}

std::string SshServer::launcher(const std::string& host) const {
  return fmt::format("ssh -F {} {}", client_config_, host);
}

}  // namespace syncscope
