#include "core/report/timer_contents.h"

#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "core/model/safe_text.h"

namespace syncscope {
namespace {

const char* glyph_of(PartKind kind) {
  constexpr std::array kGlyphs{"█", "▓", "▒", "#", "+", "░", "·"};
  return kGlyphs.at(static_cast<std::size_t>(kind));
}

Duration time_of_parts(const AuditedTimer& timer, bool is_after_stop) {
  Duration time{};
  for (const TimerPart& part : timer.parts)
    time += part.is_after_stop == is_after_stop ? part.time : Duration{};
  return time;
}

}  // namespace

std::vector<BarPart> bar_of_timer(const AuditedTimer& timer) {
  // As in the timeline, where that has the kind.
  constexpr std::array kOfKinds{Color::blue,  Color::green, Color::purple, Color::red,
                                Color::brown, Color::grey,  Color::orange};
  constexpr std::array kOfKernels{Color::blue, Color::sky, Color::teal, Color::pink};
  constexpr std::array kOfCopies{Color::green, Color::olive};
  const Duration whole = time_of_parts(timer, false) + time_of_parts(timer, true);
  std::vector<BarPart> bar;
  std::map<PartKind, std::vector<std::string>> names;
  for (const TimerPart& part : timer.parts) {
    std::vector<std::string>& seen = names[part.kind];
    const auto rank = static_cast<std::size_t>(std::ranges::find(seen, part.name) - seen.begin());
    if (rank == seen.size()) seen.push_back(part.name);
    const Color color = part.kind == PartKind::kernel ? kOfKernels.at(rank % kOfKernels.size())
                        : part.kind == PartKind::copy
                            ? kOfCopies.at(rank % kOfCopies.size())
                            : kOfKinds.at(static_cast<std::size_t>(part.kind));
    bar.push_back({color, whole > Duration{} ? std::clamp(part.time / whole, 0.0, 1.0) : 0,
                   fmt::format("{}: {}{}", part.name, format_duration(part.time),
                               part.is_after_stop ? ", left out" : ""),
                   part.is_after_stop});
  }
  return bar;
}

Cell contents_bar_cell(const AuditedTimer& timer) {
  constexpr double kCharacters = 20;
  Cell cell;
  cell.bar = bar_of_timer(timer);
  double reached = 0;
  bool has_stopped = false;
  for (std::size_t i = 0; const BarPart& part : cell.bar) {
    if (part.is_beyond && !std::exchange(has_stopped, true)) cell.text += "│";
    const long from = std::lround(kCharacters * reached);
    reached = std::min(reached + part.share, 1.0);
    for (long at = from; at < std::lround(kCharacters * reached); ++at)
      cell.text += glyph_of(timer.parts[i].kind);
    ++i;
  }
  return cell;
}

std::string describe_contents(const AuditedTimer& timer, bool has_key) {
  constexpr std::size_t kNamed = 3;
  std::vector<TimerPart> parts = timer.parts;
  std::ranges::stable_sort(parts, std::greater(), &TimerPart::time);
  const Duration inside = time_of_parts(timer, false);
  std::vector<std::string> held;
  std::string left_out;
  for (const TimerPart& part : parts) {
    constexpr std::size_t kLongestName = 32;
    const bool is_long = part.name.size() > kLongestName;
    const std::string name =
        join({has_key ? glyph_of(part.kind) : "",
              is_long ? printable(part.name.substr(0, kLongestName - 2)) + "…" : part.name},
             " ");
    if (part.is_after_stop && left_out.empty()) {
      const bool has_more = std::ranges::count(parts, true, &TimerPart::is_after_stop) > 1;
      left_out = fmt::format("leaves out {} of {}{}", format_duration(time_of_parts(timer, true)),
                             name, has_more ? " and more" : "");
    }
    if (!part.is_after_stop && held.size() < kNamed && part.time > 0.015 * inside)
      held.push_back(name + ' ' + format_share(part.time / inside));
  }
  return join({left_out, join(held, ", ")}, "; holds ");
}

}  // namespace syncscope
