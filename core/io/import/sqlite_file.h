#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace syncscope {

/// Tables and their columns vary by version, so what is missing reads as empty.
class SqliteRow {
 public:
  explicit SqliteRow(sqlite3_stmt* statement);

  bool has(std::string_view column) const;
  std::int64_t number(std::string_view column) const;
  std::string text(std::string_view column) const;

 private:
  sqlite3_stmt* statement_;
  std::map<std::string, int, std::less<>> columns_;
};

/// Reads a database in memory, which must outlive it. Throws InputError.
class SqliteFile {
 public:
  explicit SqliteFile(std::string_view bytes);

  bool has_table(const std::string& table) const;
  void visit_rows(const std::string& table,
                  const std::function<void(const SqliteRow&)>& visit) const;

 private:
  void run(const std::string& query, const std::function<void(const SqliteRow&)>& visit) const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
};

}  // namespace syncscope
