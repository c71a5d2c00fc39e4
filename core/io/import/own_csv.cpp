#include <algorithm>
#include <cmath>

#include "core/io/import/imported_run.h"
#include "core/io/import/readers.h"
#include "core/model/format.h"
#include "core/model/words.h"

namespace syncscope {
namespace {

bool is_own_header(const Row& row) {
  return row.has("workload") && row.has("size") && row.has("timer") &&
         (row.has("median_us") || row.has("sample_us"));
}

struct OwnHeader {
  Row row;
  char delimiter = ',';
};

/// Sorting may have moved it anywhere.
std::optional<OwnHeader> find_own_header(std::string_view text) {
  for (const std::string_view word : {"workload", "Workload", "WORKLOAD"}) {
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string_view::npos;) {
      const std::size_t start = text.find_last_of("\r\n", at) + 1;
      at = std::min(text.find_first_of("\r\n", at), text.size());
      const std::string_view line = text.substr(start, at - start);
      if (line.size() > 4 * kKi) continue;
      const char delimiter = delimiter_of_header(line);
      if (Row row = cells_of({0, {std::string(line)}}, delimiter); is_own_header(row))
        return OwnHeader{std::move(row), delimiter};
    }
  }
  return std::nullopt;
}

/// The cells of our CSV of summaries or of raw samples, also after a trip through a spreadsheet.
class OwnCells {
 public:
  OwnCells(const Row& header, const CellReader& reader) : header_(header), reader_(reader) {}

  std::size_t column(std::string_view heading) const {
    const auto [entry, is_new] = columns_.try_emplace(heading);
    if (is_new) entry->second = header_.find(heading);
    return entry->second;
  }

  std::string text(const Row& row, std::string_view heading) const {
    const std::string_view cell = row.at(column(heading));
    // The apostrophe that kept it from being run as a formula.
    const bool guarded =
        cell.starts_with('\'') && trimmed(cell.substr(1)).find_first_of("=+-@'") == 0;
    return std::string(cell.substr(guarded ? 1 : 0));
  }

  std::optional<Duration> time(const Row& row, std::string_view heading) const {
    return reader_.time(row, column(heading), TimeUnit::us);
  }
  Size count(const Row& row, std::string_view heading) const {
    return row.at(column(heading)).empty() ? 0 : reader_.size(row, column(heading));
  }

  template <class Enum>
  Enum choice(const Row& row, const char* heading, Enum otherwise) const {
    const std::string name = lower_case(text(row, heading));
    return name.empty()
               ? otherwise
               : parse_name<Enum>("line " + std::to_string(row.line) + ", " + heading, name);
  }

  Point point(const Row& row) const {
    if (row.cells.size() <= column("status") && column("status") < kMostColumns)
      row.reject("the row is cut short");
    Point point{{text(row, "workload"), parameters(row), choice(row, "cache", CacheMode::hot)},
                lower_case(text(row, "timer")),
                choice(row, "status", Status::ok),
                text(row, "note")};
    for (const Launch launch : {Launch::guessed, Launch::doubtful}) {
      const std::string caveat = caveat_of(launch);
      if (!point.note.ends_with(caveat)) continue;
      point.launch = launch;
      point.note.resize(point.note.size() - std::min(point.note.size(), caveat.size() + 2));
    }
    if (!row.at(column("size")).empty()) point.at[kSizeAxis] = count(row, "size");
    point.correction = time(row, "correction_us").value_or(Duration{});
    point.correction_error = time(row, "correction_error_us").value_or(Duration{});
    point.tick = time(row, "tick_us").value_or(Duration{});
    if (const auto clock = reader_.number(row, column("sm_mhz"))) point.sensors = {.sm_mhz = clock};
    point.joules = reader_.number(row, column("joules"));
    if (point.status == Status::ok && column("median_us") < kMostColumns) sum_up(row, point);
    return point;
  }

 private:
  Coordinates parameters(const Row& row) const {
    std::vector<std::string> settings;
    const std::string all = text(row, "parameters");
    for (const std::string_view word : split(all, ' ')) {
      if (word.empty()) continue;
      // A word may have spaces of its own: "T=unsigned int".
      if (settings.empty() || has(word, "=")) settings.emplace_back();
      settings.back() = join({settings.back(), std::string(word)}, " ");
    }
    Coordinates values;
    for (const std::string& setting : settings) {
      const std::vector<std::string_view> parts = split(setting, '=');
      if (parts.size() != 2 || parts[0].empty() || parts[0] == kSizeAxis || parts[1].empty())
        row.reject(in_quotes(setting) + " is not a parameter such as block=256");
      const Numeral numeral = numeral_or_empty(parts[1]);
      const std::optional<double> number = numeral.value(DecimalMark::point);
      // What a double would round stays as it is written.
      const bool is_number = number && !numeral.is_nan() && numeral.unit.empty() &&
                             (std::abs(*number) < 1e15 || Value(*number).text() == parts[1]);
      values[std::string(parts[0])] = is_number ? Value(*number) : Value(std::string(parts[1]));
    }
    return values;
  }

  void sum_up(const Row& row, Point& point) const {
    const auto median = time(row, "median_us");
    if (!median) row.reject("a row that is ok needs its median_us");
    Summary summary{.count = count(row, "samples"),
                    .median = *median,
                    .mean = time(row, "mean_us"),
                    .stddev = time(row, "stddev_us"),
                    .min = time(row, "min_us"),
                    .max = time(row, "max_us")};
    const auto low = time(row, "ci_low_us");
    const auto high = time(row, "ci_high_us");
    if (low && high) summary.interval = Interval{*low, *high};
    point.summary = summary;
    const auto amount = [&](const char* heading) {
      return reader_.number(row, column(heading)).value_or(0) * 1e3 * median->count();
    };
    point.work = {.bytes = amount("gb_per_s"), .flops = amount("gflop_per_s")};
  }

  const Row& header_;
  const CellReader& reader_;
  mutable std::map<std::string_view, std::size_t> columns_;
};

/// Gathers rows into points in whatever order they come.
class OwnRows {
 public:
  explicit OwnRows(const OwnCells& cells) : cells_(cells) {}

  void add(const Row& row) {
    const std::optional<Duration> sample = cells_.time(row, "sample_us");
    if (!sample || !is_of_last_point(row)) {
      Gathered one{cells_.point(row), cells_.text(row, "device"), cells_.text(row, "run"),
                   cells_.choice(row, "outcome", Outcome::completed)};
      if (!sample && !one.point.summary && one.point.status == Status::ok)
        row.reject("the row has no time");
      last_ = points_.size();
      if (sample) last_ = indices_.try_emplace(one.key(), last_).first->second;
      if (last_ == points_.size()) points_.push_back(std::move(one));
      last_row_ = sample ? row : Row();
    }
    if (sample) points_[last_].samples.emplace_back(cells_.count(row, "sample"), *sample);
  }

  Recording finish(const Catalogue* catalogue) {
    if (points_.empty()) throw InputError("it has a header and no rows.");
    ImportedRuns runs(kOwnCsvSource, catalogue);
    for (Gathered& one : points_) {
      const DeviceInfo device{.name = one.device, .is_gpu = one.device != kCpuDeviceName};
      for (std::vector<Duration>& samples : series_of(one)) {
        // Files that were joined by hand do not name their runs, but their points come round again.
        ImportedRun& run = runs.lacking(one.point, device, one.run);
        if (one.outcome != Outcome::completed) run.run().finish.outcome = one.outcome;
        // Only an import has no device, and so these are not our timers.
        if (one.device == kUnknownDevice) run.start().source = kTableSource;
        Point point = one.point;
        point.samples = std::move(samples);
        run.add_point(std::move(point));
      }
    }
    return runs.finish();
  }

 private:
  /// Each run has its own correction, which tells those of a joined file apart.
  using Key = std::tuple<std::string, std::string, Case, std::string, Duration>;

  struct Gathered {
    Point point;
    std::string device;
    std::string run;
    Outcome outcome;
    std::vector<std::pair<Size, Duration>> samples;  ///< With their numbers, or 0.

    Key key() const { return {device, run, point, point.timer, point.correction}; }
  };

  /// In the order of their numbers. A number that comes again belongs to a further run.
  static std::vector<std::vector<Duration>> series_of(Gathered& one) {
    std::ranges::stable_sort(one.samples, {}, &std::pair<Size, Duration>::first);
    std::vector<std::vector<Duration>> series(1);
    std::size_t repeat = 0;
    for (Size last = 0; const auto& [number, sample] : std::exchange(one.samples, {})) {
      repeat = number > 0 && std::exchange(last, number) == number ? repeat + 1 : 0;
      if (repeat == series.size()) series.emplace_back();
      series[repeat].push_back(sample);
    }
    return series;
  }

  bool is_of_last_point(const Row& row) const {
    if (row.cells.size() != last_row_.cells.size()) return false;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (row.cells[i] != last_row_.cells[i] && i != cells_.column("sample") &&
          i != cells_.column("sample_us"))
        return false;
    }
    return true;
  }

  const OwnCells& cells_;
  std::vector<Gathered> points_;
  std::map<Key, std::size_t> indices_;
  Row last_row_;
  std::size_t last_ = 0;
};

}  // namespace

std::optional<Recording> read_own_csv(std::string_view text, const ImportOptions& options) {
  const std::optional<OwnHeader> header = find_own_header(text);
  if (!header) return std::nullopt;
  const std::size_t workload = header->row.find("workload");
  const std::size_t timer = header->row.find("timer");
  RowReader reader(text, header->delimiter);
  bool is_under_header = false;
  const auto next_data_row = [&] {
    std::optional<Row> row;
    while ((row = reader.next())) {
      const bool is_header =
          row->at(workload) == header->row.at(workload) && row->at(timer) == header->row.at(timer);
      is_under_header = is_under_header || is_header;
      const bool is_remark =
          row->at(timer).empty() && (!is_under_header || mentions(row->at(0), {"total", "totals"}));
      if (!is_header && !is_remark) break;
    }
    return row;
  };
  // The first rows settle the decimal mark, and the rest are never all held at once.
  std::vector<Row> first;
  while (std::optional<Row> row = first.size() < 5000 ? next_data_row() : std::nullopt)
    first.push_back(*std::move(row));
  const CellReader numbers(first, header->delimiter, options.decimal);
  const OwnCells cells(header->row, numbers);
  OwnRows rows(cells);
  for (const Row& row : first) rows.add(row);
  while (const std::optional<Row> row = next_data_row()) rows.add(*row);
  return rows.finish(options.catalogue);
}

}  // namespace syncscope
