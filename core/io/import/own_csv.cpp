#include <algorithm>
#include <span>

#include "core/io/import/imported_run.h"
#include "core/io/import/readers.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

/// Our CSV of summaries or of raw samples, also after a trip through a spreadsheet.
class OwnCsv {
 public:
  OwnCsv(const Row& header, const CellReader& reader) : header_(header), reader_(reader) {}

  std::string text(const Row& row, std::string_view heading) const {
    const std::string_view cell = row.at(header_.find(heading));
    // The apostrophe that kept it from being run as a formula.
    const bool guarded =
        cell.starts_with('\'') && trimmed(cell.substr(1)).find_first_of("=+-@'") == 0;
    return std::string(cell.substr(guarded ? 1 : 0));
  }

  std::optional<Duration> time(const Row& row, std::string_view heading) const {
    return reader_.time(row, header_.find(heading), TimeUnit::us);
  }

  Point point(const Row& row) const {
    if (row.cells.size() <= header_.find("status") && header_.has("status"))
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
    // A case whose other axes say all has no n.
    if (point.at.empty() || !text(row, "size").empty())
      point.at[kSizeAxis] = reader_.size(row, header_.find("size"));
    point.correction = time(row, "correction_us").value_or(Duration{});
    if (point.status == Status::ok && header_.has("median_us")) sum_up(row, point);
    return point;
  }

 private:
  template <class Enum>
  Enum choice(const Row& row, const char* heading, Enum otherwise) const {
    const std::string name = lower_case(text(row, heading));
    return name.empty()
               ? otherwise
               : parse_name<Enum>("line " + std::to_string(row.line) + ", " + heading, name);
  }

  Coordinates parameters(const Row& row) const {
    std::vector<std::string> settings;
    const std::string all = text(row, "parameters");
    for (const std::string_view word : split(all, ' ')) {
      // A word may have spaces of its own: "T=unsigned int".
      if (!word.empty() && (settings.empty() || word.find('=') != std::string_view::npos))
        settings.emplace_back();
      if (!word.empty()) settings.back() = join({settings.back(), std::string(word)}, " ");
    }
    Coordinates values;
    for (const std::string& setting : settings) {
      const std::vector<std::string_view> parts = split(setting, '=');
      const auto number = numeral_of(parts.back()).value_or(Numeral{}).value(DecimalMark::point);
      const bool is_word = !parts.back().empty() && parts.back()[0] > '9';
      if (parts.size() != 2 || parts[0].empty() || parts[0] == kSizeAxis || (!number && !is_word))
        row.reject(in_quotes(setting) + " is not a parameter such as block=256");
      values[std::string(parts[0])] =
          is_word ? Value(std::string(parts[1])) : Value(number.value_or(0));
    }
    return values;
  }

  void sum_up(const Row& row, Point& point) const {
    const auto median = time(row, "median_us");
    if (!median) row.reject("a row that is ok needs its median_us");
    Summary summary{
        .count = text(row, "samples").empty() ? 0 : reader_.size(row, header_.find("samples")),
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
      return reader_.number(row, header_.find(heading)).value_or(0) * 1e3 * median->count();
    };
    point.work = {.bytes = amount("gb_per_s"), .flops = amount("gflop_per_s")};
  }

  const Row& header_;
  const CellReader& reader_;
};

}  // namespace

std::optional<Recording> read_own_csv(const CellGrid& grid, const ImportOptions& options) {
  const auto is_header = [](const Row& row) {
    return row.has("workload") && row.has("size") && row.has("timer") &&
           (row.has("median_us") || row.has("sample_us"));
  };
  const auto header = std::ranges::find_if(grid.rows, is_header);
  if (header == grid.rows.end()) return std::nullopt;
  const std::span<const Row> rows(header + 1, grid.rows.end());
  const CellReader reader(rows, grid.delimiter, options.decimal);
  const OwnCsv csv(*header, reader);

  Recording recording;
  std::optional<ImportedRun> run;
  std::pair<std::string, std::string> current;  // The run's device and name.
  const auto finish_run = [&] {
    if (run) recording.runs.emplace_back(run->finish()).name = current.second;
  };
  for (const Row& row : rows) {
    if (is_header(row)) continue;
    Point point = csv.point(row);
    const std::optional<Duration> sample = csv.time(row, "sample_us");
    // Files that were joined by hand do not name their runs, but their points come round again.
    const bool repeats = run && run->holds(point) && (!sample || csv.text(row, "sample") == "1");
    const std::pair of_row{csv.text(row, "device"), csv.text(row, "run")};
    if (!run || repeats || of_row != current) {
      finish_run();
      current = of_row;
      run.emplace("SyncScope CSV", current.first, options.catalogue);
      run->start().device.is_gpu = current.first != kCpuDeviceName;
    }
    if (!sample && !point.summary && point.status == Status::ok) row.reject("the row has no time");
    sample ? run->add_sample(std::move(point), *sample) : run->add_point(std::move(point));
  }
  if (!run) throw InputError("it has a header and no rows.");
  finish_run();
  return recording;
}

}  // namespace syncscope
