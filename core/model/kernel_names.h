#pragma once

#include <cstddef>
#include <map>
#include <string>

namespace syncscope {

/// About as much of a kernel's name as a report shows.
inline constexpr std::size_t kShownNameLength = 56;

/// A framework's kernels are instances of a few templates. Where the arguments are too long to
/// show, this keeps the one that says what the kernel does: "reduce_kernel<sum_functor…>".
std::string telling_name(const std::string& full_name);

/// Takes kernels' short names by their full ones. Those that would look alike get the words in
/// which their full names differ: "scale [float]" and "scale [__half]".
std::map<std::string, std::string> distinct_kernel_names(std::map<std::string, std::string> names);

/// The reverse, for a stored name: "scale" for "scale [float]", and for version 0.1's "scale #2".
std::string without_distinction(const std::string& name);

/// Whether a user's pattern is part of the name, in any letter case. * and ? are wildcards.
bool kernel_matches(const std::string& pattern, const std::string& name);

/// Whether a user's name, with or without its namespace and its template arguments, is this
/// kernel's.
bool is_kernel_named(std::string_view name, const std::string& full_name);

/// What a kernel does for the operator that launched it. Where one template serves several
/// operators, its name says nothing, and its type of element stands in its place: "mul · bf16".
std::string kernel_title(const std::string& name, const std::string& full_name,
                         std::string_view operation, bool serves_several);

/// Whether a kernel waits for other processes or GPUs.
bool is_collective(std::string_view full_name);

/// Cut to about kShownNameLength, keeping what tells it from the kernels that look alike.
std::string abridged(std::string name);

}  // namespace syncscope
