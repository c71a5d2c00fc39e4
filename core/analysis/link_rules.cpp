#include "core/analysis/link_rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/format.h"
#include "core/model/words.h"

namespace syncscope {
namespace {

// Packet headers and acknowledgements take 10 to 30% of a sound link.
constexpr double kSoundShare = 0.65;

std::string rates_sentence(const PinnedRates& rates) {
  std::vector<std::string> parts;
  if (rates.to_device) parts.push_back(format_bandwidth(*rates.to_device) + " to the device");
  if (rates.from_device) parts.push_back(format_bandwidth(*rates.from_device) + " from the device");
  return parts.empty() ? "" : fmt::format("Pinned copies sustain {}.", format_list(parts));
}

std::string with_rates(const PinnedRates& rates, const std::string& sentence) {
  return join({rates_sentence(rates), sentence}, " ");
}

Finding narrow_link(const Link& link, const PinnedRates& rates) {
  Finding finding{
      "narrow-link", Severity::warning, "The link is narrower than the card",
      with_rates(rates, fmt::format("The link trained at {}, though the card supports x{}.",
                                    format_pcie(link.trained), link.card.width))};
  const std::string move = fmt::format(
      "Move the card to a slot wired for {} lanes, or check lane sharing with M.2 drives.",
      link.card.width);
  if (!link.slot.known()) {
    finding.cause =
        "The slot or a riser gives the card fewer lanes than it has. The slot's own "
        "width cannot be read here.";
    finding.remedy = move;
  } else if (link.slot.width < link.card.width) {
    finding.cause = fmt::format("The slot is wired for only {} lanes.", link.slot.width);
    finding.remedy = move;
  } else {
    finding.cause = fmt::format("The slot has {} lanes, and only {} of them came up.",
                                link.slot.width, link.trained.width);
    finding.remedy =
        "Reseat the card in its slot, take out any riser, and check the firmware's "
        "lane-splitting (bifurcation) setting.";
  }
  return finding;
}

Finding slow_generation(const Link& link, const PinnedRates& rates) {
  const bool slot_is_older = link.slot.known() && link.slot.generation < link.card.generation;
  return {
      "slow-link",
      Severity::warning,
      "The link is of an older generation than the card",
      with_rates(rates, fmt::format("Under load it runs at {}, though the card supports PCIe {}.0.",
                                    format_pcie(link.trained), link.card.generation)),
      slot_is_older ? fmt::format("The slot supports only PCIe {}.0.", link.slot.generation)
      : link.slot.known()
          ? "Both ends could go faster, so a setting or a poor signal holds it back."
          : "The slot, a riser or a setting holds it back. The slot's own "
            "generation cannot be read here.",
      slot_is_older && link.trained.generation >= link.slot.generation
          ? "Use a newer slot if the board has one; those wired to the CPU are usually fastest."
          : "Check the slot's generation and power saving in the firmware, and take out any "
            "riser."};
}

/// With no slot to be read, as under WSL2, the card's widest is reported as no more than the
/// slot's.
Finding unsure_width(const Link& link) {
  return {"link-width-unknown",
          Severity::note,
          "The link may be narrower than the card",
          fmt::format("It runs at {}, and the card's own width cannot be read here.",
                      format_pcie(link.trained)),
          "The driver reports the widest link that this card can have in this slot. Most cards "
          "have 16 lanes, but some have 8 or 4.",
          "Look up the card's lanes. If it has more, move it to a slot that is wired for them."};
}

/// A laptop's link is as its maker built it.
Finding as_built_in(Finding finding) {
  finding.severity = Severity::note;
  finding.cause =
      "A laptop's GPU is often wired to fewer lanes or an older port than it supports, and its "
      "link slows down on battery.";
  finding.remedy =
      "Measure on mains power, in the fastest power mode. The wiring cannot be changed.";
  return finding;
}

Finding against_peak(const Link& link, const PinnedRates& rates, double best, double peak) {
  const std::string share =
      with_rates(rates, fmt::format("That is {} of the {} that {} carries in theory.",
                                    format_share(best / peak), format_bandwidth(peak),
                                    format_pcie(link.trained)));
  if (best >= kSoundShare * peak) {
    return {"link-healthy",
            Severity::note,
            "Copies get what the link can give",
            share,
            "Packet headers and acknowledgements take the rest.",
            "To go faster, copy less, or overlap copies with kernels."};
  }
  return {
      "link-underused",
      Severity::warning,
      "Copies fall well short of the link",
      share,
      "Something beyond the card's own link is slower: a switch or chipset further up, the "
      "host's memory, an IOMMU, or other traffic.",
      "See the path with nvidia-smi topo -m and lspci -tv, and measure again on an idle machine."};
}

Finding unjudged_link(const Link& link, const PinnedRates& rates) {
  if (!link.other_bus.empty()) {
    return {"link-not-pcie",
            Severity::note,
            "The device is not on a PCIe link",
            with_rates(rates, fmt::format("It is attached by {}.", link.other_bus)),
            "Only a PCIe link has a generation and a width to check.",
            "Compare the rates with the maker's figures for this machine."};
  }
  return {
      "link-unknown",
      Severity::note,
      "The link is unknown",
      with_rates(rates, link.trained.known()
                            ? fmt::format("That is more than the {} that is reported can carry.",
                                          format_pcie(link.trained))
                            : "Neither NVML nor sysfs reports a PCIe link for this device."),
      "Virtual machines and containers often hide the real link, so it is not judged.",
      "On the host itself, lspci -vv shows it under LnkCap and LnkSta."};
}

void add_host_side(const Link& link, const PinnedRates& rates, std::vector<Finding>& findings) {
  // Other buses are faster one way by design.
  if (rates.to_device && rates.from_device && link.other_bus.empty()) {
    const auto [slower, faster] = std::minmax(*rates.to_device, *rates.from_device);
    if (faster > 1.3 * slower) {
      findings.push_back(
          {"unequal-directions", Severity::warning, "One direction is much slower",
           with_rates(rates, fmt::format("They differ by {}.", format_ratio(faster / slower))),
           "A link is equally fast both ways, so the difference lies in the host: its memory, an "
           "IOMMU, or other traffic.",
           "Measure again on an idle machine, bound to the GPU's NUMA node."});
    }
  }
  if (link.device_node && link.memory_node && *link.device_node != *link.memory_node) {
    findings.push_back(
        {"remote-numa", Severity::warning, "Host memory is on another NUMA node",
         fmt::format("The GPU hangs off node {}, and the pinned buffer lies on node {}.",
                     *link.device_node, *link.memory_node),
         "Each copy then also crosses the interconnect between the nodes.",
         fmt::format("Start the program with numactl --cpunodebind={0} --membind={0}.",
                     *link.device_node)});
  }
}

}  // namespace

std::optional<double> pcie_peak(PcieShape shape) {
  // 8b/10b in generations 1 and 2, 128b/130b in 3 to 5, and 242 bytes of each 256 in 6.
  constexpr std::array kLaneGigabits{2.5 * 0.8,        5 * 0.8,          8 * 128.0 / 130,
                                     16 * 128.0 / 130, 32 * 128.0 / 130, 64 * 242.0 / 256};
  if (!shape.known() || shape.generation > std::ssize(kLaneGigabits)) return std::nullopt;
  return kLaneGigabits.at(static_cast<std::size_t>(shape.generation - 1)) * 1e9 / 8 * shape.width;
}

std::string format_pcie(PcieShape shape) {
  return shape.known() ? fmt::format("PCIe {}.0 x{}", shape.generation, shape.width) : "unknown";
}

std::string describe_link(const Link& link) {
  if (!link.other_bus.empty()) return link.other_bus + ", not PCIe";
  return fmt::format("{} under load (card: {}; slot: {})", format_pcie(link.trained),
                     format_pcie(link.card), format_pcie(link.slot));
}

std::optional<Ceiling> bandwidth_ceiling(const Run& run, const WorkloadInfo& workload) {
  if (workload.limit == Limit::memory && run.start.device.dram_peak) {
    return Ceiling{"DRAM peak", *run.start.device.dram_peak};
  }
  if (workload.limit != Limit::link || !run.link_check) return std::nullopt;
  const Link& link = run.link_check->link;
  const auto peak = pcie_peak(link.trained);
  if (!peak || !link.other_bus.empty()) return std::nullopt;
  return Ceiling{format_pcie(link.trained) + " peak",
                 workload.name == "bidirectional" ? 2 * *peak : *peak};
}

bool is_laptop_gpu(std::string_view name) {
  return mentions(name, {"laptop", "mobile"}) || name.ends_with("with Max-Q Design");
}

std::vector<Finding> judge_link(const Link& link, const PinnedRates& rates, bool is_laptop) {
  std::vector<Finding> findings;
  const double best = std::max(rates.to_device.value_or(0), rates.from_device.value_or(0));
  const auto peak = pcie_peak(link.trained);
  if (!link.other_bus.empty() || !peak || best > *peak) {
    findings.push_back(unjudged_link(link, rates));
  } else {
    if (link.trained.width < link.card.width) findings.push_back(narrow_link(link, rates));
    if (link.trained.generation < link.card.generation) {
      findings.push_back(slow_generation(link, rates));
    }
    if (is_laptop) std::ranges::transform(findings, findings.begin(), as_built_in);
    constexpr int kFullWidth = 16;
    const bool may_be_capped = !link.slot.known() && link.trained.width < kFullWidth &&
                               link.card.width <= link.trained.width;
    if (may_be_capped && !is_laptop) findings.push_back(unsure_width(link));
    if (best > 0) findings.push_back(against_peak(link, rates, best, *peak));
  }
  add_host_side(link, rates, findings);
  return findings;
}

std::vector<Finding> infer_link(const PinnedRates& rates) {
  const double best = std::max(rates.to_device.value_or(0), rates.from_device.value_or(0));
  if (best <= 0) return {};
  std::vector<std::string> fitting;
  for (int generation = 1; generation <= 6; ++generation) {
    for (const int width : {16, 8, 4, 1}) {
      const double peak = pcie_peak({generation, width}).value_or(0);
      if (best <= peak && best >= kSoundShare * peak)
        fitting.push_back(format_pcie({generation, width}));
    }
  }
  std::vector<Finding> findings{
      {"link-inferred", Severity::note,
       fitting.empty() ? "The rate fits no sound PCIe link"
                       : "The rate is that of " + fitting.front(),
       with_rates(
           rates,
           fitting.empty()
               ? "That is well short of one kind of link, and more than the next slower carries."
               : fmt::format("That is what a sound link gives at {}.", join(fitting, " or "))),
       "The file does not say which link the card has, so this follows from the rate alone.",
       "If the card and its slot should be faster, run the bandwidth command on that machine: it "
       "reads the link and names the cause."}};
  if (best > pcie_peak({6, 16}))
    findings.front().observation =
        with_rates(rates,
                   "That is more than any PCIe link carries, so the device has another bus or "
                   "shares the host's memory.");
  add_host_side({}, rates, findings);
  return findings;
}

}  // namespace syncscope
