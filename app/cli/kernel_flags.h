#pragma once

#include <CLI/App.hpp>

#include <string>
#include <vector>

#include "core/model/user_kernel.h"

namespace syncscope {

/// The flags that say how to compile and launch the kernels of .cu files.
class KernelFlags {
 public:
  void add_compiling(CLI::App& command);
  void add_launching(CLI::App& command);

  /// Each named kernel of each file. Throws InputError, also for flags with no file to apply to.
  std::vector<KernelChoice> choices(const std::vector<std::string>& files) const;

 private:
  KernelChoice common_choice() const;
  void set_reference(std::vector<KernelChoice>& choices) const;

  std::vector<KernelChoice> captured_choices(const std::vector<std::string>& files) const;
  std::vector<KernelChoice> made_up_choices(const std::vector<std::string>& files) const;

  KernelChoice given_;
  std::vector<std::string> names_;
  std::vector<std::string> calls_;
  std::vector<std::string> arguments_;
  std::vector<std::string> flags_;
  std::string reference_;
  std::string main_arguments_;
  bool from_main_ = false;
};

}  // namespace syncscope
