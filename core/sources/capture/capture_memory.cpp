#include "core/sources/capture/capture_memory.h"

#include <bit>
#include <cstring>

#include "core/os/parallel.h"
#include "core/os/process.h"
#include "core/sources/users_source.h"

namespace syncscope {
namespace {

/// Each region keeps its address modulo this, and so its alignment.
constexpr Size kKeptAlignment = 1024;
constexpr Size kWordSize = sizeof(std::uint64_t);

/// Neighbours stay neighbours, since an end pointer of one is a pointer to the other.
Size guard_after(const std::vector<CapturedRegion>& regions, std::size_t i) {
  const bool is_joined = i + 1 < regions.size() && regions[i + 1].variable.empty() &&
                         regions[i + 1].address == regions[i].address + regions[i].size;
  return is_joined ? 0 : std::clamp<Size>(regions[i].size, 256, 64 * kKi);
}

/// The offset of each region in the block, and last the block's size.
std::vector<Size> layout_of(const std::vector<CapturedRegion>& regions) {
  std::vector<Size> offsets;
  Size end = 0;
  for (std::size_t i = 0; i < regions.size(); ++i) {
    offsets.push_back(end + (regions[i].address - end) % kKeptAlignment);
    if (regions[i].variable.empty())
      end = offsets.back() + regions[i].size + guard_after(regions, i);
  }
  offsets.push_back(end + -end % kKeptAlignment);
  return offsets;
}

}  // namespace

Array raw_array(std::byte* data, Size size) {
  const Size misfit = std::bit_cast<std::uintptr_t>(data) | size;
  const Scalar scalar = misfit % 4 == 0 ? Scalar::u32 : Scalar::u8;
  return {.view = {scalar, data, size / size_of(scalar)}, .is_on_device = true, .is_fixed = true};
}

std::byte* CaptureMemory::first_copy_in(const Buffer& buffer) {
  return buffer.data() + -std::bit_cast<std::uintptr_t>(buffer.data()) % kKeptAlignment;
}

CaptureMemory::CaptureMemory(Device& device, Stream& stream, const CaptureFile& file,
                             LoadedKernel& original, Buffer& staging)
    : device_(device),
      stream_(stream),
      file_(file),
      regions_(file.launch().regions),
      staging_(staging) {
  const std::vector<Size> offsets = layout_of(regions_);
  buffer_ = device.allocate(MemoryKind::device, {offsets.back() + kKeptAlignment});
  block_ = {first_copy_in(*buffer_), offsets.back()};
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    const std::string& variable = regions_[i].variable;
    places_.push_back(variable.empty() ? block_.data() + offsets[i]
                                       : original.address_of(variable));
  }
  find_argument_pointers();
}

std::optional<RegionPart> CaptureMemory::find(std::uint64_t address) const {
  const auto after = std::ranges::upper_bound(regions_, address, {}, &CapturedRegion::address);
  if (after == regions_.begin()) return std::nullopt;
  const CapturedRegion& region = *std::prev(after);
  const Size offset = address - region.address;
  if (offset > region.size) return std::nullopt;
  return RegionPart{static_cast<std::size_t>(&region - regions_.data()), offset,
                    region.size - offset};
}

std::vector<std::pair<RegionPart, RegionPart>> CaptureMemory::move_pointers(
    std::span<std::byte> bytes, RegionPart from) const {
  std::vector<std::pair<RegionPart, RegionPart>> moved;
  const std::uint64_t low = regions_.front().address;
  const std::uint64_t span = regions_.back().address + regions_.back().size - low;
  const std::uint64_t address = regions_[from.region].address + from.offset;
  for (Size at = -address % kWordSize; at + kWordSize <= bytes.size(); at += kWordSize) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], kWordSize);
    if (word - low > span) continue;
    const std::optional<RegionPart> target = find(word);
    if (!target) continue;
    const std::byte* const now = places_[target->region] + target->offset;
    std::memcpy(&bytes[at], &now, kWordSize);
    moved.emplace_back(RegionPart{from.region, from.offset + at, kWordSize}, *target);
  }
  return moved;
}

void CaptureMemory::find_argument_pointers() try {
  const CapturedLaunch& launch = file_.launch();
  arguments_ = file_.read(launch.arguments);
  for (std::size_t i = 0; i < launch.parameters.size(); ++i) {
    const auto [offset, size] = launch.parameters[i];
    for (Size at = -offset % kWordSize; at + kWordSize <= size; at += kWordSize) {
      std::uint64_t word = 0;
      std::memcpy(&word, &arguments_[offset + at], kWordSize);
      if (const std::optional<RegionPart> target = find(word))
        argument_pointers_.push_back({i, at, *target});
    }
  }
} catch (const InputError& error) {
  throw as_point_failure(error);
}

bool CaptureMemory::leave_doubtful_words() {
  constexpr Size kUsualAlignment = 256;
  return std::erase_if(argument_pointers_, [&](const ArgumentPointer& pointer) {
           return file_.launch().parameters[pointer.parameter].size > kWordSize &&
                  pointer.target.offset % kUsualAlignment != 0 && pointer.target.size > 0;
         }) > 0;
}

std::vector<std::string> CaptureMemory::arguments(const RegionPlaces& places) const {
  std::vector<std::string> values;
  for (const auto [offset, size] : file_.launch().parameters)
    values.push_back(arguments_.substr(offset, size));
  for (const auto& [parameter, offset, target] : argument_pointers_) {
    const std::byte* const now = places[target.region] + target.offset;
    std::memcpy(&values[parameter][offset], &now, kWordSize);
  }
  return values;
}

std::vector<std::pair<RegionPart, RegionPart>> CaptureMemory::upload(
    const std::vector<Upload>& chunks) try {
  constexpr std::size_t kBatch = kStaging.count / kCaptureChunk;
  std::vector<std::pair<RegionPart, RegionPart>> pointers;
  std::array<std::vector<std::pair<RegionPart, RegionPart>>, kBatch> moved;
  for (std::size_t first = 0; first < chunks.size(); first += kBatch) {
    const auto batch = std::span(chunks).subspan(first, std::min(kBatch, chunks.size() - first));
    const auto staged = [&](std::size_t i) {
      return std::span(staging_.data() + i * kCaptureChunk, batch[i].chunk->bytes.size);
    };
    parallel_for(batch.size(), usable_cores() / 2, [&](std::size_t i, std::size_t) {
      const CapturedChunk& chunk = *batch[i].chunk;
      file_.read(chunk.bytes, staged(i));
      moved.at(i) = move_pointers(staged(i),
                                  {batch[i].region, chunk.index * kCaptureChunk, chunk.bytes.size});
    });
    for (std::size_t i = 0; i < batch.size(); ++i) {
      stream_.copy(batch[i].to, staged(i).data(), {staged(i).size()});
      pointers.insert(pointers.end(), moved.at(i).begin(), moved.at(i).end());
    }
    stream_.synchronize();
  }
  return pointers;
} catch (const InputError& error) {
  throw as_point_failure(error);
}

void CaptureMemory::load() {
  if (!block_.empty()) stream_.clear(block_.data(), {block_.size()});
  std::vector<Upload> chunks;
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    if (!regions_[i].variable.empty()) stream_.clear(places_[i], {regions_[i].size});
    for (const CapturedChunk& chunk : regions_[i].before)
      chunks.push_back({i, &chunk, places_[i] + chunk.index * kCaptureChunk});
  }
  pointers_ = upload(chunks);
  stream_.synchronize();
}

void CaptureMemory::load_outputs(const std::function<std::byte*(std::size_t, Size)>& place_of) {
  std::vector<Upload> chunks;
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    for (const CapturedChunk& chunk : regions_[i].after)
      chunks.push_back({i, &chunk, place_of(i, chunk.index * kCaptureChunk)});
  }
  upload(chunks);
}

std::vector<RegionPart> CaptureMemory::guard_zones() const {
  std::vector<RegionPart> zones;
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    if (regions_[i].variable.empty() && guard_after(regions_, i) > 0)
      zones.push_back({i, regions_[i].size, guard_after(regions_, i)});
  }
  return zones;
}

std::uint64_t CaptureMemory::hash(ArrayTools& tools) const {
  Array whole = raw_array(block_.data(), block_.size());
  whole.view = {Scalar::u64, block_.data(), block_.size() / kWordSize};
  std::uint64_t sum = block_.empty() ? 0 : tools.survey(whole).hash;
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    if (!regions_[i].variable.empty())
      sum = mixed_bits(sum) + tools.survey(raw_array(places_[i], regions_[i].size)).hash;
  }
  return sum;
}

std::unique_ptr<Buffer> CaptureMemory::make_copies(Size count) const {
  const Size stride = block_.size();
  auto buffer = device_.allocate(MemoryKind::device, Bytes{stride} * count + Bytes{kKeptAlignment});
  std::byte* const first = first_copy_in(*buffer);
  stream_.copy(first, block_.data(), {stride});
  for (Size done = 1; done < count; done *= 2)
    stream_.copy(first + done * stride, first, {std::min(done, count - done) * stride});

  std::vector<Size> words;
  for (const auto& [word, target] : pointers_) {
    if (regions_[word.region].variable.empty() && regions_[target.region].variable.empty())
      words.push_back(static_cast<Size>(places_[word.region] - block_.data()) + word.offset);
  }
  if (!words.empty()) {
    const auto [low, high] = std::ranges::minmax(words);
    std::vector<std::byte> bytes(high + kWordSize - low);
    stream_.copy(bytes.data(), block_.data() + low, {bytes.size()});
    for (Size copy = 0; copy < count; ++copy) {
      stream_.synchronize();
      const std::ptrdiff_t step = copy == 0 ? first - block_.data() : std::ptrdiff_t(stride);
      for (const Size word : words) {
        std::byte* pointer = nullptr;
        std::memcpy(&pointer, &bytes[word - low], kWordSize);
        pointer += step;
        std::memcpy(&bytes[word - low], &pointer, kWordSize);
      }
      stream_.copy(first + copy * stride + low, bytes.data(), {bytes.size()});
    }
  }
  stream_.synchronize();
  return buffer;
}

}  // namespace syncscope
