#include "core/os/standard_input.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace syncscope {

InputMark::InputMark() {
  struct stat input {};
  if (fstat(STDIN_FILENO, &input) != 0) return;
  if (S_ISREG(input.st_mode)) offset_ = lseek(STDIN_FILENO, 0, SEEK_CUR);
  is_pipe_ = S_ISFIFO(input.st_mode);
  if (is_pipe_) pipe_ = state_of_pipe();
}

void InputMark::rewind() const {
  if (is_file()) lseek(STDIN_FILENO, offset_, SEEK_SET);
}

bool InputMark::is_spent() const {
  // One that was nearly full may have been read and filled again.
  return is_pipe_ &&
         (state_of_pipe() != pipe_ || pipe_.first > fcntl(STDIN_FILENO, F_GETPIPE_SZ) / 2);
}

std::pair<int, bool> InputMark::state_of_pipe() {
  int waiting = 0;
  ioctl(STDIN_FILENO, FIONREAD, &waiting);
  pollfd watched{STDIN_FILENO, POLLIN, 0};
  poll(&watched, 1, 0);
  return {waiting, (watched.revents & POLLHUP) != 0};
}

PrivateInput::PrivateInput() : descriptor_(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)) {
  if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "standard input");
  const int empty = open("/dev/null", O_RDONLY | O_CLOEXEC);
  dup2(empty, STDIN_FILENO);
  close(empty);
}

PrivateInput::~PrivateInput() { close(descriptor_); }

}  // namespace syncscope
