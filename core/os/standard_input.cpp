#include "core/os/standard_input.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace syncscope {

InputMark::InputMark() {
  struct stat input {};
  if (fstat(STDIN_FILENO, &input) != 0) return;
  if (S_ISREG(input.st_mode)) offset_ = lseek(STDIN_FILENO, 0, SEEK_CUR);
}

void InputMark::rewind() const {
  if (offset_ >= 0) lseek(STDIN_FILENO, offset_, SEEK_SET);
}

PrivateInput::PrivateInput() : descriptor_(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)) {
  if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "standard input");
  const int empty = open("/dev/null", O_RDONLY | O_CLOEXEC);
  dup2(empty, STDIN_FILENO);
  close(empty);
}

PrivateInput::~PrivateInput() { close(descriptor_); }

}  // namespace syncscope
