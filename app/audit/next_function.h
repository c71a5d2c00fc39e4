#pragma once

#include <dlfcn.h>

/// The definition of a C function that ours hides. It is looked up when first needed.
#define SYNCSCOPE_NEXT(ours, name)                                                        \
  ([] {                                                                                   \
    static constinit void* found = nullptr;                                               \
    void* next = __atomic_load_n(&found, __ATOMIC_RELAXED);                               \
    if (!next) __atomic_store_n(&found, next = dlsym(RTLD_NEXT, name), __ATOMIC_RELAXED); \
    return reinterpret_cast<decltype(&(ours))>(next);                                     \
  }())

/// Stands in for a C function, which it calls after `note`.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and two lists.
#define SYNCSCOPE_NOTE(note, Result, name, parameters, arguments) \
  extern "C" Result audited_##name parameters __asm__(#name);     \
  extern "C" Result audited_##name parameters {                   \
    note;                                                         \
    return SYNCSCOPE_NEXT(audited_##name, #name) arguments;       \
  }
// NOLINTEND(bugprone-macro-parentheses)
