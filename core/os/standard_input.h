#pragma once

#include <sys/types.h>

#include <utility>

namespace syncscope {

/// How our standard input stood, so that a program that shares it can be run more than once.
class InputMark {
 public:
  InputMark();

  bool is_file() const { return offset_ >= 0; }
  /// Puts a file back where it stood.
  void rewind() const;
  /// Whether it is a pipe that may have been read since.
  bool is_spent() const;

 private:
  /// The bytes that wait in a pipe, and whether its writer has gone.
  static std::pair<int, bool> state_of_pipe();

  off_t offset_ = -1;
  bool is_pipe_ = false;
  std::pair<int, bool> pipe_;
};

/// Takes our standard input for itself. All other code, and any child, then reads an empty one.
class PrivateInput {
 public:
  PrivateInput();
  PrivateInput(const PrivateInput&) = delete;
  PrivateInput& operator=(const PrivateInput&) = delete;
  ~PrivateInput();

  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

}  // namespace syncscope
