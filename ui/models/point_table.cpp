#include "ui/models/point_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/format.h"
#include "core/timers/timer.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

struct ColumnText {
  const char* title;
  const char* tip;
  bool numeric;
};

constexpr std::array<ColumnText, PointTable::kColumns> kColumnTexts{{
    {"Workload", "What was timed.", false},
    {"Size", "In the workload's own unit.", true},
    {"Timer", "How it was timed.", false},
    {"Median", "Half of the samples were shorter than this.", true},
    {"95%", "The true median lies this close, 19 times in 20.", true},
    {"Samples", "Readings taken after the warm-up.", true},
    {"Bandwidth", "Bytes moved over the median. GB is 10⁹ bytes.", true},
    {"Arithmetic", "Floating-point operations over the median.", true},
    {"Note", "Why a point has no time, or what to bear in mind.", false},
}};

std::optional<double> number_in(const Point& point, int column) {
  if (column == PointTable::kSize)
    return point.has_size() ? std::optional<double>(point.size()) : std::nullopt;
  if (!point.summary) return std::nullopt;
  const Summary& summary = *point.summary;
  switch (column) {
    case PointTable::kMedian:
      return summary.median.count();
    case PointTable::kInterval:
      if (!summary.interval) return std::nullopt;
      return std::max(summary.median - summary.interval->low,
                      summary.interval->high - summary.median)
          .count();
    case PointTable::kSamples:
      return static_cast<double>(summary.count);
    case PointTable::kBandwidth:
      return bandwidth_of(point);
    case PointTable::kFlopRate:
      return flop_rate_of(point);
    default:
      return std::nullopt;
  }
}

std::string text_in(const Run& run, const Point& point, int column) {
  if (column == PointTable::kWorkload)
    return join({point.workload, format_parameters(point.at)}, " ");
  if (column == PointTable::kTimer) return point.timer;
  if (column == PointTable::kNote) return point.note_with_caveat();
  const std::optional<double> number = number_in(point, column);
  if (!number) return column == PointTable::kMedian ? name_of(point.status) : "";
  switch (column) {
    case PointTable::kSize:
      return format_quantity(run.workload(point.workload).size_quantity, *number);
    case PointTable::kMedian:
      return format_duration(Duration{*number}, 4);
    case PointTable::kInterval:
      return "± " + format_duration(Duration{*number}, 2);
    case PointTable::kSamples:
      return format_number(*number);
    default:
      return (describe_timer(run, point.timer).apparent ? "apparent " : "") +
             format_quantity(
                 column == PointTable::kBandwidth ? Quantity::bandwidth : Quantity::flop_rate,
                 *number);
  }
}

QVariant alignment_of(int column) {
  const bool numeric = kColumnTexts.at(static_cast<std::size_t>(column)).numeric;
  return QVariant::fromValue(Qt::AlignVCenter | (numeric ? Qt::AlignRight : Qt::AlignLeft));
}

}  // namespace

void PointTable::follow(const Run* run) {
  const int rows = run ? static_cast<int>(run->points.size()) : 0;
  if (run != run_) {
    beginResetModel();
    run_ = run;
    rows_ = rows;
    endResetModel();
  } else if (rows > rows_) {
    beginInsertRows({}, rows_, rows - 1);
    rows_ = rows;
    endInsertRows();
  }
}

QVariant PointTable::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const Point& point = run_->points[static_cast<std::size_t>(index.row())];
  const int column = index.column();
  if (role == kSortRole && kColumnTexts.at(static_cast<std::size_t>(column)).numeric) {
    return number_in(point, column).value_or(-1);
  }
  if (role == Qt::DisplayRole || role == kSortRole) return qt_text(text_in(*run_, point, column));
  if (role == Qt::TextAlignmentRole) return alignment_of(column);
  if (role == Qt::ToolTipRole) {
    const std::string tip =
        join({point.note_with_caveat(), point.sensors ? format_sensors(*point.sensors) : ""}, "\n");
    if (!tip.empty()) return as_markup(qt_text(tip));
  }
  if (role == Qt::ForegroundRole) {
    if (is_failure(point.status)) return current_theme().danger;
    const bool is_rate = column == kBandwidth || column == kFlopRate;
    if (!point.summary || column == kNote ||
        (is_rate && describe_timer(*run_, point.timer).apparent)) {
      return current_theme().muted;
    }
  }
  return {};
}

QVariant PointTable::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= kColumns) return {};
  const ColumnText& text = kColumnTexts.at(static_cast<std::size_t>(section));
  if (role == Qt::DisplayRole) return text.title;
  if (role == Qt::ToolTipRole) return text.tip;
  return role == Qt::TextAlignmentRole ? alignment_of(section) : QVariant();
}

}  // namespace syncscope
