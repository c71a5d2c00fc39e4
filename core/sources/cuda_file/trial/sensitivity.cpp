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
  TimePair times{Duration::max(), Duration::max()};
  for (int round = 0; round < 2; ++round) {
    times = {std::min(times.usual, probe.time({probe.shape})),
             std::min(times.other, probe.time(other))};
    if (!is_far_shorter(times.other, times.usual) &&
        !(counts_slower && is_far_shorter(times.usual, times.other)))
      return std::nullopt;
  }
  return times;
}

}  // namespace

ValueDoubt doubt_of_values(const LaunchProbe& probe, const std::vector<Slot>& slots,
                           const std::vector<std::pair<std::size_t, Size>>& made_up) {
  for (const bool of_integers : {true, false}) {
    Variation other{probe.shape};
    std::vector<std::string> names;
    for (const auto& [index, length] : made_up) {
      const ElementFill fill = slots[index].fill();
      if (of_integers ? fill.kind != FillKind::index : !is_real(fill.scalar)) continue;
      // Sorted indices are as valid as shuffled ones, and are what offsets look like.
      other.poisons.push_back({index, 0, length, false,
                               of_integers ? ElementFill{fill.scalar, FillKind::sorted, 0,
                                                         fill.seed, fill.value, length}
                                           : ElementFill{fill.scalar, FillKind::constant}});
      names.push_back(slots[index].argument.key);
    }
    // Zeros may take a slow path, as in 0/0, that real data does not.
    const auto times = names.empty() ? std::nullopt : differing_times(probe, other, of_integers);
    if (!times) continue;
    return {
        fmt::format("Its time depends on the made-up values of {}: about {} on random ones, and "
                    "{} on {}.",
                    format_list(names), format_duration(times->usual, 2),
                    format_duration(times->other, 2), of_integers ? "sorted ones" : "zeros"),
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
      if (!probe.is_equivalent(shape)) continue;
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
