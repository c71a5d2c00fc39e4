#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "core/io/import/imported_run.h"
#include "core/io/import/readers.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

using Words = std::initializer_list<std::string_view>;

bool mentions(std::string_view text, Words wanted) {
  return std::ranges::any_of(words_of(text), [&](const std::string& word) {
    return std::ranges::count(wanted, word) > 0;
  });
}

bool is_numeral(std::string_view cell) { return numeral_of(cell).has_value(); }

std::size_t first_numeral(const Row& row) {
  return static_cast<std::size_t>(std::ranges::find_if(row.cells, is_numeral) - row.cells.begin());
}

/// The index of the first row of numbers. A title can hold numbers too, so the commonest shape of
/// row decides.
std::size_t find_body(const std::vector<Row>& rows) {
  std::map<std::pair<std::size_t, std::size_t>, std::vector<std::size_t>> shapes;
  for (std::size_t i = 0; i < std::min<std::size_t>(rows.size(), 1000); ++i) {
    if (std::ranges::count_if(rows[i].cells, is_numeral) >= 2)
      shapes[{first_numeral(rows[i]), rows[i].cells.size()}].push_back(i);
  }
  if (shapes.empty()) {
    throw InputError("no line holds a size and a time. It is not a recording, a plan or a table.");
  }
  const auto commonest = std::ranges::max_element(shapes, {}, [](const auto& shape) {
    return std::pair(shape.second.size(), shape.second.front());
  });
  std::size_t body = commonest->second.front();
  while (body > 0 && rows[body - 1].cells.size() > 1 &&
         is_numeral(rows[body - 1].at(commonest->first.first)))
    --body;
  return body;
}

struct Column {
  std::size_t index = 0;
  std::string heading;
  std::optional<TimeUnit> unit;
  bool numeric = false;
  bool has_other_unit = false;  ///< Its cells count something that is not time.
};

/// The headings above the body, with a row of units joined to them.
std::vector<std::string> headings_above(std::span<const Row> above, std::size_t width,
                                        char delimiter) {
  std::vector<std::string> cells = above.empty() ? std::vector<std::string>() : above.back().cells;
  const auto is_only_unit = [](const std::string& cell) {
    return words_of(cell).size() == 1 && time_unit_in(cell);
  };
  if (above.size() > 1 && std::ranges::any_of(cells, is_only_unit) &&
      above.end()[-2].cells.size() == cells.size() && !above.end()[-2].cells.back().empty()) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string& upper = above.end()[-2].cells[i];
      cells[i] = time_unit_in(upper) ? upper : join({upper, cells[i]}, " ");
    }
  }
  if (delimiter == ' ' && !cells.empty() && cells[0] == "#") cells.erase(cells.begin());
  // Between blanks a heading may be several words. It ends at a word for size, or at its unit.
  for (std::size_t i = 0; delimiter == ' ' && cells.size() > width && i + 1 < cells.size();) {
    const bool is_whole =
        time_unit_in(cells[i]) || cells[i].ends_with(')') ||
        (i == 0 && mentions(cells[i], {"size", "n", "elements", "bytes", "length"}));
    if (is_whole && i + 1 < width) {
      ++i;
    } else {
      cells[i] += ' ' + cells[i + 1];
      cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(i) + 1);
    }
  }
  // One cell above several columns is a title.
  if (std::ssize(cells) - std::ranges::count(cells, "") < 2 && (cells.empty() || !cells[0].empty()))
    cells.clear();
  cells.resize(width);
  return cells;
}

/// Headings set the width, so that a number split at its decimal comma is refused and not cut.
std::size_t width_of(std::span<const Row> above, std::span<const Row> body, char delimiter) {
  if (delimiter != ' ' && !above.empty() && above.back().cells.size() > 1)
    return above.back().cells.size();
  return std::max(body.front().cells.size(), body[body.size() > 1 ? 1 : 0].cells.size());
}

std::vector<Column> describe_columns(std::span<const Row> body,
                                     const std::vector<std::string>& headings) {
  std::vector<Column> columns;
  for (const std::string& heading : headings) {
    Column column{columns.size(), heading, time_unit_in(heading)};
    for (const Row& row : body.first(std::min<std::size_t>(body.size(), 1000))) {
      const auto numeral = numeral_of(row.at(column.index));
      if (!numeral || column.numeric) continue;
      column.numeric = true;
      if (!column.unit) column.unit = time_unit_of(numeral->unit);
      column.has_other_unit = !numeral->unit.empty() && !column.unit;
    }
    columns.push_back(std::move(column));
  }
  return columns;
}

/// What each column is for.
struct Roles {
  Column size;
  std::vector<Column> times;
  std::size_t label = kMostColumns;
  std::size_t timer = kMostColumns;
  std::size_t unit = kMostColumns;
  std::size_t block = kMostColumns;
};

bool names_time(const Column& column) {
  return column.unit || mentions(column.heading, {"time", "runtime", "duration", "elapsed",
                                                  "latency", "median", "mean"});
}

bool names_block(const Column& column) {
  return mentions(column.heading, {"block", "threads", "blocksize"});
}

/// Keeps the columns that pass, unless none does.
template <class Test>
void prefer(std::vector<Column>& columns, Test passes) {
  if (std::ranges::any_of(columns, passes)) std::erase_if(columns, std::not_fn(passes));
}

Roles assign_roles(const std::vector<Column>& columns) {
  Roles roles;
  for (const Column& column : columns) {
    if (column.numeric) {
      roles.times.push_back(column);
    } else if (mentions(column.heading, {"unit", "units"})) {
      roles.unit = column.index;
    } else if (mentions(column.heading, {"timer", "method"})) {
      roles.timer = column.index;
    } else if (!column.heading.empty() &&
               !mentions(column.heading, {"note", "notes", "comment", "status", "date"})) {
      roles.label = std::min(roles.label, column.index);
    }
  }
  if (roles.times.empty())
    throw InputError("none of the columns under its headings holds numbers.");
  std::vector<Column> sizes = roles.times;
  prefer(sizes, [](const Column& c) {
    return mentions(c.heading, {"size", "n", "elements", "bytes", "length"}) && !names_block(c);
  });
  prefer(sizes, std::not_fn(names_time));
  roles.size = sizes.front();
  std::erase_if(roles.times, [&](const Column& c) {
    if (c.index != roles.size.index && names_block(c) && !names_time(c)) roles.block = c.index;
    const bool is_rate =
        !c.unit && (c.heading.find_first_of("/%") != std::string::npos ||
                    mentions(c.heading, {"bandwidth", "speedup", "gflops", "throughput"}));
    return c.index == roles.size.index || c.index == roles.block || c.has_other_unit || is_rate;
  });
  prefer(roles.times, names_time);
  prefer(roles.times, [](const Column& c) {
    return !mentions(c.heading,
                     {"std", "stddev", "stdev", "sd", "deviation", "error", "min", "max"});
  });
  if (roles.times.empty()) throw InputError("it has sizes, and no column of times.");
  return roles;
}

/// A heading less its unit: "Kernel time" for "Kernel time (msec)".
std::string without_unit(const std::string& heading) {
  const std::size_t last = heading.find_last_of(" _([");
  const bool ends_in_unit = last != std::string::npos && time_unit_in(heading.substr(last));
  return std::string(trimmed(heading.substr(0, ends_in_unit ? last : std::string::npos)));
}

/// The rows that hold figures: not comments, repeated headings, or the notes and totals at the end.
std::vector<const Row*> figure_rows(std::span<const Row> body, const Row* header,
                                    const Roles& roles) {
  const auto is_footer = [&](const Row& row) {
    return !is_numeral(row.at(roles.size.index)) &&
           (!is_numeral(row.at(roles.times.front().index)) ||
            mentions(row.at(0), {"total", "sum", "mean", "average"}));
  };
  while (body.size() > 1 && is_footer(body.back())) body = body.first(body.size() - 1);
  std::vector<const Row*> rows;
  for (const Row& row : body) {
    if (!row.at(0).starts_with('#') && (!header || row.cells != header->cells))
      rows.push_back(&row);
  }
  return rows;
}

WorkloadInfo workload_by(const std::string& name, const Column& size, std::string_view first_cell) {
  const bool in_bytes =
      mentions(size.heading, {"bytes", "b", "kb", "kib", "mb", "mib", "gb", "gib"}) ||
      first_cell.ends_with('B');
  return {.name = name,
          .size_unit = in_bytes || size.heading.empty() ? "size" : lower_case(size.heading),
          .size_quantity = in_bytes ? Quantity::bytes : Quantity::count};
}

/// The cell with the unit that its heading gives for all, as in "Size (MiB)".
Row with_size_unit(Row row, const Column& size) {
  if (size.index >= row.cells.size() ||
      !numeral_of(row.cells[size.index]).value_or(Numeral{}).unit.empty())
    return row;
  for (const std::string& word : words_of(size.heading)) {
    if (mentions(word, {"kb", "kib", "mb", "mib", "gb", "gib"}))
      row.cells[size.index] += ' ' + word;
  }
  return row;
}

/// Only from a title that speaks of times: "s" and "us" are common words.
std::optional<TimeUnit> unit_in_titles(std::span<const Row> titles) {
  for (const Row& title : titles) {
    const std::string text = join(title.cells, " ");
    const std::optional<TimeUnit> unit = time_unit_in(text);
    if (unit && mentions(text, {"time", "times", "timings", "unit", "units"})) return unit;
  }
  return std::nullopt;
}

std::string timer_name(const Row& row, const Column& column, const Roles& roles) {
  const std::string given(row.at(roles.timer));
  const bool several = roles.times.size() > 1;
  std::string name =
      lower_case(join({given, several || given.empty() ? without_unit(column.heading) : ""}, " "));
  if (!name.empty()) return name;
  return several ? fmt::format("column {}", column.index + 1) : "time";
}

}  // namespace

Recording read_plain_table(const CellGrid& grid, const std::string& name,
                           const ImportOptions& options) {
  const std::span<const Row> all(grid.rows);
  const std::span<const Row> above = all.first(find_body(grid.rows));
  const std::span<const Row> body = all.subspan(above.size());
  const std::size_t width = width_of(above, body, grid.delimiter);
  const Roles roles =
      assign_roles(describe_columns(body, headings_above(above, width, grid.delimiter)));

  const std::optional<TimeUnit> for_all = options.unit ? options.unit : unit_in_titles(above);

  const std::vector<const Row*> rows =
      figure_rows(body, above.empty() ? nullptr : &above.back(), roles);
  // Labels name workloads only if they tell rows of one size apart, or come more than once.
  std::set<std::string_view> labels;
  std::set<std::string_view> sizes;
  for (const Row* row : rows) {
    labels.insert(row->at(roles.label));
    sizes.insert(row->at(roles.size.index));
  }
  const bool labelled = labels.size() < rows.size() || sizes.size() < rows.size();

  const CellReader reader(body, grid.delimiter, options.decimal);
  ImportedRun run(kTableSource, "");
  for (const Row* row : rows) {
    const auto spills = [](const std::string& cell) { return is_numeral(cell); };
    if (std::ranges::any_of(std::span(row->cells).subspan(std::min(width, row->cells.size())),
                            spills)) {
      row->reject(
          fmt::format("it has {} cells, and the table has {} columns", row->cells.size(), width));
    }
    Point like{
        {labelled && !row->at(roles.label).empty() ? std::string(row->at(roles.label)) : name,
         at_size(reader.size(with_size_unit(*row, roles.size), roles.size.index))}};
    if (const auto block = reader.number(*row, roles.block)) like.at[kBlockAxis] = *block;
    run.describe(workload_by(like.workload, roles.size, row->at(roles.size.index)));
    for (const Column& column : roles.times) {
      std::optional<TimeUnit> unit = time_unit_of(row->at(roles.unit));
      if (!unit) unit = time_unit_in(column.heading);
      like.timer = timer_name(*row, column, roles);
      if (const auto time = reader.time(*row, column.index, unit ? unit : for_all))
        run.add_sample(like, *time);
    }
  }
  return {{run.finish()}};
}

}  // namespace syncscope
