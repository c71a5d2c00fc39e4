#include "core/io/import/table_lines.h"

namespace syncscope {
namespace {

/// Less Markdown's marks, and the line of types that polars and R print under the headings.
std::vector<Row> rows_of(std::string_view text, char delimiter) {
  const auto is_type = [](const std::string& cell) {
    return cell.empty() ||
           (cell.size() < 6 && cell[0] > '9' &&
            has_word(cell, "i32 i64 u32 f32 f64 str bool int dbl num chr")) ||
           cell == "<char>";
  };
  std::vector<Row> rows;
  RowReader reader(text, delimiter);
  while (std::optional<Row> row = reader.next()) {
    if (delimiter == '|' && trimmed(row->text).starts_with('|'))
      row->cells.erase(row->cells.begin());
    if (delimiter == '|' && row->cells.back().empty()) row->cells.pop_back();
    for (std::string& cell : row->cells) {
      if (cell.starts_with('*')) std::erase(cell, '*');
      std::erase(cell, '`');
    }
    if (row->filled() < 2 || !std::all_of(row->cells.rbegin(), row->cells.rend(), is_type))
      rows.push_back(*std::move(row));
  }
  return rows;
}

bool is_count(const std::string& cell) {
  return has_digit(cell) && cell.find_first_not_of(kDigits) == cell.npos;
}

/// Whether its headings are rising sizes, as in "kernel, 1024, 2048, 4096".
bool has_sizes_across(const Row& line, const Row& next) {
  const bool has_corner = !is_figure(line.at(0));
  const auto is_known = line.at(0).empty() || !means(line.at(0), Meaning::unknown) ||
                        has_word(line.at(0), "variant version impl implementation algorithm");
  if (line.figures() < 2 || (has_corner ? !is_known || line.at(0) == next.at(0)
                                        : !line.text.starts_with("   ") || is_figure(next.at(0)) ||
                                              next.figures() != line.figures()))
    return false;
  const CellReader reader({}, ',', std::nullopt);
  try {
    for (std::size_t i = 2; i < line.cells.size() && !line.at(i).empty(); ++i) {
      if (reader.size(line, i) <= reader.size(line, i - 1)) return false;
    }
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// Between blanks, any line has cells. Words around one whole number, as in "Running 10
/// iterations", hold no time.
bool is_prose(const Row& line, const Row& model) {
  const Sentence sentence(line);
  const bool is_remark = line.figures() == 1 && std::ranges::any_of(line.cells, is_count) &&
                         (model.figures() > 1 || !is_count(line.cells.back()));
  return sentence.is_reading || (!is_figure(line.at(0)) && (is_remark || sentence.is_setting));
}

/// `model` is the last row, or else the header, which may stand further up than the `last` line.
bool is_row(const Row& model, const Row& last, const Row& line, const Row& next, char delimiter) {
  const std::ptrdiff_t figures = line.figures();
  const bool is_as_wide = line.cells.size() == model.cells.size();
  const bool follows =
      &model == &last && last.line > 0 && line.line == last.line + 1 && !names_columns(last);
  if (is_comment(line) || (names_columns(line) && (figures == 0 || is_figure(next.at(0)))))
    return false;
  // A name with no number is a row whose time is missing.
  const auto lacks_time = [](const auto& cell) { return is_gap(cell) || says_failure(cell); };
  if (figures == 0)
    return is_as_wide && line.filled() > 1 && !is_figure(model.at(0)) &&
           (follows ? !names_columns(next)
                    : std::all_of(line.cells.begin() + 1, line.cells.end(), lacks_time));
  const auto is_under = [&](const Row& one) {
    return one.filled() >= figures && one.cells.size() >= line.cells.size();
  };
  const auto is_corner = [&] {
    return is_figure(line.at(0)) ||
           (last.figures() == 0 && has_word(line.at(0), "kernel name n size") &&
            words_of(line.at(0)).size() == 1);
  };
  if (!follows && (is_corner() || !(is_under(model) || is_under(last))) &&
      has_sizes_across(line, next))
    return false;
  if (figures == 1 && names_columns(next) && !(follows && is_as_wide)) return false;
  if (delimiter != ' ' || (is_as_wide && model.figures() <= figures && !has(line.text, "=")))
    return true;
  return !is_prose(line, model);
}

/// A title or a remark may stand under the header, as those of later rows do. It goes above.
void put_header_last(Block& block, char delimiter) {
  const auto is_remark = [&](const Row& line) {
    if (delimiter != ' ' || is_comment(line))
      return line.filled() == 1 || (is_comment(line) && !names_columns(line));
    return !names_columns(line) && !line.at(0).starts_with('(') && !has(trimmed(line.text), "  ");
  };
  const auto header = std::find_if_not(block.above.rbegin(), block.above.rend(), is_remark);
  if (header == block.above.rend() || !names_columns(*header)) return;
  // pandas gives the name of its index a line of its own.
  const Row& lowest = block.above.back();
  if (delimiter != ' ' || lowest.cells.size() > 1 ||
      !(header->text.starts_with(' ') || means(lowest.at(0), Meaning::size, Meaning::extent)))
    std::rotate(block.above.rbegin(), header, header + 1);
}

}  // namespace

bool names_columns(const Row& line) {
  const auto names_one = [](const auto& cell) {
    return !has(cell, "=") && means(cell, Meaning::size, Meaning::time);
  };
  const auto is_measured = [](const auto& cell) {
    return unit_of_cell(cell) || (is_figure(cell) && has(cell, "."));
  };
  if (std::ranges::none_of(line.cells, is_figure))
    return line.filled() > 1 && std::ranges::any_of(line.cells, names_one);
  return line.cells.size() > 2 && !has_digit(line.at(0)) &&
         line.text.find_first_of("=:") == line.text.npos &&
         has_word(line.at(0), "size n elements bytes length") && means(line.at(0), Meaning::size) &&
         std::ranges::none_of(line.cells, is_measured);
}

char find_delimiter(std::string_view text) {
  const auto score = [&](char delimiter) {
    std::ptrdiff_t figures = 0;
    bool is_headed = false;
    for (Row last; const Row& row : rows_of(text.substr(0, 64 * kKi), delimiter)) {
      const bool is_wordy = delimiter == ' ' && 3 * row.figures() < std::ssize(row.cells);
      const auto count =
          is_wordy || row.cells.size() < 2 ? 0 : std::min<std::ptrdiff_t>(row.figures(), 2);
      is_headed = is_headed || (count > 0 && last.figures() == 0 && last.cells.size() > 1);
      figures += count;
      if (!is_comment(row) || names_columns(row)) last = row;
    }
    return is_headed ? 3 * figures : figures;
  };
  // Commas and blanks come last, since they also stand inside numbers.
  constexpr std::string_view kDelimiters = "\t;|, ";
  std::array<std::ptrdiff_t, kDelimiters.size()> scores{};
  std::ranges::transform(kDelimiters, scores.begin(), score);
  const auto is_near_best = [&](std::ptrdiff_t one) { return 2 * one > std::ranges::max(scores); };
  return kDelimiters[std::find_if(scores.begin(), scores.end() - 1, is_near_best) - scores.begin()];
}

std::vector<Block> blocks_of(std::string_view text, char delimiter) {
  std::vector<Row> lines = rows_of(text, delimiter);
  lines.insert(lines.begin(), Row());
  lines.emplace_back();
  std::vector<Block> blocks(1);
  for (std::size_t i = 1, model = 0; i + 1 < lines.size(); ++i) {
    const Row& line = lines[i];
    const auto dots = std::ranges::count(line.cells, "...") + std::ranges::count(line.cells, "…");
    if (dots > 1 || (dots > 0 && line.figures() > 1) || has(line.text, " more row"))
      line.reject("rows or columns are left out here. Print the whole table");
    const bool is_one = is_row(lines[model], lines[i - 1], line, lines[i + 1], delimiter);
    if (is_one || names_columns(line)) model = i;
    if (!is_one && !blocks.back().rows.empty()) blocks.emplace_back();
    if (is_one && blocks.back().rows.empty()) put_header_last(blocks.back(), delimiter);
    (is_one ? blocks.back().rows : blocks.back().above).push_back(line);
  }
  if (!blocks.back().rows.empty()) blocks.emplace_back();
  return blocks;
}

}  // namespace syncscope
