#ifdef SYNCSCOPE_HAVE_COUNTERS

#include "kernels/cuda/line_table.h"

#include <cupti_pcsampling.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <mutex>

#include "core/model/errors.h"
#include "core/os/elf_view.h"
#include "kernels/cuda/cupti_library.h"

namespace syncscope {
namespace {

/// CUPTI's callback takes no context, and may come from any thread.
struct KeptCubins {
  std::mutex mutex;
  std::map<std::uint64_t, std::string> by_id;  ///< Empty for one that has no lines.

  static KeptCubins& get() {
    static auto* const kept = new KeptCubins;
    return *kept;
  }
};

/// No file where it has none.
LineSamples line_at(const CodeAddress& address) {
  KeptCubins& kept = KeptCubins::get();
  std::unique_lock lock(kept.mutex);
  const auto cubin = kept.by_id.find(address.cubin);
  if (cubin == kept.by_id.end() || cubin->second.empty()) return {};
  lock.unlock();
  CUpti_GetSassToSourceCorrelationParams ask{.size = CUpti_GetSassToSourceCorrelationParamsSize,
                                             .cubin = cubin->second.data(),
                                             .functionName = address.function.c_str(),
                                             .cubinSize = cubin->second.size(),
                                             .pcOffset = address.offset};
  if (SYNCSCOPE_CUPTI(cuptiGetSassToSourceCorrelation)(&ask) != CUPTI_SUCCESS) return {};
  const std::unique_ptr<char, void (*)(void*)> file(ask.fileName, std::free);
  const std::unique_ptr<char, void (*)(void*)> folder(ask.dirName, std::free);
  if (!file || ask.lineNumber == 0) return {};
  return {std::filesystem::path(folder ? folder.get() : "") / file.get(),
          static_cast<int>(ask.lineNumber)};
}

bool is_kept(const AddressSamples::value_type& sample) {
  KeptCubins& kept = KeptCubins::get();
  const std::lock_guard lock(kept.mutex);
  return kept.by_id.contains(sample.first.cubin);
}

}  // namespace

std::uint64_t keep_cubin(std::string_view cubin) {
  const std::uint64_t id = std::hash<std::string_view>()(cubin);
  KeptCubins& kept = KeptCubins::get();
  const std::lock_guard lock(kept.mutex);
  kept.by_id.try_emplace(id, has_source_lines(ElfView(cubin)) ? cubin : "");
  return id;
}

void keep_cubins_from_cupti() {
  check_cupti(SYNCSCOPE_CUPTI(cuptiRegisterComputeCrcCallback)(
      [](const void* cubin, std::size_t size, std::uint64_t* id) {
        *id = keep_cubin({static_cast<const char*>(cubin), size});
      }));
}

std::vector<LineSamples> lines_of(const AddressSamples& samples) {
  constexpr std::size_t kMostLines = 200;
  double all = 0;
  for (const auto& [address, stalls] : samples) {
    for (const auto& [stall, count] : stalls) all += count;
  }
  if (all == 0) throw PointError(Status::unsupported, "CUPTI gave no samples of it");
  std::map<std::pair<std::string, int>, LineSamples> by_line;
  double placed = 0;
  for (const auto& [address, stalls] : samples) {
    const LineSamples at = line_at(address);
    if (at.file.empty()) continue;
    LineSamples& line = by_line.try_emplace({at.file, at.line}, at).first->second;
    for (const auto& [stall, count] : stalls) {
      line.stalls[stall] += count / all;
      line.share += count / all;
      placed += count;
    }
  }
  if (placed < all / 2)
    throw PointError(Status::unsupported, std::ranges::all_of(samples, is_kept)
                                              ? kNeedsLineInfo
                                              : "its code was loaded before the sampling began; a "
                                                "profile of a program that calls it has its lines");
  std::vector<LineSamples> lines;
  lines.reserve(by_line.size());
  for (auto& [place, line] : by_line) lines.push_back(std::move(line));
  std::ranges::stable_sort(lines, std::greater(), &LineSamples::share);
  lines.resize(std::min(lines.size(), kMostLines));
  return lines;
}

}  // namespace syncscope

#endif
