#include "core/sources/cuda_file/trial/sensitivity.h"

#include <fmt/format.h>

#include "core/model/format.h"

namespace syncscope {
namespace {

/// The times hold the launch's overhead, which varies by a few microseconds.
bool is_far_shorter(Duration a, Duration b) { return 1.5 * a < b && b - a > Duration{10}; }

struct TimePair {
  Duration usual{};
  Duration other{};
};

/// None unless they are far apart twice over.
std::optional<TimePair> differing_times(const LaunchProbe& probe, const Variation& other,
                                        bool counts_slower) {
  TimePair times{probe.usual, probe.time(other)};
  const auto differ = [&] {
    return is_far_shorter(times.other, times.usual) ||
           (counts_slower && is_far_shorter(times.usual, times.other));
  };
  if (!differ()) return std::nullopt;
  times = {std::min(probe.usual, probe.time({probe.shape})),
           std::min(times.other, probe.time(other))};
  return differ() ? std::optional(times) : std::nullopt;
}

struct OtherValues {
  const char* name;
  bool counts_slower;  ///< Odd values may take a slow path, as 0/0 does, that real data does not.
  std::vector<Poison> poisons;
};

std::vector<OtherValues> values_to_try(const std::vector<Slot>& slots,
                                       const std::vector<std::pair<std::size_t, Size>>& made_up) {
  OtherValues indices{"sorted ones", true};
  OtherValues zeros{"zeros", false};
  OtherValues large{"larger ones", false};
  OtherValues table{"sorted ones", true};
  for (const auto& [index, length] : made_up) {
    const ElementFill fill = slots[index].fill();
    const auto add = [&, slot = index, count = length](OtherValues& to, FillKind kind, double low,
                                                       double high) {
      to.poisons.push_back(
          {slot, 0, count, false, ElementFill{fill.scalar, kind, low, fill.seed, high, count}});
    };
    // Sorted indices are as valid as shuffled ones, and are what offsets look like.
    if (fill.kind == FillKind::index) add(indices, FillKind::sorted, 0, fill.value);
    if (!is_real(fill.scalar)) continue;
    add(zeros, FillKind::constant, 0, 0);
    add(large, FillKind::range, 2, 8);
    // A search has its table first, and its keys in any order.
    if (table.poisons.empty()) add(table, FillKind::sorted, -1, 1);
  }
  std::vector<OtherValues> all{indices, zeros, large, table};
  std::erase_if(all, [](const OtherValues& one) { return one.poisons.empty(); });
  return all;
}

}  // namespace

ValueDoubt doubt_of_values(const LaunchProbe& probe, const std::vector<Slot>& slots,
                           const std::vector<std::pair<std::size_t, Size>>& made_up) {
  for (const auto& [values, counts_slower, poisons] : values_to_try(slots, made_up)) {
    const auto times = differing_times(probe, {probe.shape, poisons}, counts_slower);
    if (!times) continue;
    std::vector<std::string> names;
    names.reserve(poisons.size());
    for (const Poison& poison : poisons) names.push_back(slots[poison.slot].argument.key);
    return {
        fmt::format("Its time depends on the made-up values of {}: about {} on random ones, and "
                    "{} on {}.",
                    format_list(names), format_duration(times->usual, 2),
                    format_duration(times->other, 2), values),
        names.front()};
  }
  return {};
}

std::string doubt_of_block(const LaunchProbe& probe, Size most_threads) {
  const LaunchShape& guessed = probe.shape;
  const unsigned threads = guessed.block[0];
  if (product_of(guessed.block) != threads || threads < 64) return {};
  for (const unsigned other : {threads / 2, threads * 2}) {
    if (other > most_threads) continue;
    LaunchShape same_grid = guessed;
    same_grid.block[0] = other;
    LaunchShape same_threads = same_grid;
    same_threads.grid[0] =
        static_cast<unsigned>((Size{guessed.grid[0]} * threads + other - 1) / other);
    for (const LaunchShape& shape : {same_threads, same_grid}) {
      if (!probe.writes_as_much(shape)) continue;
      if (const auto times = differing_times(probe, {shape}, true))
        return fmt::format(
            "Its time depends on the guessed block: about {} with {} threads, and {} with {}.",
            format_duration(times->usual, 2), threads, format_duration(times->other, 2), other);
      break;
    }
  }
  return {};
}

}  // namespace syncscope
