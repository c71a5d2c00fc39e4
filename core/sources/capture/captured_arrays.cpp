#include "core/sources/capture/captured_arrays.h"

#include <bit>
#include <map>

#include "core/model/symbols.h"
#include "core/sources/cuda_file/value_type.h"

namespace syncscope {
namespace {

/// By region and offset.
using ArrayStarts = std::map<std::pair<std::size_t, Size>, CapturedArray>;

void add_arguments(ArrayStarts& starts, const CaptureFile& file, const CaptureMemory& memory) {
  const CapturedLaunch& launch = file.launch();
  const std::vector<std::string> types = demangle_symbol(launch.symbol).types;
  for (const auto& [parameter, offset, target] : memory.argument_pointers()) {
    const bool is_member = launch.parameters[parameter].size > sizeof(void*);
    // Such a word may be no pointer, and would cut an element in two.
    if (target.size == 0 || (is_member && target.offset % 4 != 0)) continue;
    const ValueType type = types.size() == launch.parameters.size()
                               ? value_type_of({.type = types[parameter], .is_struct = true})
                               : ValueType{};
    CapturedArray& array = starts[{target.region, target.offset}];
    // Of two pointers to one array, the one that may write names it.
    if (array.parameter && !array.is_const) continue;
    array = {.parameter = parameter, .is_const = type.pointers == 1 && type.is_const};
    if (is_member) array.member = offset;
    // Bytes often stand for data of another type.
    if (type.pointers == 1 && size_of(type.scalar.value_or(Scalar::u8)) > 1)
      array.scalar = type.scalar;
  }
}

/// Where the saved chunks inside an extent end.
Size end_of_data(const CapturedRegion& region, const RegionPart& extent) {
  Size end = extent.offset;
  for (const auto* chunks : {&region.before, &region.after}) {
    const auto after = std::ranges::upper_bound(*chunks, (extent.end() - 1) / kCaptureChunk, {},
                                                &CapturedChunk::index);
    if (after != chunks->begin())
      end = std::max(end, (std::prev(after)->index + 1) * kCaptureChunk);
  }
  return end;
}

}  // namespace

std::string CapturedArray::name(const CapturedLaunch& launch,
                                const std::vector<std::string>& names) const {
  const std::string& variable = launch.regions[extent.region].variable;
  if (!parameter && !variable.empty()) return std::string(bare_name(demangled(variable.c_str())));
  if (!parameter) return "memory that no argument points at";
  const std::string whole = *parameter < names.size() && !names[*parameter].empty()
                                ? names[*parameter]
                                : fmt::format("argument {}", *parameter + 1);
  return member ? fmt::format("the array at byte {} of {}", *member, whole) : whole;
}

Array CapturedArray::at(const RegionPlaces& places) const {
  Array array = raw_array(places[extent.region] + extent.offset, extent.size);
  if (!scalar || std::bit_cast<std::uintptr_t>(array.view.data) % size_of(*scalar) != 0)
    return array;
  array.view.scalar = *scalar;
  array.view.count = extent.size / size_of(*scalar);
  array.digits = digits_of(*scalar);
  array.is_fixed = !is_real(*scalar) || holds_pointers;
  return array;
}

std::optional<RegionPart> overlap_of(const RegionPart& a, const RegionPart& b) {
  const Size begin = std::max(a.offset, b.offset);
  const Size end = std::min(a.end(), b.end());
  if (a.region != b.region || begin >= end) return std::nullopt;
  return RegionPart{a.region, begin, end - begin};
}

std::vector<RegionPart> changed_extents(const CapturedLaunch& launch) {
  std::vector<RegionPart> changed;
  for (std::size_t i = 0; i < launch.regions.size(); ++i) {
    for (const CapturedChunk& chunk : launch.regions[i].after) {
      const Size offset = chunk.index * kCaptureChunk;
      if (changed.empty() || changed.back().region != i || changed.back().end() != offset)
        changed.push_back({i, offset, 0});
      changed.back().size += chunk.bytes.size;
    }
  }
  return changed;
}

std::vector<CapturedArray> arrays_of(const CaptureFile& file, const CaptureMemory& memory) {
  // More are the nodes of a list or a tree, and no arrays.
  constexpr std::size_t kMostStoredPointers = 256;
  constexpr Size kLongestZeroTail = 64 * kMi;
  const std::vector<CapturedRegion>& regions = file.launch().regions;
  ArrayStarts starts;
  for (std::size_t i = 0; i < regions.size(); ++i) starts[{i, 0}];
  for (const auto& [word, target] : memory.pointers()) {
    if (target.size > 0 && memory.pointers().size() <= kMostStoredPointers)
      starts[{target.region, target.offset}];
  }
  add_arguments(starts, file, memory);
  for (const auto& [word, target] : memory.pointers())
    std::prev(starts.upper_bound({word.region, word.offset}))->second.holds_pointers = true;

  std::vector<CapturedArray> arrays;
  for (auto start = starts.begin(); start != starts.end(); ++start) {
    const auto [region, offset] = start->first;
    const auto next = std::next(start);
    const bool is_last = next == starts.end() || next->first.first != region;
    RegionPart& extent = arrays.emplace_back(start->second).extent;
    extent = {region, offset, (is_last ? regions[region].size : next->first.second) - offset};
    extent.size =
        std::min(extent.size, end_of_data(regions[region], extent) - offset + kLongestZeroTail);
  }
  return arrays;
}

}  // namespace syncscope
