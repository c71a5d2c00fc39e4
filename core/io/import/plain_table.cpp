#include <fmt/format.h>

#include <set>

#include "core/io/import/column_roles.h"
#include "core/io/import/headings.h"
#include "core/io/import/imported_run.h"
#include "core/io/import/readers.h"
#include "core/model/format.h"
#include "core/model/words.h"

namespace syncscope {
namespace {

WorkloadInfo workload_sized_by(const Column& size, std::string_view first_cell) {
  const bool in_bytes = mentions(size.heading, {"bytes", "kb", "kib", "mb", "mib", "gb", "gib"}) ||
                        (size.heading.size() > 1 && mentions(size.heading, {"b"})) ||
                        first_cell.ends_with('B');
  return {.size_unit = in_bytes || size.heading.empty() ? "size" : lower_case(size.use.heading),
          .size_quantity = in_bytes ? Quantity::bytes : Quantity::count};
}

/// The cell with the unit that its heading gives for all, as in "Size (MiB)".
Row with_size_unit(const Row& row, const Column& size) {
  Row cell{row.line, {std::string(row.at(size.index))}};
  if (!numeral_of(cell.at(0)).value_or(Numeral{}).unit.empty()) return cell;
  for (const std::string& word : words_of(size.heading)) {
    if (mentions(word, {"kb", "kib", "mb", "mib", "gb", "gib"})) cell.cells[0] += ' ' + word;
  }
  return cell;
}

/// `wanted`, or with the column's number if another column has that name.
std::string unused_name(std::set<std::string>& used, const std::string& wanted,
                        const Column& column, const char* joint) {
  std::string name = wanted;
  if (wanted.empty() || used.contains(wanted))
    name = fmt::format("{}{}{}", wanted.empty() ? "column" : wanted, joint, column.index + 1);
  used.insert(name);
  return name;
}

class TableReader {
 public:
  TableReader(const PlainTable& table, const ImportOptions& options)
      : table_(table),
        columns_(assign_roles(table, options)),
        reader_(table.rows, table.delimiter, options.decimal),
        unit_(options.unit ? options.unit : table.unit) {
    const std::vector<const Column*> times = with(ColumnRole::time);
    if (times.empty()) reject_timeless();
    if (with(ColumnRole::size).size() > 1)
      throw InputError("column: only one can be the size; make the others axes.");
    for (const Column* size : with(ColumnRole::size))
      workload_ = workload_sized_by(*size, table.rows.front().at(size->index));
    std::set<std::string> timers;
    for (const Column* time : times) {
      const bool is_alone = times.size() == 1;
      const std::string name =
          is_alone && table.has_headings_in_rows ? "" : lower_case(without_unit(time->heading));
      names_[time->index] = is_alone && !with(ColumnRole::timer).empty() ? ""
                            : is_alone && name.empty()                   ? "time"
                                                       : unused_name(timers, name, *time, " ");
    }
    std::set<std::string> axes{kSizeAxis};
    for (const Column* axis : with(ColumnRole::axis)) {
      names_[axis->index] = unused_name(axes, axis_name_for(axis->heading), *axis, "_");
      workload_.axes[names_[axis->index]] =
          names_tuning(axis->heading) ? Role::tuning : Role::shape;
    }
  }

  Run read(const std::string& name) {
    ImportedRun run(kTableSource, "");
    for (const Row& row : table_.rows) add_row(run, row, name);
    for (Column& column : columns_) {
      const std::optional<TimeUnit> unit =
          time_unit_in(column.heading) || column.unit ? time_unit_in(column.heading) : unit_;
      if (column.use.role == ColumnRole::time && unit) column.use.reason = name_of(*unit);
      run.start().columns.push_back(column.use);
    }
    return run.finish();
  }

 private:
  std::vector<const Column*> with(ColumnRole role) const {
    std::vector<const Column*> found;
    for (const Column& column : columns_) {
      if (column.use.role == role) found.push_back(&column);
    }
    return found;
  }

  [[noreturn]] void reject_timeless() const {
    std::vector<std::string> rates;
    for (const Column& column : columns_) {
      if (meaning_of(column.heading) == Meaning::rate) rates.push_back(in_quotes(column.heading));
    }
    throw Ambiguity(Ambiguity::Topic::columns,
                    rates.empty()
                        ? "it has no column of times that can be told by its heading. Which is it?"
                        : fmt::format("it has rates ({}) and no column of times, so save the times "
                                      "instead. Or is one of its columns a time?",
                                      format_list(rates)));
  }

  std::string words_in_role(const Row& row, ColumnRole role) const {
    std::vector<std::string> words;
    for (const Column* column : with(role)) words.emplace_back(row.at(column->index));
    return join(words, " ");
  }

  Value value_in(const Row& row, const Column& axis) const {
    const std::optional<Numeral> numeral = numeral_of(row.at(axis.index));
    // The sign would part a CSV's parameters.
    if (!numeral || !numeral->unit.empty() || numeral->exponent.starts_with('^') ||
        numeral->digits.size() > 15)
      return replaced_everywhere(std::string(row.at(axis.index)), "=", ":");
    return reader_.number(row, axis.index).value_or(0);
  }

  /// The row's, or else the heading's, or else `otherwise`.
  std::optional<TimeUnit> stated_unit(const Row& row, const Column& column,
                                      std::optional<TimeUnit> otherwise) const {
    if (const auto of_row = time_unit_of(words_in_role(row, ColumnRole::unit))) return of_row;
    const std::optional<TimeUnit> of_heading = time_unit_in(column.heading);
    return of_heading ? of_heading : otherwise;
  }

  std::optional<Duration> spread_in(const Row& row, const Column& times,
                                    std::optional<TimeUnit> unit) {
    const Column* const beside = times.spread ? &columns_[*times.spread] : nullptr;
    if (!beside || !is_numeral(row.at(beside->index)))
      return reader_.spread(row, times.index, unit);
    if (!beside->unit && !numeral_of(row.at(beside->index)).value_or(Numeral{}).unit.empty())
      return std::nullopt;
    return reader_.time(row, beside->index, stated_unit(row, *beside, unit ? unit : times.unit));
  }

  void add_row(ImportedRun& run, const Row& row, const std::string& file_name) {
    const std::string name = words_in_role(row, ColumnRole::name);
    Point like{{name.empty() ? file_name : name}};
    for (const Column* size : with(ColumnRole::size))
      like.at[kSizeAxis] = reader_.size(with_size_unit(row, *size), 0);
    for (const Column* axis : with(ColumnRole::axis)) {
      if (!is_gap(row.at(axis->index))) like.at[names_.at(axis->index)] = value_in(row, *axis);
    }
    workload_.name = like.workload;
    run.describe(workload_);
    for (const Column* column : with(ColumnRole::time)) {
      const std::optional<TimeUnit> unit = stated_unit(row, *column, unit_);
      const std::optional<Duration> time = reader_.time(row, column->index, unit);
      if (!time) continue;
      like.timer =
          join({lower_case(words_in_role(row, ColumnRole::timer)), names_.at(column->index)}, " ");
      if (like.timer.empty()) like.timer = "time";
      run.add_sample(like, *time, spread_in(row, *column, unit));
    }
  }

  const PlainTable& table_;
  std::vector<Column> columns_;
  CellReader reader_;
  std::optional<TimeUnit> unit_;  ///< Of the times that state none.
  WorkloadInfo workload_;
  std::map<std::size_t, std::string> names_;  ///< Of the timers and the axes, by column.
};

}  // namespace

Recording read_plain_table(const CellGrid& grid, const std::string& name,
                           const ImportOptions& options) {
  const PlainTable table = find_table(grid);
  return {{TableReader(table, options).read(name)}};
}

}  // namespace syncscope
