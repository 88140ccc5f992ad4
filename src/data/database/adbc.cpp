#include "data/database/adbc.hpp"

// DuckDB's library has ADBC's driver manager in it.
#include <duckdb/common/adbc/adbc.h>
#include <fmt/format.h>

#include <dlfcn.h>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/interrupt.hpp"
#include "data/database/arrow_rows.hpp"
#include "data/database/sql.hpp"

namespace tidemark {
namespace {

/// One of the structs that carry their own way to be released.
template <class Struct>
struct SelfReleasing : Struct {
  SelfReleasing() : Struct{} {}
  SelfReleasing(const SelfReleasing&) = delete;
  SelfReleasing& operator=(const SelfReleasing&) = delete;
  ~SelfReleasing() {
    if (this->release != nullptr) this->release(this);
  }
};

using Complaint = SelfReleasing<AdbcError>;

template <class Struct, AdbcStatusCode (*Release)(Struct*, AdbcError*)>
struct AdbcHandle : Struct {
  AdbcHandle() : Struct{} {}
  AdbcHandle(const AdbcHandle&) = delete;
  AdbcHandle& operator=(const AdbcHandle&) = delete;
  ~AdbcHandle() {
    Complaint ignored;
    if (this->private_data != nullptr) Release(this, &ignored);
  }
};

std::string words_of(const char* complaint) {
  // PostgreSQL's driver adds the whole query.
  const std::string text = complaint != nullptr ? complaint : "it gave no reason";
  return std::string{trim(split(text.substr(0, text.find("Query was:")), '\n')[0])};
}

class AdbcSession {
 public:
  AdbcSession(const AdbcSettings& settings, std::string name) : settings_{settings}, name_{std::move(name)} {
    // It is never closed, since a driver that is written in Go cannot be.
    if (::dlopen(settings.library.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr)
      throw Error{{name_},
                  std::string{"cannot load the ADBC driver: "} + ::dlerror(),
                  fmt::format("install the ADBC driver for {}, and give the path of its .so file as the driver",
                              settings.vendor->driver.name)};
    set_up(AdbcDatabaseNew, &database_);
    set_up(AdbcDatabaseSetOption, &database_, "driver", settings.library.c_str());
    for (const auto& [key, value] : settings.options)
      set_up(AdbcDatabaseSetOption, &database_, key.c_str(), value.c_str());
    set_up(AdbcDatabaseInit, &database_);
    set_up(AdbcConnectionNew, &connection_);
    set_up(AdbcConnectionInit, &connection_, &database_);
  }

  void run(const std::string& sql, const DatabaseOptions& options, const Database::RowReader& on_row,
           const Database::ColumnReader& on_columns) {
    const AdbcVendor& vendor = *settings_.vendor;
    try {
      for (const std::string& format : vendor.closing != nullptr || zone_ != options.zone ? vendor.opening : Names{})
        command(spell(format.c_str(), sql_text(options.zone)));
      zone_ = options.zone;
      query(sql, options.timeout, on_row, on_columns);
    } catch (...) {
      end_statement();
      throw;
    }
    end_statement();
  }

 private:
  using Statement = AdbcHandle<AdbcStatement, AdbcStatementRelease>;

  template <class Call, class... Arguments>
  void set_up(Call call, Arguments... arguments) const {
    Complaint complaint;
    if (call(arguments..., &complaint) == ADBC_STATUS_OK) return;
    throw Error{{name_},
                "cannot connect to the source: " + settings_.without_secrets(words_of(complaint.message)),
                "check the options under adbc"};
  }

  [[noreturn]] void fail(AdbcStatusCode status, const char* complaint) const {
    const std::string said = settings_.without_secrets(words_of(complaint));
    // Drivers agree on no status for SQL that is refused, and the next statement will show if the connection is gone.
    if (status != ADBC_STATUS_UNAUTHENTICATED && status != ADBC_STATUS_CANCELLED && status != ADBC_STATUS_TIMEOUT)
      throw quoting_rows(StatementError{{name_}, said});
    throw Error{{name_}, said, "run again"};
  }

  template <class Call, class... Arguments>
  void attempt(Call call, Arguments... arguments) const {
    Complaint complaint;
    if (const AdbcStatusCode status = call(arguments..., &complaint); status != ADBC_STATUS_OK)
      fail(status, complaint.message);
  }

  void prepare(Statement& statement, const std::string& sql) {
    attempt(AdbcStatementNew, &connection_, &statement);
    attempt(AdbcStatementSetSqlQuery, &statement, sql.c_str());
  }

  void command(const std::string& sql) {
    Statement statement;
    prepare(statement, sql);
    std::int64_t changed = 0;
    attempt(AdbcStatementExecuteQuery, &statement, nullptr, &changed);
  }

  void end_statement() noexcept {
    try {
      if (settings_.vendor->closing != nullptr) command(settings_.vendor->closing);
    } catch (const std::exception&) {
      // The next statement will say what is wrong with the connection.
    }
  }

  void query(const std::string& sql, std::optional<Millis> timeout, const Database::RowReader& on_row,
             const Database::ColumnReader& on_columns) {
    Statement statement;
    prepare(statement, sql);
    const auto cancel = [&] {
      Complaint ignored;
      AdbcStatementCancel(&statement, &ignored);
    };
    const OnInterrupt interrupt{cancel};
    std::atomic<bool> is_late = false;
    std::jthread alarm;
    if (timeout) {
      alarm = std::jthread{[&](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock{mutex};
        is_late = !std::condition_variable_any{}.wait_for(lock, stop, *timeout, [&] { return stop.stop_requested(); });
        if (is_late) cancel();
      }};
    }
    try {
      read_result(statement, on_row, on_columns);
    } catch (const Error&) {
      if (!is_late) throw;
    }
    if (is_late) throw timed_out(name_, *timeout);
  }

  void read_result(Statement& statement, const Database::RowReader& on_row,
                   const Database::ColumnReader& on_columns) const {
    SelfReleasing<ArrowArrayStream> stream;
    attempt(AdbcStatementExecuteQuery, &statement, &stream, nullptr);
    SelfReleasing<ArrowSchema> schema;
    if (stream.get_schema(&stream, &schema) != 0) fail(ADBC_STATUS_UNKNOWN, stream.get_last_error(&stream));
    if (on_columns) on_columns(arrow_columns(schema));
    while (true) {
      SelfReleasing<ArrowArray> batch;
      if (stream.get_next(&stream, &batch) != 0) fail(ADBC_STATUS_UNKNOWN, stream.get_last_error(&stream));
      if (batch.release == nullptr) return;
      if (on_row) read_arrow_rows(schema, batch, on_row);
    }
  }

  AdbcSettings settings_;
  std::string name_;
  std::string zone_;
  AdbcHandle<AdbcDatabase, AdbcDatabaseRelease> database_;
  AdbcHandle<AdbcConnection, AdbcConnectionRelease> connection_;
};

class AdbcSource final : public Database {
 public:
  AdbcSource(std::shared_ptr<AdbcSession> session, const Connector& connector, DatabaseOptions options)
      : session_{std::move(session)},
        driver_{connector.driver()},
        name_{connector.address().text()},
        options_{std::move(options)} {}

  [[nodiscard]] const Driver& driver() const override { return driver_; }
  [[nodiscard]] const std::string& name() const override { return name_; }

 private:
  void execute(const std::string& sql, ValueRow parameters, const RowReader& on_row,
               const ColumnReader& on_columns) override {
    if (!parameters.empty()) throw Error{{name_}, "a statement through ADBC cannot have parameters"};
    session_->run(sql, options_, on_row, on_columns);
  }

  std::shared_ptr<AdbcSession> session_;
  const Driver& driver_;
  std::string name_;
  DatabaseOptions options_;
};

class AdbcConnector final : public Connector {
 public:
  explicit AdbcConnector(AdbcSettings settings) : settings_{std::move(settings)} {}

  [[nodiscard]] const Driver& driver() const override { return settings_.vendor->driver; }
  [[nodiscard]] Address address() const override { return Address{std::string{"adbc://"} + settings_.vendor->key}; }

  [[nodiscard]] std::unique_ptr<Database> open(const DatabaseOptions& options) override {
    if (!session_) session_ = std::make_shared<AdbcSession>(settings_, address().text());
    return std::make_unique<AdbcSource>(session_, *this, options);
  }

 private:
  AdbcSettings settings_;
  std::shared_ptr<AdbcSession> session_;
};

}  // namespace

std::shared_ptr<Connector> adbc_connector(AdbcSettings settings) {
  return std::make_shared<AdbcConnector>(std::move(settings));
}

}  // namespace tidemark
