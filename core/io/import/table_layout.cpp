#include <fmt/format.h>

#include <set>

#include "core/io/import/table_lines.h"

namespace syncscope {
namespace {

/// A spreadsheet's sum is no measurement, unless a workload of the table has that name.
bool ends_in_total(const std::vector<Row>& rows) {
  const std::string_view name = rows.back().at(0);
  if (is_figure(rows.front().at(0)))
    return has_word(name, "total totals sum mean average avg geomean");
  return rows.size() > 2 && has_word(name, "total totals") && words_of(name).size() <= 2 &&
         std::ranges::count(rows, name, [](const Row& row) { return row.at(0); }) == 1;
}

bool gives_size(const Sentence& line) {
  return std::ranges::count(line.headings, Meaning::size, meaning_of) > 0;
}

/// A time alone is no reading if it is the total, or if it precedes lines that give their own size,
/// as a warm-up does.
bool is_beside_readings(std::span<const Sentence> all, std::size_t index, std::size_t first_sized,
                        const Row& line) {
  if (all[index].cells.size() != 1 || all[index].times.empty()) return false;
  if (index + 1 == all.size()) return has_word(line.text, "total");
  return index < first_sized && first_sized < all.size() && !all[first_sized].times.empty();
}

/// Gathers rows under their headings, with the settings and the title that the lines above give.
class TableBuilder {
 public:
  TableBuilder(char delimiter, std::span<const Row> closing) : table_{.delimiter = delimiter} {
    // What is said after the last row, as "PASSED" is, is no title of the rows before it.
    for (const Row& line : closing) closing_.insert(line.cells);
  }

  void add_block(Block& block, bool has_settings) {
    for (; !block.rows.empty() && ends_in_total(block.rows); block.rows.pop_back())
      leave_out(block.rows.back());
    const bool is_headed = !block.rows.empty() && take_header(block);
    for (const Row& line : block.above) take_aside(line, has_settings);
    // Headings that come again under the same title start a new page, or else a namesake.
    const int count =
        is_headed ? ++tables_[{title_, settings_, headings_, block.rows[0].cells[0]}] : 0;
    if (count > 1) title_ = fmt::format("{} {}", title_.empty() ? "table" : title_, count);
    const bool has_sizes_across = !header_.empty() && std::ranges::any_of(header_, &Row::figures);
    for (std::size_t i = 0; i < block.rows.size(); ++i) {
      if (i > 0) fill_merged_cells(block.rows[i], block.rows[i - 1]);
      has_sizes_across && !is_figure(block.rows[i].at(0)) ? add_across(block.rows[i])
                                                          : add_row(block.rows[i]);
    }
  }

  /// Where no line has two times, the words that not all the lines have are their names.
  void add_sentences(const std::vector<Row>& lines) {
    std::vector<Sentence> all;
    std::size_t most = 0;
    for (const Row& line : lines) most = std::max(most, all.emplace_back(line).times.size());
    const auto first_sized =
        static_cast<std::size_t>(std::ranges::find_if(all, gives_size) - all.begin());
    std::map<std::size_t, Sentence*> readings;
    std::map<std::string, std::size_t> uses;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      Sentence& one = all[i];
      if (is_beside_readings(all, i, first_sized, lines[i]) ||
          (most > 0 ? one.times.empty() : !one.is_reading))
        continue;
      if (most == 1) one.words.push_back(std::exchange(one.headings[one.times[0]], "time"));
      one.words = cells_of({0, {join(one.words, " ")}}, ' ').cells;
      for (const std::string& word : std::set(one.words.begin(), one.words.end())) ++uses[word];
      readings[i] = &one;
    }
    for (std::size_t i = readings.empty() ? 0 : readings.rbegin()->first; i < lines.size(); ++i)
      closing_.insert(lines[i].cells);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (!readings.contains(i)) take_aside(lines[i], true);
      if (!readings.contains(i)) continue;
      std::erase_if(all[i].words, [&](const auto& word) { return uses[word] == readings.size(); });
      if (!all[i].words.empty()) {
        all[i].headings.emplace_back("name");
        all[i].cells.push_back(join(all[i].words, " "));
      }
      add(all[i].headings, {lines[i].line, all[i].cells});
    }
  }

  PlainTable finish() {
    if (table_.rows.empty())
      throw InputError(
          "no line holds a size and a time. It is not a recording, a plan or a table.");
    // Text between the rows of one table may be no title.
    if (std::ranges::count(titles_, titles_.front()) < std::ssize(titles_))
      table_.headings.emplace_back(tables_.size() > 1 ? "title" : "note");
    for (std::size_t i = 0; i < titles_.size(); ++i) {
      table_.rows[i].cells.resize(places_.size());
      table_.rows[i].cells.resize(table_.headings.size(),
                                  titles_[i].empty() ? "table 1" : titles_[i]);
    }
    return std::move(table_);
  }

 private:
  /// Fits the block's rows to its own header or else to the last, and says which.
  bool take_header(Block& block) {
    std::vector<Row>& above = block.above;
    const bool has_own = !above.empty() && is_header(above.back(), block.rows.front());
    std::vector<Row> lines = has_own ? above : header_;
    headings_ = fit_columns(lines, block.rows, table_.delimiter);
    if (has_own) header_.assign(above.begin() + std::ssize(lines), above.end());
    if (has_own) above = lines;
    return has_own;
  }

  bool is_header(const Row& line, const Row& first) const {
    if (names_columns(line) || (!header_.empty() && line.cells == header_.back().cells))
      return true;
    if (line.figures() > 0)
      return line.figures() > 1 && !is_comment(line) && !Sentence(line).is_reading;
    if (table_.delimiter != ' ') return line.filled() > 1 || line.at(0).empty();
    return header_.empty() && (line.cells.size() == first.cells.size() || has(line.text, "  ") ||
                               means(line.at(0), Meaning::size, Meaning::extent, Meaning::name));
  }

  void leave_out(const Row& line) { table_.other_lines.push_back(std::to_string(line.line)); }

  /// A line that is no row gives settings, a unit or a title to the rows after it.
  void take_aside(const Row& line, bool has_settings) {
    const Sentence sentence(line);

    const bool is_next = !table_.rows.empty() && line.line == table_.rows.back().line + 1;
    const bool may_be_row = !sentence.times.empty() ||
                            (line.figures() > 1 && std::ranges::count(sentence.headings, "") > 0);
    if (may_be_row &&
        (is_next ||
         (header_.empty() && has_settings && sentence.times.empty() && has(line.text, ".")) ||
         gives_size(sentence)) &&
        !is_comment(line) && !has_word(line.text, "total"))
      line.reject("it is not laid out as the other rows are");
    if (may_be_row || (!header_.empty() && line.figures() > 0 && (is_next || has(line.text, "."))))
      leave_out(line);
    const std::string text = join(line.cells, " ");
    if (sentence.times.empty() && has_word(text, "time times timings latency runtime unit units") &&
        time_unit_in(text))
      unit_ = time_unit_in(text);
    if (!table_.rows.empty() && sentence.cells.empty() && means(text, Meaning::rate)) unit_.reset();
    for (std::size_t i = 0; has_settings && sentence.is_setting && i < sentence.cells.size(); ++i) {
      if (means(sentence.headings[i], Meaning::size, Meaning::extent, Meaning::tuning))
        settings_[column_for(sentence.headings[i], 0)] = sentence.cells[i];
    }
    const std::size_t first = text.find_first_not_of("#=-* ");
    if (first != text.npos && !(sentence.is_setting && sentence.words.empty()) &&
        !closing_.contains(line.cells))
      title_ = text.substr(first, text.find_last_not_of("#=-*: ") - first + 1);
  }

  /// A spreadsheet's merged cell, or a level of pandas' index, is given only in its first row.
  void fill_merged_cells(Row& row, const Row& above) const {
    const auto first = std::ranges::find_if_not(row.cells, &std::string::empty) - row.cells.begin();
    const bool is_sum = row.filled() < 2 || (first > 0 && means(headings_[first], Meaning::time));
    for (std::ptrdiff_t i = 0; i < std::ssize(row.cells) && !is_sum; ++i) {
      if (row.cells[i].empty() &&
          (i < first ? !is_figure(above.cells[i]) ||
                           means(headings_[i], Meaning::size, Meaning::extent, Meaning::tuning)
                     : means(headings_[i], Meaning::name)))
        row.cells[i] = above.cells[i];
    }
  }

  bool names_rows(const std::string& heading) const {
    return means(heading, Meaning::size, Meaning::extent, Meaning::name, Meaning::tuning) ||
           (heading == headings_[0] && !heading.empty() && means(heading, Meaning::unknown));
  }

  /// A heading for sizes or names that comes again starts a table beside the first.
  void add_row(const Row& row) {
    Cells headings;
    Row part{row.line};
    for (std::size_t i = 0; i < headings_.size(); ++i) {
      const auto is_same = [&](const std::string& one) {
        return (one == headings_[i] ||
                (headings_[i - 1].empty() && means(headings_[i], meaning_of(one)))) &&
               names_rows(one);
      };
      const auto same = std::ranges::find_if(headings, is_same) - headings.begin();
      if (same == std::ssize(headings)) headings.push_back(headings_[i]);
      part.cells.resize(headings.size());
      if (!part.cells[same].empty()) {
        // Where an empty column parts the two, what follows it is of the second.
        const auto gap = std::find(headings.begin() + same, headings.end(), "") - headings.begin();
        add({headings.begin(), headings.begin() + gap}, part);
        for (std::ptrdiff_t at = 0; at < gap; ++at) {
          if (at > same || !names_rows(headings[at])) part.cells[at].clear();
        }
      }
      part.cells[same] = row.cells[i];
    }
    add(headings, part);
  }

  void add_across(const Row& row) {
    const std::string corner = headings_[0];
    if (row.at(0) == corner) headings_ = row.cells;
    if (means(row.at(0), Meaning::rate)) return leave_out(row);
    for (std::size_t i = 1; i < row.cells.size() && row.at(0) != corner; ++i) {
      add({"name", means(corner, Meaning::size) ? corner : "size", "time"},
          {row.line, {row.cells[0], headings_[i], row.cells[i]}});
      if (const auto unit = time_unit_in(corner + ' ' + row.cells[0])) table_.units.back() = unit;
    }
  }

  /// `earlier` counts the headings of this name before it in its row.
  std::size_t column_for(const std::string& heading, std::ptrdiff_t earlier) {
    const auto [place, is_new] =
        places_.try_emplace({lower_case(heading), earlier}, places_.size());
    if (is_new) table_.headings.push_back(heading);
    if (places_.size() > kMostColumns) throw InputError("it has more than 1,000 columns.");
    return place->second;
  }

  void add(const Cells& headings, const Row& from) {
    Cells& cells = table_.rows.emplace_back(Row{from.line, Cells(places_.size())}).cells;
    for (const auto& [column, cell] : settings_) cells[column] = cell;
    std::map<std::string, std::ptrdiff_t> seen;
    for (std::size_t i = 0; i < headings.size(); ++i) {
      const std::size_t column = column_for(headings[i], seen[lower_case(headings[i])]++);
      cells.resize(places_.size());
      cells[column] = from.cells[i];
    }
    table_.units.push_back(unit_);
    titles_.push_back(title_);
  }

  PlainTable table_;
  std::map<std::pair<std::string, std::ptrdiff_t>, std::size_t> places_;
  std::vector<Row> header_;
  Cells headings_;
  std::map<std::size_t, std::string> settings_;  ///< By column.
  std::optional<TimeUnit> unit_;
  std::string title_;
  Cells titles_;  ///< For each row.
  std::set<Cells> closing_;
  std::map<std::tuple<std::string, decltype(settings_), Cells, std::string>, int> tables_;
};

/// With bars and dashes for the lines of a drawn table, and plain blanks for hard ones.
std::string plain_text(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view next = text.substr(at, 3);
    const bool is_drawn = next.starts_with("\xE2\x94") || next.starts_with("\xE2\x95");
    const bool is_blank = next.starts_with("\u00A0") &&
                          !(at > 0 && has_digit(text.substr(at - 1, 1)) && has_digit(next));
    plain += is_drawn ? "-|"[has("│┃┆┊║", next) ? 1 : 0] : is_blank ? ' ' : text[at];
    at += is_drawn ? 2 : is_blank ? 1 : 0;
  }
  return plain;
}

/// A column of squares, as "512x512", holds their sides.
void take_sides_of_squares(PlainTable& table) {
  for (std::size_t column = 0; column < table.headings.size(); ++column) {
    const auto is_square = [&](const Row& row) {
      const Cells sides = sides_of(row.at(column));
      return !sides.empty() && std::ranges::count(sides, sides.front()) == std::ssize(sides);
    };
    if (names_tuning(table.headings[column]) || !std::ranges::all_of(table.rows, is_square))
      continue;
    for (Row& row : table.rows) row.cells[column] = sides_of(row.at(column)).front();
  }
}

}  // namespace

PlainTable find_table(std::string_view text) {
  const std::string plain = plain_text(text);
  const char delimiter = find_delimiter(plain);
  std::vector<Block> blocks = blocks_of(plain, delimiter);
  const auto first = std::ranges::find_if(blocks, [&](const Block& block) {
    if (block.rows.empty() || block.above.empty()) return false;
    const bool is_as_wide = block.above.back().cells.size() == block.rows[0].cells.size();
    return names_columns(block.above.back())
               ? is_as_wide || block.rows.size() > 1 || block.rows[0].figures() > 1
               : is_as_wide && delimiter == '|' && block.above.back().figures() == 0;
  });
  std::vector<Row> lines;
  for (const Block& block : std::span(blocks.begin(), first)) {
    lines.insert(lines.end(), block.above.begin(), block.above.end());
    lines.insert(lines.end(), block.rows.begin(), block.rows.end());
  }
  TableBuilder builder(delimiter, blocks.back().above);
  if (first == blocks.end() &&
      std::ranges::any_of(lines, [](const Row& line) { return Sentence(line).is_reading; })) {
    builder = TableBuilder(delimiter, {});
    builder.add_sentences(lines);
  } else {
    // What stands above the first table is its preamble, unless it has rows of numbers itself.
    const auto is_full = [](const Row& line) {
      return line.figures() > 1 || std::ranges::any_of(line.cells, [](auto& cell) {
               return unit_of_cell(cell).has_value();
             });
    };
    if (first != blocks.end() && std::ranges::count_if(lines, is_full) < 2) {
      first->above.insert(first->above.begin(), lines.begin(), lines.end());
      blocks.erase(blocks.begin(), first);
    }
    for (Block& block : blocks) builder.add_block(block, blocks.size() > 2);
  }
  PlainTable table = builder.finish();
  take_sides_of_squares(table);
  return table;
}

}  // namespace syncscope
