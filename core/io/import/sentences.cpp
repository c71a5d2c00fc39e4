#include "core/io/import/table_lines.h"

namespace syncscope {
namespace {

/// Its words and numbers, with "=" for each sign and "," for the end of a clause.
Cells tokens_of(const Row& row) {
  const std::string_view line = row.text;
  const auto is_at = [&](std::size_t at, std::string_view marks) {
    return at < line.size() && marks.find(line[at]) != marks.npos;
  };
  std::string spaced;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const bool is_inside = (is_at(at - 1, kDigits) && is_at(at + 1, kDigits)) ||
                           is_at(at - 1, ":") || is_at(at + 1, ":");
    if (is_at(at, is_inside ? "=;|" : "=;|:,"))
      spaced += is_at(at, "=:") ? " = " : " , ";
    else
      spaced += is_at(at, "()[]{}\"`\r\n") ? ' ' : line[at];
  }
  Cells tokens = cells_of({row.line, {spaced + " , ,"}}, ' ').cells;
  // Dates, clock times and arrows say nothing of the measurement.
  std::erase_if(tokens, [](const std::string& token) {
    return !is_figure(token) && token != "," && token != "T" &&
           token.find_first_not_of("0123456789-:/.,+TZ*#>") == token.npos;
  });
  return tokens;
}

/// Takes a number's heading off the end of its clause, or else the word after it: "100 runs".
std::string take_heading(Cells& clause, std::string& next) {
  using enum Meaning;
  if ((clause.empty() || means(clause.back(), unknown)) && lower_case(next).ends_with('s') &&
      !means(next, unknown, time))
    return std::exchange(next, ",");
  std::string heading;
  for (; !clause.empty(); clause.pop_back()) {
    const std::string longer = join({clause.back(), heading}, " ");
    if (!heading.empty() &&
        (heading.size() == 1 || !means(heading, size) || !means(longer, size, tuning)))
      break;
    heading = longer;
  }
  return heading;
}

bool ends_in_time(const Cells& clause) {
  return !clause.empty() && means(clause.back(), Meaning::time);
}

}  // namespace

Sentence::Sentence(const Row& line) {
  Cells tokens = tokens_of(line);
  Cells clause;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const std::string token = tokens[i];
    const bool has_sign = i > 0 && tokens[i - 1] == "=";
    // Whatever is given for a time is its cell, to be refused if it cannot be read.
    const bool is_cell = is_figure(token) || (has_sign && ends_in_time(clause) &&
                                              (says_failure(token) || has_digit(token)));
    if (is_cell) add_cell(token, has_sign, clause, tokens[i + 1]);
    if (is_cell || token == ",") {
      words.insert(words.end(), clause.begin(), clause.end());
      clause.clear();
    } else if (token != "=") {
      clause.push_back(token);
    }
  }
  is_reading = is_reading || (times.empty() ? named_ > 1 && named_ == cells.size() : named_ > 0);
  const auto is_unknown = [](const auto& heading) {
    return means(heading, Meaning::unknown, Meaning::name, Meaning::repeat);
  };
  is_setting = !cells.empty() && times.empty() && std::ranges::none_of(headings, is_unknown);
}

void Sentence::add_cell(const std::string& cell, bool has_sign, Cells& clause, std::string& next) {
  const std::string all = join(clause, " ");
  if (unit_of_cell(cell) || ends_in_time(clause) || (has(cell, ".") && means(all, Meaning::time))) {
    const std::optional<TimeUnit> unit = time_unit_in(all);
    is_reading = is_reading || has_sign || ends_in_time(clause) || all.ends_with(" in") ||
                 (!times.empty() && !all.empty());
    times.push_back(cells.size());
    cells.push_back(unit && !unit_of_cell(cell) ? cell + name_of(*unit) : cell);
    headings.push_back(without_unit(all));
    return clause.clear();
  }
  cells.push_back(cell);
  headings.push_back(take_heading(clause, next));
  if (has_sign || means(headings.back(), Meaning::size)) ++named_;
  // In "naive: 42" the heading may be the line's name.
  if (means(headings.back(), Meaning::unknown)) clause.push_back(headings.back());
}

}  // namespace syncscope
