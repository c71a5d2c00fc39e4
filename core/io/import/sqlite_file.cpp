#include "core/io/import/sqlite_file.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include "core/model/errors.h"

namespace syncscope {

SqliteRow::SqliteRow(sqlite3_stmt* statement) : statement_(statement) {
  for (int column = 0; column < sqlite3_column_count(statement); ++column)
    columns_.emplace(sqlite3_column_name(statement, column), column);
}

bool SqliteRow::has(std::string_view column) const {
  const auto found = columns_.find(column);
  return found != columns_.end() && sqlite3_column_type(statement_, found->second) != SQLITE_NULL;
}

std::int64_t SqliteRow::number(std::string_view column) const {
  const auto found = columns_.find(column);
  return found != columns_.end() ? sqlite3_column_int64(statement_, found->second) : 0;
}

std::string SqliteRow::text(std::string_view column) const {
  const auto found = columns_.find(column);
  const unsigned char* const text =
      found != columns_.end() ? sqlite3_column_text(statement_, found->second) : nullptr;
  return text ? reinterpret_cast<const char*>(text) : "";
}

SqliteFile::SqliteFile(std::string_view bytes) : database_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  sqlite3_open(":memory:", &opened);
  database_.reset(opened);
  // It is only read.
  auto* const data = reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data()));
  if (sqlite3_deserialize(opened, "main", data, std::ssize(bytes), std::ssize(bytes),
                          SQLITE_DESERIALIZE_READONLY) != SQLITE_OK)
    throw InputError("there is not enough memory to open it.");
}

bool SqliteFile::has_table(const std::string& table) const {
  bool is_there = false;
  // Not a view, whose query the file would choose.
  run(fmt::format("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = '{}'", table),
      [&](const SqliteRow&) { is_there = true; });
  return is_there;
}

void SqliteFile::visit_rows(const std::string& table,
                            const std::function<void(const SqliteRow&)>& visit) const {
  if (has_table(table)) run("SELECT * FROM " + table, visit);
}

void SqliteFile::run(const std::string& query,
                     const std::function<void(const SqliteRow&)>& visit) const {
  sqlite3_stmt* prepared = nullptr;
  int status = sqlite3_prepare_v2(database_.get(), query.c_str(), -1, &prepared, nullptr);
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement(prepared,
                                                                             sqlite3_finalize);
  if (status == SQLITE_OK) {
    for (const SqliteRow row(prepared); (status = sqlite3_step(prepared)) == SQLITE_ROW;)
      visit(row);
  }
  if (status != SQLITE_DONE)
    throw InputError(
        fmt::format("it is an SQLite database that is damaged or cut short: {}. Export it again.",
                    sqlite3_errmsg(database_.get())));
}

}  // namespace syncscope
