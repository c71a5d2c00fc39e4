#pragma once

#include <cstdint>

#include "app/audit/python_api.h"

// Which clock reads a script subtracts. Its values stay plain floats, integers and dates: it is the
// subtraction of those types that is followed. All of this needs the interpreter's lock.
namespace syncscope::recorder {

/// What a script's clock returned, in nanoseconds. Subtractions of its type are followed from now.
std::int64_t value_of_read(const PythonApi& api, PythonObject* result);

/// For a read that was recorded. See wire::Subtraction for the value.
void expect_subtraction_of(std::int64_t value);

/// From version 3.11, CPython soon replaces a subtraction of floats or integers with an instruction
/// that does not ask their type. This puts that off for one code object.
void keep_subtractions_generic(const PythonApi& api, PythonObject* code);

}  // namespace syncscope::recorder
