#include "ui/charts/timeline_rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/timeline/track_pixels.h"

namespace syncscope {
namespace {

/// The host's spans and idle time have the other colours. Each further round is paler.
QColor color_of_rank(const Theme& theme, std::size_t rank) {
  constexpr std::array kColors{Color::blue,  Color::green, Color::pink, Color::sky,
                               Color::olive, Color::wine,  Color::teal, Color::red};
  const std::size_t round = rank / kColors.size();
  return blended(theme.surface, theme.color(kColors.at(rank % kColors.size())),
                 round == 0       ? 1
                 : round % 2 == 1 ? 0.62
                                  : 0.8);
}

std::string name_of_lane(const TimelineLane& lane, std::size_t position, std::size_t count,
                         bool is_profile) {
  const auto numbered = [&](const char* alone, const char* one) {
    return count == 1 ? alone : fmt::format("{} {}", one, position + 1);
  };
  switch (lane.kind) {
    case LaneKind::steps:
      return position == 0 ? "Step" : "Other loop";
    case LaneKind::timers:
      return position > 0 ? "" : is_profile ? "Syncs" : "Timers";
    case LaneKind::gpu:
      return "GPU busy";
    case LaneKind::ranges:
      return "Ranges";
    case LaneKind::thread:
      return lane.name.empty() ? numbered("Host", "Thread") : lane.name;
    default:
      return lane.name.empty() ? numbered("Stream", "Stream") : lane.name;
  }
}

/// Whether each lane has much to show in the later steps. All have, where there are no steps.
std::vector<bool> lanes_of_steps(const trace::TimelineIndex& index) {
  const trace::StepList& steps = index.steps();
  const std::vector<TimelineLane>& lanes = index.timeline().lanes;
  std::vector<bool> used(lanes.size(), true);
  if (steps.size() == 0) return used;
  const std::vector<trace::TrackPixels> tracks = trace::track_pixels(
      index, steps[steps.size() / 2].time.from, steps[steps.size() - 1].time.to, 1);
  const auto share_of = [&](std::size_t lane) {
    const auto& pixels = tracks[trace::track_of_lane(lane)].pixels;
    return pixels.empty() ? 0 : pixels.front().covered;
  };
  std::map<std::pair<std::size_t, LaneKind>, float> most;
  for (std::size_t id = 0; id < lanes.size(); ++id) {
    float& share = most[{lanes[id].process, lanes[id].kind}];
    share = lanes[id].kind == LaneKind::ranges ? 1 : std::max(share, share_of(id));
  }
  for (std::size_t id = 0; id < lanes.size(); ++id)
    used[id] = share_of(id) >= 0.04 * most[{lanes[id].process, lanes[id].kind}];
  return used;
}

}  // namespace

QColor blended(const QColor& ground, const QColor& color, double share) {
  const auto mix = [share](int from, int to) {
    return from + static_cast<int>((to - from) * share);
  };
  return {mix(ground.red(), color.red()), mix(ground.green(), color.green()),
          mix(ground.blue(), color.blue())};
}

QColor text_color_on(const QColor& ground) {
  return qGray(ground.rgb()) > 140 ? Qt::black : Qt::white;
}

QColor color_of_kind(const Theme& theme, SpanKind kind) {
  switch (kind) {
    case SpanKind::call:
      return theme.color(Color::grey);
    case SpanKind::blocked:
      return theme.color(Color::purple);
    case SpanKind::work:
      return theme.color(Color::blue);
    case SpanKind::host:
      return blended(theme.surface, theme.color(Color::brown), 0.6);
    case SpanKind::idle:
      return blended(theme.surface, theme.color(Color::orange), 0.42);
    case SpanKind::timer:
      return theme.text;
    default:
      return blended(theme.surface, theme.muted, 0.25);
  }
}

TimelineRows::TimelineRows(std::shared_ptr<const trace::TimelineIndex> index,
                           const std::vector<std::string>& phases)
    : index_(std::move(index)) {
  for (const SpanLabel& label : timeline().labels) kinds_.insert(label.kind);
  rank_kernels();
  number_phases(phases);
  const std::size_t count = timeline().processes.size();
  const std::vector<bool> used = lanes_of_steps(*index_);
  for (std::size_t i = 0; i < count; ++i) add_rows((timeline().main_process + i) % count, used);
  std::stable_partition(rows_.begin(), rows_.end(), [&](const Row& row) { return used[row.lane]; });
  add_headings();
  const auto is_placed = [&](const RacingAccess& access) {
    constexpr Duration kYear{3e13};
    return row_of_lane(access.lane) && -kYear < access.start && access.start <= access.end &&
           access.end < kYear;
  };
  std::ranges::copy_if(timeline().edges, std::back_inserter(races_), [&](const MissingEdge& race) {
    return is_placed(race.earlier) && is_placed(race.later);
  });
}

void TimelineRows::rank_kernels() {
  const std::vector<SpanLabel>& labels = timeline().labels;
  const trace::SpanTotals totals = index_->totals(std::array{trace::Window{}});
  std::map<std::string_view, trace::Time> times;
  for (std::size_t id = 0; id < labels.size(); ++id) {
    if (labels[id].kind == SpanKind::work) times[labels[id].name] += totals.labels[id].time;
  }
  std::vector<std::pair<std::string_view, trace::Time>> order(times.begin(), times.end());
  std::ranges::stable_sort(order, std::greater(), [](const auto& one) { return one.second; });
  for (const auto& [name, time] : order) ranks_.emplace(name, ranks_.size());
  for (const SpanLabel& label : labels)
    label_ranks_.push_back(label.kind == SpanKind::work ? ranks_.at(label.name) : 0);
}

void TimelineRows::number_phases(const std::vector<std::string>& by_path) {
  std::map<std::string_view, std::size_t> numbers{{"", 0}};
  for (const SpanLabel& label : timeline().labels) {
    const std::string_view name =
        label.path && *label.path < by_path.size() ? std::string_view(by_path[*label.path]) : "";
    const auto [number, is_new] = numbers.try_emplace(name, phase_names_.size());
    if (is_new) phase_names_.emplace_back(name);
    phases_.push_back(number->second);
  }
}

void TimelineRows::add_rows(std::size_t process, const std::vector<bool>& used) {
  const std::vector<TimelineLane>& lanes = timeline().lanes;
  std::vector<std::size_t> own;
  std::map<LaneKind, std::size_t> counts;
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    // A loop that turned out to be a warm-up has no number.
    if (lanes[lane].process != process ||
        (lanes[lane].kind == LaneKind::steps && !lanes[lane].loop))
      continue;
    own.push_back(lane);
    ++counts[lanes[lane].kind];
  }
  // Each thread's ranges stand over its calls, and what the steps hardly use comes last.
  std::ranges::stable_sort(own, {}, [&](std::size_t id) {
    const TimelineLane& lane = lanes[id];
    return std::tuple(!used[id], lane.kind == LaneKind::ranges ? LaneKind::thread : lane.kind,
                      lane.loop.value_or(lane.number), lane.kind, lane.depth);
  });
  std::map<LaneKind, std::size_t> positions;
  for (const std::size_t id : own) {
    const TimelineLane& lane = lanes[id];
    const std::size_t position = positions[lane.kind]++;
    // A handful of spans shows as much by itself.
    if (lane.kind == LaneKind::gpu && timeline().processes[process].empty() && !has(SpanKind::idle))
      continue;
    if (lane.kind == LaneKind::stream && position == 0 && phase_names_.size() > 2)
      rows_.push_back({Row::Kind::phases, "Launched by", id, process});
    const bool is_nested =
        lane.depth > 0 && !rows_.empty() && rows_.back().kind == Row::Kind::ranges;
    rows_.push_back({static_cast<Row::Kind>(lane.kind),
                     is_nested ? ""
                               : name_of_lane(lane, position, counts[lane.kind],
                                              timeline().id == kProfileTimeline),
                     id, process});
  }
}

void TimelineRows::add_headings() {
  if (timeline().processes.size() < 2) return;
  for (Row& row : std::exchange(rows_, {})) {
    if (rows_.empty() || rows_.back().process != row.process)
      rows_.push_back({Row::Kind::heading, timeline().processes[row.process], 0, row.process});
    rows_.push_back(std::move(row));
  }
}

TimelineRows TimelineRows::with_spans_in(Range range) const {
  const std::vector<trace::TrackPixels> tracks =
      trace::track_pixels(*index_, Duration{range.low}, Duration{range.high}, 1);
  std::set<std::size_t> racing;
  for (const MissingEdge& race : races_) {
    if (range_of(race).low <= range.high && range_of(race).high >= range.low)
      racing.insert({race.earlier.lane, race.later.lane});
  }
  TimelineRows kept = *this;
  std::erase_if(kept.rows_, [&](const Row& row) {
    const auto& pixels = tracks[trace::track_of_lane(row.lane)].pixels;
    return row.kind == Row::Kind::heading ||
           (row.kind != Row::Kind::gpu && !racing.contains(row.lane) &&
            (pixels.empty() || pixels.front().weight < 0));
  });
  kept.add_headings();
  return kept;
}

std::optional<std::size_t> TimelineRows::row_of(const trace::PackedSpan& span) const {
  return row_of_lane(index_->label_of(span).lane);
}

std::optional<std::size_t> TimelineRows::row_of_lane(std::size_t lane) const {
  const auto row = std::ranges::find_if(
      rows_, [lane](const Row& one) { return one.lane == lane && one.kind < Row::Kind::phases; });
  return row != rows_.end() ? std::optional<std::size_t>(row - rows_.begin()) : std::nullopt;
}

Range TimelineRows::whole() const {
  Range all = range_of(index_->whole());
  // The host's access may follow its last call.
  for (const MissingEdge& race : races_)
    all = {std::min(all.low, range_of(race).low), std::max(all.high, range_of(race).high)};
  const double margin = 0.015 * std::max(all.length(), 1e-3);
  return {all.low - margin, all.high + margin};
}

QColor TimelineRows::color_of(const Theme& theme, std::uint32_t label) const {
  const SpanLabel& own = timeline().labels[label];
  if (own.kind == SpanKind::work) return color_of_rank(theme, label_ranks_[label]);
  if (own.kind == SpanKind::step)
    return blended(theme.surface, own.tone ? theme.muted : theme.accent, own.tone ? 0.14 : 0.22);
  return own.tone.value_or(Tone::plain) == Tone::plain
             ? color_of_kind(theme, own.kind)
             : theme.color(own.tone.value_or(Tone::plain));
}

QColor TimelineRows::color_of_kernel(const Theme& theme, const std::string& name) const {
  const auto rank = ranks_.find(name);
  return color_of_rank(theme, rank != ranks_.end() ? rank->second : 0);
}

}  // namespace syncscope
