#pragma once

#include <string>

namespace syncscope {

/// A lock that the processes of all users share, and that ends with its process however that ends.
/// It does not wait.
class NamedLock {
 public:
  explicit NamedLock(const std::string& name);
  NamedLock(const NamedLock&) = delete;
  NamedLock& operator=(const NamedLock&) = delete;
  ~NamedLock();

  bool is_held_by_another() const { return is_held_by_another_; }

 private:
  int socket_;
  bool is_held_by_another_ = false;
};

}  // namespace syncscope
