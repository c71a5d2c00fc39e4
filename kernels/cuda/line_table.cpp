#ifdef SYNCSCOPE_HAVE_COUNTERS

#include "kernels/cuda/line_table.h"

#include <cupti_pcsampling.h>

#include <algorithm>
#include <mutex>
#include <numeric>
#include <set>

#include "core/model/errors.h"
#include "core/os/cubin_lines.h"
#include "core/os/disassembly.h"
#include "core/os/elf_view.h"
#include "core/trace/libraries.h"
#include "kernels/cuda/cupti_library.h"

namespace syncscope {
namespace {

/// Cubins come from CUPTI's callbacks, on any thread.
struct KeptCubins {
  std::mutex mutex;
  std::map<std::uint64_t, std::string> by_id;

  static KeptCubins& get() {
    static auto* const kept = new KeptCubins;
    return *kept;
  }
};

// With these, a share is good to about a tenth.
constexpr double kFewestSamples = 100;

/// Empty if it was not seen.
std::string kept_cubin(std::uint64_t id) {
  KeptCubins& kept = KeptCubins::get();
  const std::lock_guard lock(kept.mutex);
  return kept.by_id.contains(id) ? kept.by_id.at(id) : "";
}

/// Finds the line that an instruction counts for. An inlined helper counts for its caller's line,
/// unless it is most of the kernel, as when a kernel only calls its body.
class LineChooser {
 public:
  explicit LineChooser(const AddressCounts& samples) {
    for (const auto& [address, stalls] : samples) {
      const Calls calls = own_calls_at(address);
      ++callees_[{address.function, {}}].instructions;
      for (auto inner = calls.begin(); inner != calls.end(); ++inner) {
        if (inner == calls.begin()) continue;
        Callee& callee = callees_[{address.function, {calls.begin(), inner}}];
        ++callee.instructions;
        callee.lines.insert(calls.back());
      }
    }
  }

  std::optional<CubinLine> line_of(const CodeAddress& address) {
    constexpr std::size_t kFewestBodyLines = 4;
    const Calls calls = own_calls_at(address);
    if (calls.empty()) return std::nullopt;
    const std::size_t all = callees_[{address.function, {}}].instructions;
    auto chosen = calls.begin();
    for (; chosen + 1 != calls.end(); ++chosen) {
      const Callee& callee = callees_[{address.function, {calls.begin(), chosen + 1}}];
      if (3 * callee.instructions < 2 * all || callee.lines.size() < kFewestBodyLines) break;
    }
    return CubinLine{chosen->first, chosen->second};
  }

  bool has_seen_all_code() const { return has_seen_all_code_; }

 private:
  /// Files and lines, the kernel's own first.
  using Calls = std::vector<std::pair<std::string, int>>;
  struct Callee {
    std::size_t instructions = 0;
    std::set<Calls::value_type> lines;
  };

  /// The user wants the line that calls atomicAdd, and not the one in NVIDIA's header.
  Calls own_calls_at(const CodeAddress& address) {
    if (!tables_.contains(address.cubin)) {
      std::string cubin = kept_cubin(address.cubin);
      has_seen_all_code_ = has_seen_all_code_ && !cubin.empty();
      tables_.emplace(address.cubin, has_source_lines(ElfView(cubin)) ? std::move(cubin) : "");
    }
    const auto inlined = tables_.at(address.cubin).at(address.function, address.offset);
    const auto foreignness = [](const CubinLine& one) {
      return std::pair(trace::is_system_header(one.file), trace::is_installed_package(one.file));
    };
    Calls calls;
    if (inlined.empty()) return calls;
    const auto least = foreignness(std::ranges::min(inlined, {}, foreignness));
    for (const CubinLine& one : inlined) {
      if (foreignness(one) == least) calls.emplace(calls.begin(), one.file, one.line);
    }
    return calls;
  }

  std::map<std::uint64_t, CubinLines> tables_;
  std::map<std::pair<std::string, Calls>, Callee> callees_;  ///< By kernel and by call.
  bool has_seen_all_code_ = true;
};

/// Gathers what is known of instructions under their lines.
class LineTally {
 public:
  explicit LineTally(const AddressCounts& samples) : chooser_(samples) {}

  /// Null if it has none.
  LineSamples* at(const CodeAddress& address) {
    const std::optional<CubinLine> own = chooser_.line_of(address);
    if (!own) return nullptr;
    return &lines_.try_emplace({own->file, own->line}, LineSamples{own->file, own->line})
                .first->second;
  }

  void add_excess(const AddressCounts& excess) {
    std::map<std::string, double> totals;
    for (const auto& [address, counts] : excess) {
      for (const auto& [kind, count] : counts) totals[kind] += std::max(count, 0.0);
    }
    for (const auto& [address, counts] : excess) {
      for (const auto& [kind, count] : counts) {
        if (LineSamples* const line = count > 0 ? at(address) : nullptr)
          line->excess[kind] += count / totals[kind];
      }
    }
  }

  /// Those with the most samples, and any other with much of an excess.
  std::vector<LineSamples> weightiest() const {
    constexpr std::size_t kMostLines = 200;
    std::vector<LineSamples> lines;
    lines.reserve(lines_.size());
    for (const auto& [place, line] : lines_) {
      std::erase_if(lines.emplace_back(line).excess,
                    [](const auto& share) { return share.second < 0.01; });
    }
    std::ranges::stable_sort(lines, std::greater(), &LineSamples::share);
    const double least = lines.size() > kMostLines ? lines[kMostLines].share : 0;
    std::erase_if(lines,
                  [&](const LineSamples& one) { return one.share <= least && one.excess.empty(); });
    return lines;
  }

  bool has_seen_all_code() const { return chooser_.has_seen_all_code(); }

 private:
  LineChooser chooser_;
  std::map<std::pair<std::string, int>, LineSamples> lines_;
};

/// Drops those that are far from any with many samples, until few enough are left.
void keep_hot_stretches(std::vector<InstructionSamples>& all) {
  constexpr std::size_t kMostInstructions = 1000;
  constexpr std::size_t kContext = 6;
  if (all.size() <= kMostInstructions) return;
  std::vector<std::size_t> hottest(all.size());
  std::iota(hottest.begin(), hottest.end(), 0);
  std::ranges::stable_sort(hottest, std::greater(), [&](std::size_t i) { return all[i].share; });
  std::set<std::size_t> kept;
  for (const std::size_t i : hottest) {
    if (all[i].share == 0 || kept.size() + 2 * kContext >= kMostInstructions) break;
    for (std::size_t k = i - std::min(i, kContext); k < std::min(i + kContext, all.size()); ++k)
      kept.insert(k);
  }
  std::vector<InstructionSamples> hot;
  hot.reserve(kept.size());
  for (const std::size_t i : kept) hot.push_back(std::move(all[i]));
  all = std::move(hot);
}

}  // namespace

std::uint64_t keep_cubin(std::string_view cubin) {
  CUpti_GetCubinCrcParams ask{CUpti_GetCubinCrcParamsSize, cubin.size(), cubin.data()};
  check_cupti(SYNCSCOPE_CUPTI(cuptiGetCubinCrc)(&ask));
  KeptCubins& kept = KeptCubins::get();
  const std::lock_guard lock(kept.mutex);
  kept.by_id.try_emplace(ask.cubinCrc, cubin);
  return ask.cubinCrc;
}

double count_of(const AddressCounts& samples) {
  double all = 0;
  for (const auto& [address, stalls] : samples) {
    for (const auto& [stall, count] : stalls) all += count;
  }
  return all;
}

std::vector<LineSamples> lines_of(const AddressCounts& samples,
                                  const std::function<AddressCounts()>& excess) {
  const double all = count_of(samples);
  if (all < kFewestSamples)
    throw PointError(Status::unsupported, "it has too few samples to tell its source lines apart");
  LineTally tally(samples);
  double located = 0;
  for (const auto& [address, stalls] : samples) {
    LineSamples* const line = tally.at(address);
    if (!line) continue;
    for (const auto& [stall, count] : stalls) {
      line->stalls[stall] += count / all;
      line->share += count / all;
      located += count;
    }
  }
  if (located < all / 2)
    throw PointError(Status::unsupported,
                     tally.has_seen_all_code()
                         ? kNeedsLineInfo
                         : "its code cannot be read while another profiler is using CUPTI");
  if (excess) tally.add_excess(excess());
  return tally.weightiest();
}

std::vector<InstructionSamples> instructions_of(const AddressCounts& samples) try {
  const double all = count_of(samples);
  if (all < kFewestSamples) return {};
  std::map<CodeAddress, double> by_kernel;
  for (const auto& [address, stalls] : samples)
    by_kernel[{address.cubin, address.function}] += count_of({{address, stalls}});
  const auto count = [](const auto& entry) { return entry.second; };
  CodeAddress address = std::ranges::max_element(by_kernel, {}, count)->first;
  const std::string cubin = kept_cubin(address.cubin);
  if (cubin.empty()) return {};

  LineChooser chooser(samples);
  std::vector<InstructionSamples> instructions = disassemble(cubin, address.function);
  for (InstructionSamples& one : instructions) {
    address.offset = one.offset;
    if (const std::optional<CubinLine> line = chooser.line_of(address))
      std::tie(one.file, one.line) = std::pair(line->file, line->line);
    const auto sampled = samples.find(address);
    if (sampled == samples.end() || sampled->second.empty()) continue;
    one.share = count_of({*sampled}) / all;
    one.stall = std::ranges::max_element(sampled->second, {}, count)->first;
  }
  keep_hot_stretches(instructions);
  return instructions;
} catch (const InputError& error) {
  throw PointError(Status::unsupported, error.what());
}

}  // namespace syncscope

#endif
