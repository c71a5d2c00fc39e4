#include "ui/charts/timeline_readout.h"

#include <fmt/format.h>

#include <array>

#include "core/model/format.h"
#include "ui/charts/timeline_rows.h"

namespace syncscope {

std::string describe_span(const trace::TimelineIndex& index, const trace::FoundSpan& span) {
  // In the order of SpanKind.
  constexpr std::array kVerbs{
      "The call takes",        "The host is blocked for", "It runs for",     "The timer reads",
      "The host is in it for", "The GPU is idle for",     "The range lasts", "It takes"};
  const SpanLabel& label = index.label_of(span);
  const bool is_sync = label.kind == SpanKind::timer && index.timeline().id == kProfileTimeline;
  const std::string line =
      label.location && label.kind != SpanKind::timer ? label.location->text : "";
  std::string text = fmt::format(
      "{}\n{} {}, from {}", join({index.name_of(span), line}, " at "),
      is_sync ? "The synchronisation lasts" : kVerbs.at(static_cast<std::size_t>(label.kind)),
      format_duration(span.length(), 4), format_duration(span.start, 5));
  if (const std::optional<trace::FoundSpan> call = trace::call_of(index, span);
      call && span.start > call->end)
    text += fmt::format("\nIt starts {} after its call returns",
                        format_duration(span.start - call->end));
  return text;
}

std::string describe_race(const MissingEdge& race) {
  const auto line = [](const RacingAccess& access) {
    return join({access.action, access.location.text}, " at ");
  };
  const Duration gap = race.later.start - race.earlier.end;
  const Duration lead = race.earlier.start - race.later.end;
  return join(
      {fmt::format("{}: {}", race.is_suspicion ? "Suspected race" : "Race",
                   gap >= Duration{}    ? "in order this time, " + format_duration(gap) + " apart"
                   : lead >= Duration{} ? "in the wrong order by " + format_duration(lead)
                                        : "both at once"),
       line(race.earlier), line(race.later)},
      "\n");
}

std::string describe_range(const trace::TimelineIndex& index, Range range) {
  const trace::Window window{time_of_position(range.low), time_of_position(range.high)};
  const auto part = [&](const char* name, std::optional<trace::Time> time) {
    return time ? fmt::format("{} {} ({})", name, format_duration(*time),
                              format_share(Duration(*time).count() / range.length()))
                : "";
  };
  const std::vector<trace::Time> busy = index.totals(std::array{window}).busy;
  const std::size_t main = index.timeline().main_process;
  return join({"Range of " + format_duration(Duration{range.length()}, 4),
               main < busy.size() ? part("Device busy", busy[main]) : "",
               part("Host blocked", trace::time_covered(index, SpanKind::blocked, window)),
               "Press Enter to zoom to it"},
              "\n");
}

}  // namespace syncscope
