#pragma once

#include <atomic>
#include <cstdint>

namespace syncscope::recorder {

/// The program, or a library that it has loaded.
struct Module {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  std::uintptr_t bias = 0;
  std::uint32_t name = 0;
  bool is_driver = false;
  std::atomic<bool> is_muted = false;  ///< Its clock reads are not worth recording.
  std::atomic<std::uint32_t> generation = 0;
};

/// Names it in the trace when first asked. Null for generated code. Needs an Entry.
Module* module_at(std::uintptr_t address);

/// Stops recording the reads of the module that holds `address`, in forked children too.
void mute_module_at(std::uintptr_t address);

}  // namespace syncscope::recorder
