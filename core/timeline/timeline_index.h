#pragma once

#include <list>

#include "core/timeline/block_summary.h"

namespace syncscope::trace {

/// The steps of one loop, in order.
class StepList {
 public:
  void append(std::span<const StepSpan> steps);
  std::size_t size() const { return ends_.empty() ? 0 : ends_.back(); }
  const StepSpan& operator[](std::size_t position) const;
  /// The position of the first that ends after then.
  std::size_t first_after(Time time) const;

  template <class Visit>
  void visit(std::size_t from, std::size_t to, Visit visit) const {
    for (std::size_t run = run_of(from); from < std::min(to, size()); ++run) {
      const std::size_t first = ends_[run] - runs_[run].size();
      for (const std::size_t end = std::min(to, ends_[run]); from < end; ++from)
        visit(runs_[run][from - first]);
    }
  }

 private:
  std::size_t run_of(std::size_t position) const;

  std::vector<std::span<const StepSpan>> runs_;
  std::vector<std::size_t> ends_;
};

/// What lies in a stretch of time. A span counts where it starts, and its time is cut to fit.
struct SpanTotals {
  struct Total {
    std::size_t count = 0;
    Time time{};
    std::uint64_t amount = 0;
  };
  std::vector<Total> labels;
  std::vector<Time> busy;  ///< By process.
};

/// A timeline with a summary of each block, so that a question about it unpacks only a few.
/// It keeps the latest that it unpacked, and so serves one thread.
class TimelineIndex {
 public:
  using Spans = std::shared_ptr<const std::vector<PackedSpan>>;

  /// It takes over what `earlier` knows of the blocks that they share. Throws an InputError if the
  /// timeline is damaged.
  explicit TimelineIndex(Timeline timeline, const TimelineIndex* earlier = nullptr);

  /// In its packed form.
  const Timeline& timeline() const { return timeline_; }
  const SpanLabel& label_of(const PackedSpan& span) const { return timeline_.labels[span.label]; }
  const std::vector<LabelTracks>& labels() const { return labels_; }
  /// With the number of a step or a range.
  std::string name_of(const PackedSpan& span) const;

  std::size_t block_count() const { return summaries_.size(); }
  const BlockSummary& summary(std::size_t block) const { return *summaries_[block]; }
  Spans spans(std::size_t block) const;

  Window whole() const { return whole_; }
  /// Those of a profile's main loop.
  const StepList& steps() const { return steps_; }
  SpanTotals totals(std::span<const Window> windows) const;

 private:
  void find_tracks();
  void add_totals(std::size_t block, Window window, SpanTotals& totals) const;

  Timeline timeline_;
  std::vector<LabelTracks> labels_;
  std::vector<std::shared_ptr<const BlockSummary>> summaries_;
  Window whole_ = kNoTime;
  StepList steps_;
  mutable std::list<std::pair<std::size_t, Spans>> unpacked_;  ///< The latest first.
};

}  // namespace syncscope::trace
