#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/sources/capture/capture_memory.h"
#include "core/sources/check/watched_arrays.h"

namespace syncscope {

/// A capture's memory from one pointer to the next, since a program may keep many arrays in one
/// allocation.
struct CapturedArray {
  RegionPart extent;
  std::optional<std::size_t> parameter;  ///< The one that points at it, or that holds that pointer.
  std::optional<Size> member;            ///< The pointer's offset in a struct.
  std::optional<Scalar> scalar;          ///< None if it is compared as raw bytes.
  bool is_const = false;
  bool holds_pointers = false;
  ArrayUse use = ArrayUse::read;

  /// `names` are the parameters', where they are known.
  std::string name(const CapturedLaunch& launch, const std::vector<std::string>& names) const;
  Array at(const RegionPlaces& places) const;
};

/// With the types that the kernel's signature gives them. A long tail of zeros is left out.
std::vector<CapturedArray> arrays_of(const CaptureFile& file, const CaptureMemory& memory);

/// The stretches of chunks that the launch changed.
std::vector<RegionPart> changed_extents(const CapturedLaunch& launch);

/// None if they are apart.
std::optional<RegionPart> overlap_of(const RegionPart& a, const RegionPart& b);

}  // namespace syncscope
