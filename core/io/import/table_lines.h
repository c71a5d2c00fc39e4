#pragma once

#include "core/io/import/plain_table.h"
#include "core/model/format.h"

namespace syncscope {

using Cells = std::vector<std::string>;

/// A line read as one that carries its own headings, such as "naive: N = 1024, time = 0.5 ms".
struct Sentence {
  explicit Sentence(const Row& line);

  Cells headings;
  Cells cells;
  Cells words;                     ///< Those that head no number.
  std::vector<std::size_t> times;  ///< Which of the cells are.
  bool is_reading = false;  ///< It says what its numbers are, and so is no row under a header.
  bool is_setting = false;  ///< Its numbers are all sizes, settings or results other than times.

 private:
  void add_cell(const std::string& cell, bool has_sign, Cells& clause, std::string& next);
  std::size_t named_ = 0;  ///< How many of the other numbers surely have their headings.
};

/// A run of rows, and the other lines that stand above it. The last has no rows.
struct Block {
  std::vector<Row> above;
  std::vector<Row> rows;
};

inline bool is_comment(const Row& line) {
  return line.at(0).starts_with('#') && !is_figure(line.at(0));
}
/// Whether a line has a heading for sizes or times, and no measurement.
bool names_columns(const Row& line);
char find_delimiter(std::string_view text);
std::vector<Block> blocks_of(std::string_view text, char delimiter);

/// Gives each row one cell for each heading, and returns the headings. They are in the last of the
/// lines `above`, which it takes off. Throws an InputError for a row that cannot be fitted.
Cells fit_columns(std::vector<Row>& above, std::vector<Row>& rows, char delimiter);

}  // namespace syncscope
