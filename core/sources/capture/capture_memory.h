#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/device/loaded_kernel.h"
#include "core/io/capture_file.h"
#include "core/sources/check/array_tools.h"

namespace syncscope {

/// A part of one of a capture's regions.
struct RegionPart {
  std::size_t region = 0;
  Size offset = 0;
  Size size = 0;
  Size end() const { return offset + size; }
};

/// Where each region of a capture lies. Kernels of two modules differ in their variables.
using RegionPlaces = std::vector<std::byte*>;

/// A word of the arguments that points into a capture's memory.
struct ArgumentPointer {
  std::size_t parameter = 0;
  Size offset = 0;  ///< In that parameter.
  RegionPart target;
};

/// Device memory as integers, for exact comparisons.
Array raw_array(std::byte* data, Size size);

/// A capture's memory on a device. Its old addresses cannot be had, so each word that pointed into
/// it is moved. Its calls throw PointError.
class CaptureMemory {
 public:
  /// `original` is the captured kernel, whose module has the variables. `staging` is pinned memory
  /// of kStaging bytes.
  CaptureMemory(Device& device, Stream& stream, const CaptureFile& file, LoadedKernel& original,
                Buffer& staging);
  static constexpr Bytes kStaging{32 * kCaptureChunk};

  /// Puts it all as it was before the launch.
  void load();
  /// Writes a region's changed chunks, as they were after the launch, to where `place_of` says.
  void load_outputs(const std::function<std::byte*(std::size_t region, Size offset)>& place_of);

  const RegionPlaces& places() const { return places_; }
  const std::vector<ArgumentPointer>& argument_pointers() const { return argument_pointers_; }
  /// The bytes of each parameter.
  std::vector<std::string> arguments(const RegionPlaces& places) const;
  /// A number in a struct, beside padding that holds half of an old address, reads as a pointer
  /// into the middle of an array. From now on such words stay as they are. False if there are none.
  bool leave_doubtful_words();
  /// The words in it that were moved, and what they point at.
  const std::vector<std::pair<RegionPart, RegionPart>>& pointers() const { return pointers_; }

  /// All but the variables, as one block.
  std::span<std::byte> block() const { return block_; }
  /// The zeros after each region, which show a write past its end.
  std::vector<RegionPart> guard_zones() const;
  std::uint64_t hash(ArrayTools& tools) const;

  /// Further copies of the block, one after another, each with pointers to itself. They start at
  /// `first_copy_in(*result)`.
  std::unique_ptr<Buffer> make_copies(Size count) const;
  static std::byte* first_copy_in(const Buffer& buffer);

 private:
  /// What an address of the program's points at. An end pointer gives an empty extent.
  std::optional<RegionPart> find(std::uint64_t address) const;
  void find_argument_pointers();

  struct Upload {
    std::size_t region = 0;
    const CapturedChunk* chunk = nullptr;
    std::byte* to = nullptr;
  };
  std::vector<std::pair<RegionPart, RegionPart>> upload(const std::vector<Upload>& chunks);
  std::vector<std::pair<RegionPart, RegionPart>> move_pointers(std::span<std::byte> bytes,
                                                               RegionPart from) const;

  Device& device_;
  Stream& stream_;
  const CaptureFile& file_;
  const std::vector<CapturedRegion>& regions_;
  Buffer& staging_;
  std::unique_ptr<Buffer> buffer_;
  std::span<std::byte> block_;
  RegionPlaces places_;
  std::string arguments_;
  std::vector<ArgumentPointer> argument_pointers_;
  std::vector<std::pair<RegionPart, RegionPart>> pointers_;
};

}  // namespace syncscope
