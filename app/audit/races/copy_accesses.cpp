#ifdef SYNCSCOPE_CUPTI_FOLDER

#include "app/audit/races/copy_accesses.h"

#include <algorithm>
#include <array>

#include "app/audit/call_arguments.h"
#include "app/audit/cupti_api.h"
#include "app/audit/races/memory_map.h"

namespace syncscope::recorder {
namespace {

/// For what was not allocated in sight: a __device__ variable, or the host's ordinary memory.
Block unknown_block_at(std::uint64_t address) {
  static auto* const describe =
      driver_function<decltype(cuPointerGetAttributes)>("cuPointerGetAttributes");
  std::array asked{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
  unsigned type = 0;
  unsigned is_managed = 0;
  std::array<void*, 2> answers{&type, &is_managed};
  if (describe) describe(2, asked.data(), answers.data(), address);
  using enum wire::MemoryKind;
  return {.memory = is_managed != 0                ? managed
                    : type == CU_MEMORYTYPE_DEVICE ? device
                    : type == CU_MEMORYTYPE_HOST   ? pinned
                                                   : pageable};
}

class AccessList {
 public:
  void add_rows(wire::Use use, std::uint64_t begin, std::uint64_t width, std::uint64_t rows = 1,
                std::uint64_t pitch = 0) {
    constexpr std::uint64_t kMostRows = 64;
    if (width == 0 || rows == 0) return;
    const std::optional<Block> known = block_at(begin);
    const Block block = known ? *known : unknown_block_at(begin);
    const std::uint64_t end = begin + (rows - 1) * pitch + width;
    if (rows == 1 || pitch == width) return list.push_back(block.access(use, begin, end));
    // What lies between the rows is not touched, so the later ones are only possible.
    for (std::uint64_t row = 0; row < std::min(rows, kMostRows); ++row)
      list.push_back(block.access(use, begin + row * pitch, begin + row * pitch + width));
    if (rows > kMostRows)
      list.push_back(block.access(wire::Use::possible, begin + kMostRows * pitch, end));
  }

  void add_copy(std::uint64_t to, std::uint64_t from, std::uint64_t bytes) {
    add_rows(wire::Use::write, to, bytes);
    add_rows(wire::Use::read, from, bytes);
  }

  /// An array has no addresses. `first_rows` and `heights` are of the slices.
  void add_slices(const auto& copy, std::size_t depth, std::array<std::size_t, 2> first_rows,
                  std::array<std::size_t, 2> heights) {
    const auto add = [&](wire::Use use, CUmemorytype type, const void* host, CUdeviceptr device,
                         std::size_t x, std::size_t y, std::size_t pitch, std::size_t height) {
      if (type == CU_MEMORYTYPE_ARRAY) return;
      const std::uint64_t begin =
          (type == CU_MEMORYTYPE_HOST ? reinterpret_cast<std::uint64_t>(host) : device) +
          y * pitch + x;
      const bool is_even = depth == 1 || height == copy.Height;
      add_rows(use, begin, copy.WidthInBytes, is_even ? copy.Height * depth : copy.Height, pitch);
      if (!is_even)
        add_rows(wire::Use::possible, begin, (depth - 1) * height * pitch + copy.Height * pitch);
    };
    add(wire::Use::write, copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstXInBytes,
        first_rows[0] + copy.dstY, copy.dstPitch, heights[0]);
    add(wire::Use::read, copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcXInBytes,
        first_rows[1] + copy.srcY, copy.srcPitch, heights[1]);
  }

  std::vector<wire::Access> list;
};

}  // namespace

std::vector<wire::Access> copy_accesses(Extent extent, std::size_t element, const void* arguments) {
  const auto word = [&](std::size_t index) { return argument(arguments, index); };
  const auto table = [&](std::size_t index) { return argument<const void*>(arguments, index); };
  AccessList accesses;
  switch (extent) {
    case Extent::linear:
      accesses.add_copy(word(0), word(1), word(2));
      break;
    case Extent::peer:
      accesses.add_copy(word(0), word(2), word(4));
      break;
    case Extent::plane:
      accesses.add_slices(result_in<CUDA_MEMCPY2D>(arguments, 0), 1, {}, {});
      break;
    case Extent::volume: {
      const auto copy = result_in<CUDA_MEMCPY3D>(arguments, 0);
      if (copy.Depth > 0)
        accesses.add_slices(copy, copy.Depth,
                            {copy.dstZ * copy.dstHeight, copy.srcZ * copy.srcHeight},
                            {copy.dstHeight, copy.srcHeight});
      break;
    }
    case Extent::batch:
      for (std::size_t i = 0; i < word(3); ++i)
        accesses.add_copy(argument(table(0), i), argument(table(1), i), argument(table(2), i));
      break;
    case Extent::fill:
      accesses.add_rows(wire::Use::write, word(0), word(2) * element);
      break;
    case Extent::fill_rows:
      accesses.add_rows(wire::Use::write, word(0), word(3) * element, word(4), word(1));
      break;
  }
  return std::move(accesses.list);
}

bool is_batch_read_late(const void* arguments) {
  // CUmemcpyAttributes starts with the order of access. It is not in the headers before CUDA 12.8.
  constexpr std::size_t kWordsOfAttributes = 3;
  constexpr int kDuringCall = 2;
  for (std::size_t i = 0; i < argument(arguments, 6); ++i) {
    if (argument<int>(argument<const void*>(arguments, 4), i * kWordsOfAttributes) == kDuringCall)
      return false;
  }
  return true;
}

}  // namespace syncscope::recorder

#endif
