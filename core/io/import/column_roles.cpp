#include "core/io/import/column_roles.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "core/io/import/headings.h"
#include "core/model/safe_text.h"
#include "core/model/words.h"

namespace syncscope {
namespace {

/// A column, with what its cells show.
struct Candidate : Column {
  Meaning meaning = Meaning::unknown;
  bool is_numeric = false;      ///< Most of its cells are.
  bool is_whole = false;        ///< They are sizes, but for a slip.
  bool has_other_unit = false;  ///< They count something that is not time.
  bool is_shape = false;
  bool counts_up = false;  ///< Its values are 0 or 1, and the numbers that follow.
  std::size_t values = 0;
  bool is_settled = false;

  bool is(std::initializer_list<Meaning> meanings) const {
    return std::ranges::count(meanings, meaning) > 0;
  }
  void settle(ColumnRole role, std::string reason = {}) {
    use.role = role;
    use.reason = std::move(reason);
    is_settled = true;
  }
};

bool is_size_cell(const Numeral& numeral, DecimalMark likely) {
  try {
    const DecimalMark mark = numeral.implied_mark().value_or(likely);
    if (numeral.unit.empty() && !numeral.exponent.starts_with('^') &&
        std::fmod(numeral.value(mark).value_or(0.5), 1) != 0)
      return false;
    numeral.as_size(mark);
    return numeral.unit.size() <= 3 || mentions(numeral.unit, {"bytes", "elements"});
  } catch (const InputError&) {
    return false;
  }
}

/// From 0 or 1, with no gap.
bool count_up(const std::set<std::string_view>& values) {
  const std::size_t first = values.contains("0") ? 0 : 1;
  std::size_t next = first;
  while (values.contains(std::to_string(next))) ++next;
  return next - first == values.size();
}

Candidate study_column(const PlainTable& table, std::size_t index, DecimalMark mark) {
  const std::string& heading = table.headings[index];
  Candidate column{
      {index,
       heading,
       time_unit_in(heading),
       {heading.empty() ? fmt::format("column {}", index + 1) : printable(heading, "")}},
      meaning_of(heading)};
  std::set<std::string_view> values;
  for (const Row& row : table.rows) values.insert(row.at(index));
  column.values = values.size();
  column.counts_up = count_up(values);
  std::size_t filled = 0;
  std::size_t numerals = 0;
  std::size_t wholes = 0;
  for (const Row& row :
       std::span(table.rows).first(std::min<std::size_t>(table.rows.size(), 200))) {
    filled += is_gap(row.at(index)) ? 0 : 1;
    const std::optional<Numeral> numeral = numeral_of(row.at(index));
    column.is_shape = column.is_shape || !sides_of(row.at(index)).empty();
    if (!numeral) continue;
    wholes += is_size_cell(*numeral, mark) ? 1 : 0;
    if (numerals++ > 0) continue;
    if (!column.unit) column.unit = time_unit_of(numeral->unit);
    column.has_other_unit = !numeral->unit.empty() && !column.unit;
    if (column.has_other_unit &&
        (numeral->unit == "x" || meaning_of(numeral->unit + "_") == Meaning::rate))
      column.meaning = Meaning::rate;
  }
  if (column.unit &&
      !column.is({Meaning::extreme, Meaning::spread, Meaning::result, Meaning::moment}))
    column.meaning = Meaning::time;
  // One that says what it is stays so, and its other cells are then refused by their lines.
  column.is_numeric =
      numerals > 0 && (2 * numerals > filled || column.is({Meaning::size, Meaning::time}));
  column.is_whole = column.is_numeric && wholes == numerals;
  return column;
}

/// Rows, in groups that the columns so far do not tell apart.
class RowGroups {
 public:
  explicit RowGroups(const std::vector<Row>& rows) : rows_(rows), groups_(rows.size()) {}
  bool are_all_apart() const { return count_ == rows_.size(); }

  /// Gives whether it parted any.
  bool part_by(std::size_t column) {
    if (are_all_apart()) return false;
    std::map<std::pair<std::size_t, std::string_view>, std::size_t> parts;
    for (std::size_t i = 0; i < rows_.size(); ++i)
      groups_[i] = parts.try_emplace({groups_[i], rows_[i].at(column)}, parts.size()).first->second;
    return std::exchange(count_, parts.size()) < parts.size();
  }

 private:
  const std::vector<Row>& rows_;
  std::vector<std::size_t> groups_;
  std::size_t count_ = 1;
};

class RoleFinder {
 public:
  RoleFinder(const PlainTable& table, const ImportOptions& options) : table_(table) {
    const DecimalMark mark = CellReader(table.rows, table.delimiter, options.decimal).likely_mark();
    for (std::size_t i = 0; i < table.headings.size(); ++i)
      columns_.push_back(study_column(table, i, mark));
    if (table.has_titles)
      columns_.back() = {{columns_.size() - 1, "table", {}, {"title"}}, Meaning::note};
    for (const auto& [name, role] : options.columns)
      named(name).settle(role, role == ColumnRole::ignore ? "as asked" : "");
  }

  std::vector<Column> assign() {
    tell_sides_from_sizes();
    for (Candidate* column : open()) settle_by_itself(*column);
    const bool has_times = settle_named_times();
    settle_size();
    if (!has_times) settle_unnamed_times();
    settle_statistics();
    settle_identity();
    return {columns_.begin(), columns_.end()};
  }

 private:
  Candidate& named(const std::string& name) {
    std::vector<std::string> headings;
    for (Candidate& column : columns_) {
      if (column.use.heading == name) return column;
      headings.push_back(column.use.heading);
    }
    for (Candidate& column : columns_) {
      if (lower_case(column.heading) == lower_case(name) ||
          std::to_string(column.index + 1) == name)
        return column;
    }
    reject_name("column", name, headings);
  }

  template <class Test>
  std::vector<Candidate*> those(Test passes) {
    std::vector<Candidate*> found;
    for (Candidate& column : columns_) {
      if (passes(column)) found.push_back(&column);
    }
    return found;
  }
  std::vector<Candidate*> open() {
    return those([](const Candidate& c) { return !c.is_settled; });
  }
  std::vector<Candidate*> with(ColumnRole role) {
    return those([&](const Candidate& c) { return c.is_settled && c.use.role == role; });
  }

  /// Beside M or K, N is one side of several.
  void tell_sides_from_sizes() {
    if (those([](const Candidate& c) {
          return c.heading.size() == 1 && mentions(c.heading, {"m", "k"});
        }).empty())
      return;
    for (Candidate& column : columns_) {
      if (lower_case(column.heading) == "n" && column.values == 1) column.meaning = Meaning::extent;
    }
  }

  bool is_index(const Candidate& column) {
    if (!column.is_whole || (!column.heading.empty() && column.meaning != Meaning::index))
      return false;
    const bool has_another = !those([&](const Candidate& c) {
                                return c.index > column.index && c.is_whole &&
                                       c.is({Meaning::size, Meaning::extent, Meaning::unknown}) &&
                                       !c.heading.empty();
                              }).empty();
    if (column.meaning == Meaning::index || has_another) return column.counts_up || has_another;
    // With no heading, it could also be the sizes 1, 2 and 3.
    const bool is_beside_sizes = columns_.size() > 2 && columns_[1].is_whole;
    const bool is_beside_headings =
        !columns_.back().heading.empty() && table_.rows.front().at(0) == "0";
    return column.index == 0 && column.counts_up && column.values > 2 &&
           (is_beside_sizes || is_beside_headings);
  }

  void settle_by_itself(Candidate& column) {
    const bool is_stamp = column.meaning == Meaning::time && !column.is_numeric;
    if (column.meaning == Meaning::moment ||
        (is_stamp && table_.rows.front().at(column.index).find(':') != std::string_view::npos))
      return column.settle(ColumnRole::ignore, "a date");
    if (column.meaning == Meaning::unit && !column.is_numeric &&
        time_unit_of(table_.rows.front().at(column.index)))
      return column.settle(ColumnRole::unit);
    if (column.meaning == Meaning::timer && !column.is_numeric && with(ColumnRole::timer).empty())
      return column.settle(ColumnRole::timer);
    if (!column.is_numeric) return;
    if (column.meaning == Meaning::rate) return column.settle(ColumnRole::ignore, "a rate");
    if (column.meaning == Meaning::result) return column.settle(ColumnRole::ignore, "no time");
    if (is_index(column)) return column.settle(ColumnRole::ignore, "an index");
    if (column.meaning == Meaning::repeat &&
        (column.counts_up || mentions(column.heading, {"seed"})))
      column.settle(ColumnRole::ignore, "it numbers the samples");
  }

  bool settle_named_times() {
    for (Candidate* column : open()) {
      if (column->is_numeric && column->meaning == Meaning::time && !column->has_other_unit)
        column->settle(ColumnRole::time);
    }
    return !with(ColumnRole::time).empty() || !those([](const Candidate& c) {
                                                 return c.meaning == Meaning::extreme && c.unit;
                                               }).empty();
  }

  /// Higher for a likelier size; none for a column that cannot be it.
  std::optional<std::tuple<bool, bool, bool>> claim_to_size(const Candidate& column,
                                                            bool are_named_apart) const {
    if (!column.is_numeric) return std::nullopt;
    if (column.meaning == Meaning::size) return std::tuple(true, column.values > 1, true);
    const bool in_bytes = mentions(column.heading, {"kb", "kib", "mb", "mib", "gb", "gib"});
    if (column.meaning == Meaning::extent && (column.is_whole || in_bytes))
      return std::tuple(false, column.values > 1, true);
    // A bare count is of elements, unless it stands in a list of kernels.
    const bool may_be = column.meaning == Meaning::unknown ||
                        (lower_case(column.heading) == "count" && column.values > 1);
    if (!may_be || are_named_apart ||
        (!column.is_whole && (column.index > 0 || !column.heading.empty())))
      return std::nullopt;
    return std::tuple(false, column.values > 1, false);
  }

  void settle_size() {
    if (!with(ColumnRole::size).empty()) return;
    RowGroups groups(table_.rows);
    for (const Candidate& column : columns_) {
      if (column.meaning == Meaning::name) groups.part_by(column.index);
    }
    const auto claim = [&](const Candidate* column) {
      return claim_to_size(*column, table_.rows.size() > 1 && groups.are_all_apart());
    };
    const std::vector<Candidate*> candidates = open();
    const auto best = std::ranges::max_element(candidates, {}, claim);
    if (best != candidates.end() && claim(*best)) (*best)->settle(ColumnRole::size);
  }

  /// Where no heading speaks of time, as in "n, naive, tiled".
  void settle_unnamed_times() {
    for (Candidate* column : open()) {
      const bool repeats_itself = column->is_whole && 2 * column->values <= table_.rows.size() &&
                                  column->index + 1 < columns_.size();
      const bool is_free = column->meaning == Meaning::unknown
                               ? !repeats_itself
                               : !column->is_whole && column->is({Meaning::extent, Meaning::tuning,
                                                                  Meaning::name, Meaning::timer});
      if (column->is_numeric && !column->has_other_unit && (is_free || column->heading == "t"))
        column->settle(ColumnRole::time);
    }
  }

  /// A minimum or a deviation belongs to a time of the same subject. With none, "max" is a kernel.
  void settle_statistics() {
    const std::vector<Candidate*> times = with(ColumnRole::time);
    const std::vector<Candidate*> statistics = those([](const Candidate& c) {
      return (!c.is_settled || c.use.role == ColumnRole::spread) && c.is_numeric &&
             (c.is_settled || c.is({Meaning::extreme, Meaning::spread}));
    });
    for (Candidate* column : statistics) {
      const bool is_spread = column->is_settled || column->meaning == Meaning::spread;
      std::vector<Candidate*> owners = times;
      std::erase_if(owners, [&](const Candidate* time) {
        return subject_in(time->heading) != subject_in(column->heading);
      });
      if (owners.empty() && times.size() == 1 && (is_spread || statistics.size() > 1))
        owners = times;
      for (Candidate* owner : is_spread ? owners : std::vector<Candidate*>())
        owner->spread = column->index;
      if (is_spread && !owners.empty()) {
        column->settle(ColumnRole::spread);
      } else if (is_spread || !owners.empty()) {
        column->settle(ColumnRole::ignore, "a statistic of a time");
      } else if (column->unit || !column->is_whole) {
        column->settle(ColumnRole::time);
      }
    }
  }

  void settle_name(RowGroups& groups) {
    std::vector<Candidate*> words = open();
    std::erase_if(words, [](const Candidate* c) {
      return c->is_shape || (c->is_numeric && c->meaning != Meaning::name) ||
             !c->is({Meaning::name, Meaning::unknown}) || (c->heading.empty() && c->values == 1);
    });
    const auto best = std::ranges::max_element(words, {}, [](const Candidate* c) {
      return std::pair(c->meaning == Meaning::name, c->values > 1);
    });
    if (best == words.end()) return;
    // Words such as "small" and "large", one for each size, only label a curve's points.
    const bool parts = groups.part_by((*best)->index);
    if (parts || (*best)->values < table_.rows.size() ||
        mentions((*best)->heading, {"kernel", "op", "function", "workload"}) ||
        with(ColumnRole::size).empty())
      (*best)->settle(ColumnRole::name);
  }

  void settle_identity() {
    RowGroups groups(table_.rows);
    for (const ColumnRole role :
         {ColumnRole::size, ColumnRole::timer, ColumnRole::name, ColumnRole::axis}) {
      for (const Candidate* column : with(role)) groups.part_by(column->index);
    }
    if (with(ColumnRole::name).empty()) settle_name(groups);
    std::vector<Candidate*> rest = open();
    // Of two that move together, the likelier cause becomes the axis.
    std::ranges::stable_sort(rest, {}, [](const Candidate* c) {
      return std::tuple(c->is({Meaning::note, Meaning::calls}), c->meaning != Meaning::tuning,
                        c->is_numeric, !c->is_whole);
    });
    for (Candidate* column : rest) settle_axis(*column, groups.part_by(column->index));
  }

  void settle_axis(Candidate& column, bool parts_rows) {
    const bool is_title = table_.has_titles && column.index + 1 == columns_.size();
    if (parts_rows && is_title && with(ColumnRole::name).empty())
      return column.settle(ColumnRole::name);
    const auto is_the_size = [&](const Candidate* size) {
      return std::ranges::all_of(
          table_.rows, [&](const Row& row) { return row.at(size->index) == row.at(column.index); });
    };
    const bool is_side = column.heading.size() == 1 && column.is_whole && column.values > 1 &&
                         std::ranges::none_of(with(ColumnRole::size), is_the_size);
    if (parts_rows || is_side || (column.is_whole && axis_name_for(column.heading) == kBlockAxis))
      return column.settle(ColumnRole::axis);
    const std::string first = printable(table_.rows.front().at(column.index), "");
    if (column.values != 1) return column.settle(ColumnRole::ignore, "it tells no more rows apart");
    column.settle(ColumnRole::ignore, first.empty() ? "empty" : "always " + first);
    if (column.is_whole && column.is({Meaning::size, Meaning::extent, Meaning::tuning}))
      column.use.constant = first;
  }

  const PlainTable& table_;
  std::vector<Candidate> columns_;
};

}  // namespace

std::vector<Column> assign_roles(const PlainTable& table, const ImportOptions& options) {
  return RoleFinder(table, options).assign();
}

}  // namespace syncscope
