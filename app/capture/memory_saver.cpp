#include "app/capture/memory_saver.h"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "app/capture/driver_check.h"
#include "core/model/format.h"
#include "core/os/parallel.h"
#include "core/os/process.h"

namespace syncscope::capture {
namespace {

/// Null for plain memory of this GPU. A replay would put any other kind there, and mistime it.
const char* foreign_kind_of(std::uint64_t address, int own_gpu) {
  static auto* const describe = SYNCSCOPE_DRIVER(cuPointerGetAttributes);
  unsigned type = 0;
  unsigned is_managed = 0;
  int gpu = -1;
  std::array asked{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  std::array<void*, 3> answers{&type, &is_managed, &gpu};
  if (describe(asked.size(), asked.data(), answers.data(), address) != CUDA_SUCCESS || type == 0)
    return "memory that is not mapped";
  if (is_managed != 0) return "managed memory";
  if (type == CU_MEMORYTYPE_HOST) return "host-mapped memory";
  return gpu != own_gpu ? "another GPU's memory" : nullptr;
}

Size chunks_in(Size bytes) { return (bytes + kCaptureChunk - 1) / kCaptureChunk; }

/// Its aligned words that lie between two addresses.
std::vector<std::uint64_t> words_between(std::string_view bytes, std::uint64_t address,
                                         std::uint64_t low, std::uint64_t high) {
  std::vector<std::uint64_t> words;
  std::uint64_t word = 0;
  for (Size at = -address % sizeof word; at + sizeof word <= bytes.size(); at += sizeof word) {
    std::memcpy(&word, &bytes[at], sizeof word);
    if (word - low <= high - low) words.push_back(word);
  }
  return words;
}

bool is_all_zeros(std::string_view bytes) {
  return bytes[0] == 0 && bytes.substr(1) == bytes.substr(0, bytes.size() - 1);
}

}  // namespace

Staging::Staging(CUcontext current, void (*on_new_thread)())
    : context(current),
      start_thread(on_new_thread),
      threads(std::min<std::size_t>(usable_cores(), kMostSideFiles)) {
  SYNCSCOPE_REQUIRE(cuMemHostAlloc, reinterpret_cast<void**>(&memory), threads * kCaptureChunk, 0);
}

MemorySaver::MemorySaver(MemoryMap map, const Staging& staging, CaptureWriter& file)
    : map_(std::move(map)), staging_(staging), file_(file) {
  SYNCSCOPE_REQUIRE(cuCtxGetDevice, &gpu_);
}

void MemorySaver::add_variable(const std::string& symbol, std::uint64_t address, Size size) {
  if (const char* const kind = foreign_kind_of(address, gpu_);
      kind && std::string_view(kind) == "managed memory")
    throw Refusal("its module has a __managed__ variable, which a capture cannot hold");
  regions_[address].saved = {address, size, symbol};
  map_.allocations[address] = {address, address + size};
}

bool MemorySaver::is_saved(std::uint64_t address) const {
  const auto after = regions_.upper_bound(address);
  return after != regions_.begin() &&
         address < std::prev(after)->first + std::prev(after)->second.saved.size;
}

bool MemorySaver::follow(std::uint64_t word) {
  if (is_saved(word)) return true;
  std::optional<Allocation> extent = map_.extent_around(word);
  // An end pointer lies just past its array.
  if (!extent && !is_saved(word - 1)) extent = map_.extent_around(word - 1);
  if (!extent) return true;
  if (const char* const kind = foreign_kind_of(extent->begin, gpu_)) {
    unsaved_.insert(kind);
    return false;
  }
  if (regions_.size() == kMostCapturedRegions)
    throw Refusal(
        fmt::format("it can reach more than {}", format_plural(regions_.size(), "allocation")));
  regions_[extent->begin].saved = {extent->begin, extent->end - extent->begin};
  return true;
}

void MemorySaver::for_each_chunk(const std::vector<Region*>& regions, const ChunkWork& work) const {
  static auto* const set_context = SYNCSCOPE_DRIVER(cuCtxSetCurrent);
  static auto* const download = SYNCSCOPE_DRIVER(cuMemcpyDtoH);
  std::vector<std::pair<Region*, Size>> chunks;
  Size total = 0;
  for (Region* const region : regions) {
    total += region->saved.size;
    for (Size i = 0; i < chunks_in(region->saved.size); ++i) chunks.emplace_back(region, i);
  }
  const std::size_t threads = std::min<Size>(staging_.threads, total / (2 * kCaptureChunk));
  parallel_for(chunks.size(), threads, [&](std::size_t i, std::size_t thread) {
    if (thread > 0) {
      staging_.start_thread();
      set_context(staging_.context);
    }
    const auto [region, index] = chunks[i];
    const Size size = std::min(kCaptureChunk, region->saved.size - index * kCaptureChunk);
    char* const bytes = staging_.memory + thread * kCaptureChunk;
    require_success(download(bytes, region->saved.address + index * kCaptureChunk, size),
                    "reading its memory");
    work(*region, index, {bytes, size}, thread);
  });
}

void MemorySaver::save_before() {
  if (regions_.empty()) return;
  const std::uint64_t low = map_.allocations.begin()->first;
  const std::uint64_t high = map_.allocations.rbegin()->second.end;
  std::mutex mutex;
  for (;;) {
    std::vector<Region*> fresh;
    for (auto& [address, region] : regions_) {
      if (!region.hashes.empty()) continue;
      region.hashes.resize(chunks_in(region.saved.size));
      fresh.push_back(&region);
    }
    if (fresh.empty()) return;
    for_each_chunk(fresh,
                   [&](Region& region, Size index, std::string_view bytes, std::size_t thread) {
                     region.hashes[index] = std::hash<std::string_view>()(bytes);
                     if (is_all_zeros(bytes)) return;
                     const StoredBytes stored = file_.store_aside(bytes, thread);
                     const std::vector<std::uint64_t> words =
                         words_between(bytes, region.saved.address, low, high);
                     const std::lock_guard lock(mutex);
                     region.saved.before.push_back({index, stored});
                     for (const std::uint64_t word : words) follow(word);
                   });
  }
}

std::vector<CapturedRegion> MemorySaver::save_after() {
  std::vector<Region*> all;
  for (auto& [address, region] : regions_) all.push_back(&region);
  std::mutex mutex;
  for_each_chunk(all, [&](Region& region, Size index, std::string_view bytes, std::size_t thread) {
    if (std::hash<std::string_view>()(bytes) == region.hashes[index]) return;
    const StoredBytes stored = file_.store_aside(bytes, thread);
    const std::lock_guard lock(mutex);
    region.saved.after.push_back({index, stored});
  });
  std::vector<CapturedRegion> saved;
  for (Region* const region : all) {
    std::ranges::sort(region->saved.before, {}, &CapturedChunk::index);
    std::ranges::sort(region->saved.after, {}, &CapturedChunk::index);
    saved.push_back(std::move(region->saved));
  }
  return saved;
}

}  // namespace syncscope::capture
