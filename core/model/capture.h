#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/location.h"
#include "core/model/units.h"

// The index of a captured launch's file. docs/formats.md describes the file.
namespace syncscope {

/// Of one launch's data, before compression. Chunks of zeros do not count.
inline constexpr Bytes kLargestCapture{4 * kGi};
/// Memory is saved, compared and compressed in chunks of this size.
inline constexpr Size kCaptureChunk = kMi;
inline constexpr std::size_t kMostCapturedRegions = 4096;
inline constexpr std::size_t kMostSideFiles = 16;

/// A zstd frame in the file, or plain bytes in a side file.
struct StoredBytes {
  Size offset = 0;
  Size length = 0;
  Size size = 0;  ///< Once it is decompressed.
  Size side = 0;  ///< From 1. Only a capture in its temporary folder has side files.
};

struct CapturedChunk {
  Size index = 0;
  StoredBytes bytes;
};

/// An allocation, a tensor in a framework's pool, or a variable of the kernel's module.
struct CapturedRegion {
  std::uint64_t address = 0;  ///< In the program.
  Size size = 0;
  std::string variable;               ///< Its symbol, if it is one.
  std::vector<CapturedChunk> before;  ///< Those that were not all zeros.
  std::vector<CapturedChunk> after;   ///< Those that the launch changed.
};

/// Where a parameter lies in the block of arguments.
struct CapturedParameter {
  Size offset = 0;
  Size size = 0;
};

struct CapturedLaunch {
  std::string symbol;
  std::vector<Size> grid{1, 1, 1};
  std::vector<Size> block{1, 1, 1};
  std::vector<Size> cluster{1, 1, 1};
  Bytes shared;  ///< Dynamic shared memory.
  bool is_cooperative = false;
  int carveout = -1;  ///< The share of L1 that it prefers as shared memory, in percent.

  StoredBytes cubin;
  StoredBytes arguments;
  std::vector<CapturedParameter> parameters;
  std::vector<CapturedRegion> regions;  ///< By address.
  std::string unsaved;  ///< What it may use that a capture cannot hold, such as "a texture".

  std::string device;        ///< The GPU's name.
  std::string architecture;  ///< "sm_90"
  std::string gpu;           ///< Its PCI address.
  Size launch = 0;           ///< Which of its kernel's it was, from 1.
  Location location;         ///< Of the call that launched it.
  std::optional<Duration> in_program;

  /// Why it could not be captured. Such a file has no data, and never leaves its temporary folder.
  std::string refusal;
};

}  // namespace syncscope
