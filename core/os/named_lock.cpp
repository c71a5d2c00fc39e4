#include "core/os/named_lock.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>

namespace syncscope {

// An abstract socket's name, unlike a file, has no owner and leaves nothing behind.
NamedLock::NamedLock(const std::string& name)
    : socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_un address{AF_UNIX, {}};
  name.copy(&address.sun_path[1], sizeof address.sun_path - 1);
  is_held_by_another_ =
      bind(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
      errno == EADDRINUSE;
}

NamedLock::~NamedLock() { close(socket_); }

}  // namespace syncscope
