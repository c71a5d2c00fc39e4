#pragma once

#include <sys/types.h>

namespace syncscope {

/// How our standard input stood, so that a program that shares it can be run more than once.
class InputMark {
 public:
  InputMark();

  /// Puts a file back where it stood.
  void rewind() const;

 private:
  off_t offset_ = -1;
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
