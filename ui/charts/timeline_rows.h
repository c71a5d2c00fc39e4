#pragma once

#include <memory>

#include "core/report/scale.h"
#include "core/timeline/timeline_index.h"
#include "ui/theme.h"

namespace syncscope {

/// How a timeline is set out: its rows from the top, and the colour of each label.
class TimelineRows {
 public:
  struct Row {
    /// After those of LaneKind.
    enum class Kind { steps, timers, gpu, ranges, thread, stream, phases, heading };

    Kind kind = Kind::thread;
    std::string name;
    std::size_t lane = 0;
    std::size_t process = 0;
  };

  /// `phases` names the part of the step that each of a profile's paths is in.
  explicit TimelineRows(std::shared_ptr<const trace::TimelineIndex> index,
                        const std::vector<std::string>& phases = {});

  const trace::TimelineIndex& index() const { return *index_; }
  const Timeline& timeline() const { return index_->timeline(); }
  const std::vector<Row>& rows() const { return rows_; }
  /// For a picture, which cannot scroll past empty rows.
  TimelineRows with_spans_in(Range range) const;
  std::optional<std::size_t> row_of(const trace::PackedSpan& span) const;
  std::optional<std::size_t> row_of_lane(std::size_t lane) const;
  /// The timeline's edges, less any that a damaged file puts outside it.
  const std::vector<MissingEdge>& races() const { return races_; }
  bool has(SpanKind kind) const { return kinds_.contains(kind); }
  /// All of it, with a margin, in µs.
  Range whole() const;

  QColor color_of(const Theme& theme, std::uint32_t label) const;
  /// The longest kernels get the colours that differ most.
  QColor color_of_kernel(const Theme& theme, const std::string& name) const;
  /// An index into phase_names. Zero for none.
  std::size_t phase_of(std::uint32_t label) const { return phases_[label]; }
  const std::vector<std::string>& phase_names() const { return phase_names_; }

 private:
  void rank_kernels();
  void number_phases(const std::vector<std::string>& by_path);
  void add_rows(std::size_t process, const std::vector<bool>& used);
  void add_headings();

  std::shared_ptr<const trace::TimelineIndex> index_;
  std::vector<Row> rows_;
  std::vector<MissingEdge> races_;
  std::set<SpanKind> kinds_;
  std::map<std::string, std::size_t> ranks_;  ///< Of the kernels, by name.
  std::vector<std::size_t> label_ranks_;
  std::vector<std::size_t> phases_;
  std::vector<std::string> phase_names_{""};
};

QColor color_of_kind(const Theme& theme, SpanKind kind);
/// An opaque mix, with that share of `color`.
QColor blended(const QColor& ground, const QColor& color, double share);
/// Black or white.
QColor text_color_on(const QColor& ground);

inline Range range_of(trace::Window window) {
  return {Duration(window.from).count(), Duration(window.to).count()};
}
/// From the start of the access that ran first to the end of the one that ran last.
inline Range range_of(const MissingEdge& race) {
  return {std::min(race.earlier.start, race.later.start).count(),
          std::max(race.earlier.end, race.later.end).count()};
}
inline trace::Time time_of_position(double microseconds) {
  return std::chrono::round<trace::Time>(Duration{microseconds});
}

}  // namespace syncscope
