#include "core/races/race_findings.h"

#include <fmt/format.h>

#include "core/findings/make_finding.h"
#include "core/findings/race_kinds.h"
#include "core/model/format.h"
#include "core/model/kernel_names.h"

namespace syncscope::races {
namespace {

using wire::MemoryKind;
using wire::OpKind;

const FindingKind& kind_of_race(const Conflict& race) {
  const Use& later = race.later;
  if (later.action->stream == kHost && later.access.memory != MemoryKind::device)
    return later.access.use == wire::Use::read ? kHostReadsEarly : kHostWritesEarly;
  if (race.is_reuse()) return kReusedInUse;
  return race.evidence == Evidence::certain ? kStreamsRace : kStreamsMayRace;
}

std::string_view verb_of(const Use& use) {
  if (use.action->kind == OpKind::free || use.action->has(wire::kFrees)) return "frees";
  if (use.action->kind == OpKind::allocate) return "allocates";
  if (is_known_write(use.access.use)) return "writes";
  return use.access.use == wire::Use::read ? "reads" : "uses";
}

bool is_inside_graph(const Conflict& race) {
  return race.later.action->is_node && race.earlier.action->is_node &&
         race.later.action->correlation == race.earlier.action->correlation;
}

class RaceWriter {
 public:
  RaceWriter(const trace::Trace& trace, const Program& program)
      : program_(program), names_(program), source_(trace, program.process()) {}

  auto key_of(const Conflict& race) {
    const bool as_captured = is_inside_graph(race);
    return std::tuple(&kind_of_race(race), names_.location_of(*race.later.action, as_captured),
                      names_.location_of(*race.earlier.action, as_captured));
  }

  RaceFinding write(const Conflict& race, std::size_t count) {
    const auto [kind, location, other] = key_of(race);
    const ProgramAction& later = *race.later.action;
    const trace::Site frames = trace::calling_frames(program_.process(), names_.site_of(later));
    // Where one call of a package makes both accesses, only its own lines tell them apart.
    const bool is_one_line = location == other;
    const auto inner = [&](const ProgramAction& action) {
      return is_one_line ? package_line_of(action) : "";
    };
    const std::string earlier =
        join({names_.name_of(*race.earlier.action), inner(*race.earlier.action)}, " ");
    const std::string subject = capitalised(join({names_.name_of(later), inner(later)}, " "));
    Finding finding = finding_of_kind(
        *kind,
        facts_of("location"_is(location), "other"_is(other),
                 "earlier"_is(std::string_view(earlier)), "later"_is(std::string_view(subject)),
                 "use"_is(verb_of(race.earlier)), "later_use"_is(verb_of(race.later)),
                 "buffer"_is(std::string_view(names_.buffer_of(race.earlier.access))),
                 "count"_is(only_if(count > 1, count)),
                 "frees"_is(later.kind == OpKind::free || later.has(wire::kFrees)),
                 "pageable"_is(race.earlier.access.memory == MemoryKind::pageable),
                 "staged"_is(race.earlier.action->has(wire::kIsStaged)),
                 "script"_is(!frames.empty() && frames.front().module == 0)));
    finding.occurrence = {.location = location, .count = count, .other_location = other};
    // No capture may wait for the device, and no line before a call orders what it does.
    if (const std::string line = frames.empty() || is_inside_graph(race) || !inner(later).empty()
                                     ? ""
                                     : source_.wait_line(frames.front());
        !line.empty())
      finding.occurrence->addition = {location, line};
    return {
        finding, race, fmt::format("{} {}", capitalised(earlier), verb_of(race.earlier)),
        fmt::format("{} {}", later.stream == kHost ? "The host" : subject, verb_of(race.later))};
  }

 private:
  /// "(in cache_utils.py:58)", or empty if the script's own line made the call.
  std::string package_line_of(const ProgramAction& action) const {
    const auto frames = trace::library_frames(program_.process(), names_.site_of(action));
    if (frames.empty() || frames.front().module != 0) return "";
    return "(in " + trace::location_of(program_.process(), frames.front()).text + ")";
  }

  const Program& program_;
  ActionNames names_;
  trace::SourceReading source_;
};

}  // namespace

trace::SiteId ActionNames::site_of(const ProgramAction& action, bool as_captured) const {
  const trace::Call* const launch =
      action.is_node && !as_captured ? program_.call_of(action) : nullptr;
  return launch ? launch->site : program_.site_of(action);
}

std::string ActionNames::name_of(const ProgramAction& action) const {
  if (action.kind == OpKind::host_access)
    return action.accesses.empty() || action.accesses[0].use == wire::Use::read
               ? "the host's read"
               : "the host's write";
  const std::string owner = action.is_node ? "the graph's " : "the ";
  switch (action.kind) {
    case OpKind::kernel: {
      const trace::Work* const work = action.is_node ? nullptr : program_.work_of(action);
      return work ? "kernel " + abridged(telling_name(program_.process().names[work->name]))
                  : owner + "kernel";
    }
    case OpKind::copy:
      return owner + "copy";
    case OpKind::memset:
      return owner + "memset";
    case OpKind::allocate:
      return owner + "allocation";
    case OpKind::free:
      return owner + "free";
    case OpKind::host_function:
      return owner + "host function";
    default:
      return action.source->kind == OpKind::launch_graph ? "the graph" : "the work";
  }
}

std::string ActionNames::buffer_of(const wire::Access& access) {
  constexpr std::array kKinds{"device", "pinned", "pageable", "managed"};
  const trace::Operation* const allocation = program_.allocation_of(access.block);
  const wire::Access& whole = allocation ? allocation->accesses.front() : access;
  const std::string origin = allocation ? locations_.of(program_.site_of(*allocation)).text : "";
  return fmt::format(
      "a {} buffer of {}{}", kKinds.at(static_cast<std::size_t>(access.memory)),
      format_bytes(Bytes{whole.end - whole.begin}),
      origin.empty() || origin == trace::kUnknownLocation ? "" : " (from " + origin + ")");
}

std::vector<RaceFinding> race_findings(const trace::Trace& trace, const Program& program,
                                       const std::vector<Conflict>& races) {
  RaceWriter writer(trace, program);
  std::map<std::tuple<const FindingKind*, Location, Location>, std::size_t> counts;
  std::vector<const Conflict*> firsts;
  for (const Conflict& race : races) {
    if (++counts[writer.key_of(race)] == 1) firsts.push_back(&race);
  }
  std::vector<RaceFinding> findings;
  for (const Conflict* race : firsts) {
    const auto [kind, location, other] = writer.key_of(*race);
    if (kind != &kStreamsMayRace || !counts.contains({&kStreamsRace, location, other}))
      findings.push_back(writer.write(*race, counts[{kind, location, other}]));
  }
  return findings;
}

}  // namespace syncscope::races
