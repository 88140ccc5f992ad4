#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace tidemark {

/// A connection to a SQLite file. Failures throw Error, placed in the file.
class Sqlite {
 public:
  /// A running statement. Text bound to it must outlive it.
  class Query {
   public:
    template <class... Values>
    Query(Sqlite& database, sqlite3_stmt* statement, const Values&... values)
        : database_{database}, statement_{statement} {
      [[maybe_unused]] int position = 0;
      (bind(++position, values), ...);
    }
    Query(const Query&) = delete;
    Query& operator=(const Query&) = delete;
    ~Query();

    /// False once there are no more rows.
    bool step();
    [[nodiscard]] std::int64_t integer(int column) const;
    /// NaN for NULL, which is how SQLite stores it.
    [[nodiscard]] double real(int column) const;
    [[nodiscard]] std::string text(int column) const;

   private:
    void bind(int position, std::int64_t value);
    void bind(int position, double value);
    void bind(int position, std::string_view value);

    Sqlite& database_;
    sqlite3_stmt* statement_;
  };

  Sqlite(std::string path, bool create);

  [[nodiscard]] const std::string& path() const { return path_; }
  /// Each text is compiled once, so two queries with the same text must not run at once.
  template <class... Values>
  [[nodiscard]] Query query(std::string_view sql, const Values&... values) {
    return Query{*this, prepare(sql), values...};
  }
  template <class... Values>
  void run(std::string_view sql, const Values&... values) {
    query(sql, values...).step();
  }
  [[nodiscard]] std::int64_t integer(std::string_view sql);
  void run_script(const std::string& sql);
  /// Write-ahead logging lets readers and one writer work at once.
  void use_wal();
  void rollback() noexcept;

 private:
  struct Close {
    void operator()(sqlite3* handle) const noexcept;
    void operator()(sqlite3_stmt* handle) const noexcept;
  };

  sqlite3_stmt* prepare(std::string_view sql);
  [[noreturn]] void fail() const;

  std::string path_;
  std::unique_ptr<sqlite3, Close> handle_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Close>, std::less<>> statements_;
};

}  // namespace tidemark
