#pragma once

#include <map>
#include <string>

#include "core/sources/check/side.h"

namespace syncscope {

/// The reference's array for each of the candidate's that has one, by their indices.
using ArrayPairs = std::map<std::size_t, std::size_t>;

/// Those that start with the same values, as the arrays of two factory functions do.
ArrayPairs pair_by_values(const Side& ours, const Side& theirs);
/// For two functions of the same arguments. Empty unless both are.
ArrayPairs pair_arguments(const Side& ours, const Side& theirs);
/// A kernel's input buffers with a callable's arrays: by name, and the rest in order. The keys are
/// the kernel's. Throws `failed` if a buffer has none.
ArrayPairs pair_buffers(const Side& kernel, const Side& callable);

/// Sets the places of both, so that their outputs correspond one by one. Throws `wrong-result` if
/// they do not, or `failed` if one has none. `are_kernels`: a buffer with no pair is a workspace.
void match_outputs(Side& ours, Side& theirs, const ArrayPairs& pairs, bool are_kernels,
                   const std::string& reference);

}  // namespace syncscope
